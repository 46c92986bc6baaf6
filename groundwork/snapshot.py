from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def one_snapshot() -> Iterator[None]:
    """Read the database as of one moment, without holding up anybody who writes."""
    with ExitStack() as stack:
        if connection.in_atomic_block:
            pass  # the caller's transaction decides what is seen
        elif connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic())
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            # Our usual BEGIN IMMEDIATE would take SQLite's one write lock.
            sqlite: Any = connection
            sqlite.ensure_connection()
            stack.callback(setattr, sqlite, "transaction_mode", sqlite.transaction_mode)
            sqlite.transaction_mode = "DEFERRED"
            stack.enter_context(transaction.atomic())
        yield
