"""What this thread does while it holds SQLite's write lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest.mock import patch

from django.db import connection
from django.db.transaction import Atomic


@dataclass
class Hold:
    """A transaction, or a write outside any."""

    seconds: float = 0  # of CPU
    queries: list[str] = field(default_factory=list)


@contextmanager
def watching_holds() -> Iterator[list[Hold]]:
    """A transaction that is open already, such as a test's, does not count."""
    holds: list[Hold] = []
    outside = len(connection.atomic_blocks)
    enter, leave = Atomic.__enter__, Atomic.__exit__

    def is_outside() -> bool:
        return len(connection.atomic_blocks) == outside

    def only_reads() -> bool:
        return getattr(connection, "transaction_mode", "") == "DEFERRED"

    def entering(block: Atomic) -> None:
        if is_outside() and not only_reads():
            holds.append(Hold(-time.thread_time()))
        enter(block)

    def leaving(block: Atomic, *error: Any) -> None:
        leave(block, *error)
        if is_outside() and not only_reads():
            holds[-1].seconds += time.thread_time()

    def executing(execute: Any, sql: str, *arguments: Any) -> Any:
        start = time.thread_time()
        result = execute(sql, *arguments)
        if is_outside() and sql.startswith(("INSERT", "UPDATE", "DELETE")):
            holds.append(Hold(time.thread_time() - start, [sql]))
        elif not is_outside() and not only_reads():
            holds[-1].queries.append(sql)
        return result

    with (
        patch.multiple(Atomic, __enter__=entering, __exit__=leaving),
        connection.execute_wrapper(executing),
    ):
        yield holds
