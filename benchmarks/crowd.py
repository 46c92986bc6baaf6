"""A large study in seconds: copies of the few participants that a throw-away database has.

As a script it also runs against the release's source, so it finds its models by their labels.
"""

import sys
from typing import Any

import django
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Min

_UNIQUE = {"pseudonym", "token", "join_key", "person_key", "person_id"}


@transaction.atomic
def multiply(times: int) -> None:
    """Copy every participant and pair, with all their rows, until there are `times` of each."""
    copied = _theirs()
    stride = max(_span_of_keys(model) for model in copied)
    numbers = f"SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < {times - 1}"
    copies = f"WITH RECURSIVE copies(n) AS ({numbers})"
    with connection.cursor() as cursor:
        for model in copied:
            table = model._meta.db_table
            fields = model._meta.concrete_fields
            columns = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(_copy_of(field, copied, stride) for field in fields)
            cursor.execute(
                f"INSERT INTO {table} ({columns}) {copies} SELECT {values} FROM copies, {table}"
            )
        for statement in connection.ops.sequence_reset_sql(no_style(), copied):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")  # as it would soon do by itself


def _theirs() -> list[Any]:
    found: list[Any] = [apps.get_model("experiments.Participant"), apps.get_model("play.Pair")]
    for model in found:  # which grows as it goes
        for other in apps.get_models():
            owned = any(
                field.related_model is model and not field.null for field in other._meta.fields
            )
            if owned and other not in found:
                found.append(other)
    return found


def _span_of_keys(model: Any) -> int:
    keys = model.objects.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
    return int(keys["last"] - keys["first"] + 1)


def _copy_of(field: Any, copied: list[Any], stride: int) -> str:
    column = f'"{field.column}"'
    if str(field) == "experiments.Participant.batch":
        return str(field.default)  # in its original's batch, a copy would never be counted
    if field.primary_key or field.related_model in copied:
        return f"{column} + n * {stride}"
    unique = field.name in _UNIQUE or str(field) == "play.Pair.name"
    return f"{column} || '-' || (n * {stride})" if unique else column


if __name__ == "__main__":
    django.setup()
    multiply(int(sys.argv[1]))
