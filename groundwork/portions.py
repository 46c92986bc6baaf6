"""Long writes as many short ones. Outside a transaction, other writers get their turn between."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

ROWS = 1000  # which take about a twentieth of a second to write
_LONGEST_PAUSE = 0.1  # seconds, which is the longest that SQLite sleeps between its tries
Item = TypeVar("Item")


def portions(items: Iterable[Item], size: int = ROWS) -> Iterator[list[Item]]:
    remaining = iter(items)
    while portion := list(islice(remaining, size)):
        yield portion


def portions_to_write(items: Iterable[Item], size: int = ROWS) -> Iterator[list[Item]]:
    """With pauses, since another process gets SQLite's lock only if it finds it free."""
    pause = 0.0
    for portion in portions(items, size):
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(pause)
        start = time.monotonic()
        yield portion
        pause = min(time.monotonic() - start, _LONGEST_PAUSE)


def create_in_portions(rows: Iterable[Model]) -> None:
    for portion in portions_to_write(rows):
        type(portion[0])._default_manager.bulk_create(portion)


def delete_in_portions(rows: QuerySet[Any], size: int = ROWS) -> None:
    for keys in portions_to_write(list(rows.values_list("pk", flat=True)), size):
        rows.model._base_manager.filter(pk__in=keys).delete()
