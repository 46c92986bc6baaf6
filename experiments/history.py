"""What researchers have done to a study. It is kept in admin's own log."""

from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from experiments.models import Study


def record(user: Any, study: Study, message: str) -> None:
    LogEntry.objects.log_actions(user.pk, [study.specific], CHANGE, message)


def history_of(study: Study) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(study.specific)
    return LogEntry.objects.filter(content_type=kind, object_id=str(study.pk)).order_by("pk")
