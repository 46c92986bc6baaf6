"""Checking a large form takes long, and participants wait for whoever holds a lock."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, transaction
from django.db.models import Model

Result = TypeVar("Result")
BeginSaving = Callable[[], None]


class _Overtaken(Exception):
    pass


def check_then_save(row: Model | None, attempt: Callable[[BeginSaving], Result]) -> Result:
    """`attempt` reads and checks with no lock, and calls its argument before it writes.

    That begins a transaction and locks the row. If the row or its history has changed meanwhile,
    the attempt is made again, with the lock held throughout.
    """
    checked = _version_of(row)
    try:
        with ExitStack() as stack:

            def begin_saving() -> None:
                stack.enter_context(transaction.atomic())
                _lock(row)
                if _version_of(row) != checked:
                    raise _Overtaken

            return attempt(begin_saving)
    except (_Overtaken, IntegrityError):  # such as by somebody who took the same name
        with transaction.atomic():
            _lock(row)
            return attempt(lambda: None)


def _lock(row: Model | None) -> None:
    if row:
        type(row)._base_manager.select_for_update(no_key=True).filter(pk=row.pk).first()


def _version_of(row: Model | None) -> Any:
    if not row:
        return None
    model = ContentType.objects.get_for_model(row)
    history = LogEntry.objects.filter(content_type=model, object_id=str(row.pk))
    return history.count(), type(row)._base_manager.filter(pk=row.pk).values().first()
