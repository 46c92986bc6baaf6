import logging
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from groundwork.jobs.models import Chunk, Job
from groundwork.portions import create_in_portions, delete_in_portions

logger = logging.getLogger(__name__)

# For each kind of job, the function that takes a chunk's arguments. Apps add theirs in `ready`.
RUNNERS: dict[str, Callable[..., None]] = {}
# For a kind of job that queues other jobs and waits for them, the function that finds those.
CHILDREN: dict[str, Callable[[Job], Iterable[Job]]] = {}
# For a kind of job that some processes must leave to others, whether this one can run it.
CAN_RUN_HERE: dict[str, Callable[[], bool]] = {}
# For a kind of job that recurs, the function that queues those that are due. Servers call it.
RECURRING: dict[str, Callable[[], None]] = {}
COMPUTING: set[str] = set()  # the kinds that run in kernels, and so gain from more threads
DRAFT = "draft"  # the status of a job that no worker takes and no researcher sees
_DRAFTS_ARE_ABANDONED_AFTER = timedelta(hours=1)
_MOST_WAKE_UPS = 32  # `advance` sends more while work is waiting
_PACE_WINDOW = timedelta(minutes=3)


class NotYet(Exception):
    """A runner raises this to be run again in a moment, as when it waits for another job."""


class CannotFinish(Exception):
    """A runner raises this to fail its job at once. Researchers read the message."""


@transaction.atomic
def queue_job(kind: str, title: str, chunks: Iterable[dict[str, Any]]) -> Job:
    job = Job.objects.create(kind=kind, title=title[:200])
    created = Chunk.objects.bulk_create(Chunk(job=job, arguments=chunk) for chunk in chunks)
    settle(job)
    transaction.on_commit(lambda: wake_workers(len(created)))
    return job


def draft_job(kind: str, title: str, chunks: Iterable[dict[str, Any]]) -> Job:
    """Write a long job before the transaction that is to `start_job` it."""
    long_ago = timezone.now() - _DRAFTS_ARE_ABANDONED_AFTER
    for abandoned in Job.objects.filter(status=DRAFT, created_at__lt=long_ago):
        delete_job(abandoned)
    job = Job.objects.create(kind=kind, title=title[:200], status=DRAFT)
    create_in_portions(Chunk(job=job, arguments=chunk) for chunk in chunks)
    return job


def start_job(draft: Job) -> Job:
    draft.status = Job.Status.ACTIVE
    draft.save(update_fields=["status"])
    settle(draft)
    transaction.on_commit(lambda: wake_workers(draft.chunks.count()))
    return draft


def delete_job(job: Job) -> None:
    """As a draft meanwhile, so that nobody can retry the half that an interruption leaves."""
    Job.objects.filter(pk=job.pk).update(status=DRAFT)
    delete_in_portions(job.chunks.all())
    job.delete()


def cancel_job(job: Job) -> bool:
    """Start no more of its chunks, nor of its children's. What is done is kept."""
    return end_job(job, Job.Status.CANCELLED)


@transaction.atomic
def retry_job(job: Job) -> bool:
    """Carry on with the chunks that a failed or cancelled job has left."""
    stopped = Job.objects.filter(pk=job.pk, status__in=[Job.Status.FAILED, Job.Status.CANCELLED])
    if not stopped.update(status=Job.Status.ACTIVE, error="", finished_at=None):
        return False
    for child in children_of(job):
        retry_job(child)
    waiting = job.chunks.filter(done=False)
    tried = waiting.exclude(attempts=0, leased_until=None, error="")
    tried.update(attempts=0, leased_until=None, error="")
    settle(job)
    transaction.on_commit(lambda: wake_workers(waiting.count()))
    return True


def time_left(job: Job) -> timedelta | None:
    """At the pace of the last minutes; None if no chunk has finished in them."""
    if job.status != Job.Status.ACTIVE:
        return None
    now = timezone.now()
    since = max(job.created_at, now - _PACE_WINDOW)
    recent = job.chunks.filter(finished_at__gte=since).count()
    if not recent:
        return None
    return (now - since) * job.chunks.filter(done=False).count() / recent


def settle(job: Job) -> None:
    if not job.chunks.filter(done=False).exists():
        end_job(job, Job.Status.DONE)


def end_job(job: Job, status: str, error: str = "") -> bool:
    active = Job.objects.filter(pk=job.pk, status=Job.Status.ACTIVE)
    if not active.update(status=status, error=error, finished_at=timezone.now()):
        return False
    cancel_children(job)
    return True


def children_of(job: Job) -> list[Job]:
    return list(CHILDREN[job.kind](job)) if job.kind in CHILDREN else []


def cancel_children(job: Job) -> None:
    """This harms no other job, because two parents never share a child."""
    for child in children_of(job):
        cancel_job(child)


def wake_workers(count: int) -> None:
    if not settings.REDIS_URL:
        return
    from celery import current_app
    from kombu.exceptions import OperationalError

    try:
        with current_app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            for _ in range(min(count, _MOST_WAKE_UPS)):
                current_app.send_task("firstplay.work", connection=broker, retry=False, expires=60)
    except OperationalError as error:
        logger.warning("The broker is unreachable, so jobs will start late: %s", error)
