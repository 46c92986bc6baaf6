"""The job that this thread is working for, so that long work can notice that it has stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from groundwork.jobs.models import Job

_current_job: ContextVar[int | None] = ContextVar("current_job", default=None)


class Stopped(Exception):
    """Ends a chunk whose job has been cancelled or has failed. A retry runs the chunk again."""


@contextmanager
def working_for(job: Job) -> Iterator[None]:
    token = _current_job.set(job.pk)
    try:
        yield
    finally:
        _current_job.reset(token)


def require_active() -> None:
    """A runner calls this during long work, and before it queues further jobs."""
    job_id = _current_job.get()
    if job_id and not Job.objects.filter(pk=job_id, status=Job.Status.ACTIVE).exists():
        raise Stopped
