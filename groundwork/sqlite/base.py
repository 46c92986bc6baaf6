"""The threads of one process take SQLite's write lock in turn.

By itself, a waiting connection sleeps and tries again. On a busy server others keep overtaking
it, until it gives up with "database is locked".
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from groundwork.sqlite.operations import DatabaseOperations
from groundwork.sqlite.turns import Turns

_WRITERS = Turns()
_TAKE_THE_LOCK = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._ticket: threading.Event | None = None
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self._ticket or not sql.startswith(_TAKE_THE_LOCK):
            return execute(sql, *rest)
        self._ticket = _WRITERS.join()
        try:
            if not self._ticket.wait(self.settings_dict["OPTIONS"]["timeout"]):
                raise OperationalError("database is locked")
            return execute(sql, *rest)
        finally:
            if not self.connection.in_transaction:
                self._end_turn()

    def _end_turn(self) -> None:
        if self._ticket:
            _WRITERS.leave(self._ticket)
            self._ticket = None

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()
