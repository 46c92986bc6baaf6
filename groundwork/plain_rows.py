"""Inserting rows without making a model of each, which would take ten times as long."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection

from groundwork.portions import portions

_AT_A_TIME = 200


def insert_rows(model: Any, names: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Return their number. Values are as the database takes them, and no default is filled in."""
    quote = connection.ops.quote_name
    columns = ", ".join(quote(model._meta.get_field(name).column) for name in names)
    blanks = ", ".join(["%s"] * len(names))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({blanks})"
    count = 0
    with connection.cursor() as cursor:
        for portion in portions(rows, _AT_A_TIME):
            cursor.executemany(statement, portion)
            count += len(portion)
    return count
