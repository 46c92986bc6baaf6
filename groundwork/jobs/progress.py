from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.html import format_html

from groundwork.jobs.models import Job
from groundwork.jobs.queue import time_left


def with_counts(jobs: QuerySet[Job]) -> QuerySet[Any]:
    return jobs.annotate(
        total=Count("chunks"), finished=Count("chunks", filter=Q(chunks__done=True))
    )


def progress_of(job: Any) -> str:
    """A bar, for a job `with_counts`."""
    left = time_left(job)
    words = f", about {timedelta(seconds=round(left.total_seconds()))} left" if left else ""
    bar = '<progress value="{0}" max="{1}" aria-label="Progress"></progress> {0} of {1}{2}'
    return format_html(bar, job.finished, job.total, words)


def worth_showing(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """The active ones, and each failure until another job of its kind has been queued."""
    later = jobs.filter(kind=OuterRef("kind"), pk__gt=OuterRef("pk"))
    return jobs.filter(Q(status=Job.Status.ACTIVE) | Q(~Exists(later), status=Job.Status.FAILED))


def with_progress(jobs: QuerySet[Job]) -> list[tuple[Job, str]]:
    """Those that are not done, for templates/admin/progress.html."""
    waiting = with_counts(jobs.exclude(status=Job.Status.DONE)).order_by("pk")
    return [(job, progress_of(job)) for job in waiting]
