"""Long writes as many short ones. Outside a transaction, other writers get their turn between."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

ROWS = 1000  # which take about a twentieth of a second to write
Item = TypeVar("Item")


def portions(items: Iterable[Item], size: int = ROWS) -> Iterator[list[Item]]:
    remaining = iter(items)
    while portion := list(islice(remaining, size)):
        yield portion


def create_in_portions(rows: Iterable[Model], *, ignore_conflicts: bool = False) -> None:
    for portion in portions(rows):
        type(portion[0])._default_manager.bulk_create(portion, ignore_conflicts=ignore_conflicts)


def delete_in_portions(rows: QuerySet[Any], size: int = ROWS) -> None:
    for keys in portions(list(rows.values_list("pk", flat=True)), size):
        rows.model._base_manager.filter(pk__in=keys).delete()
