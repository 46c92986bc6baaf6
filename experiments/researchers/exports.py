"""Deleting a study's stored exports, which may be hundreds of megabytes."""

from typing import Any

from django.db.models import QuerySet

from groundwork.jobs.models import Job
from groundwork.portions import delete_in_portions


def discard_exports(exports: QuerySet[Any]) -> None:
    """A piece at a time, since participants wait while SQLite writes. Those being made stay."""
    for export in exports.exclude(job__status=Job.Status.ACTIVE):
        exports.filter(pk=export.pk).update(finished_at=None)  # it is no longer offered
        delete_in_portions(export.pieces.all(), 1)
        export.delete()
