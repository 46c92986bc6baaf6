"""Claiming and running one chunk. Every race is settled by a conditional update."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from modeling.jobs.queue import RUNNERS, end_job, settle
from modeling.models import Chunk, Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3


def claimable(job: Job | None = None) -> QuerySet[Chunk]:
    """Chunks that nobody holds: new ones, and those whose worker has stopped renewing its lease."""
    free = Q(leased_until=None) | Q(leased_until__lt=timezone.now())
    chunks = Chunk.objects.filter(free, done=False, job__status=Job.Status.ACTIVE)
    return chunks.filter(job=job) if job else chunks


def run_next_chunk(job: Job | None = None) -> bool:
    """Return whether there was one."""
    chunk = _claim(job)
    if chunk is None:
        return False
    try:
        with _renewing_lease(chunk):
            RUNNERS[chunk.job.kind](**chunk.arguments)
    except Exception:
        logger.exception("Job %s failed in chunk %s", chunk.job_id, chunk.pk)
        _held(chunk).update(leased_until=None, error=traceback.format_exc())
    except BaseException:  # an orderly shutdown is no failure of the chunk's
        _held(chunk).update(leased_until=None, attempts=chunk.attempts - 1)
        raise
    else:
        Chunk.objects.filter(pk=chunk.pk).update(done=True, error="")
        settle(chunk.job)
    return True


def _claim(job: Job | None) -> Chunk | None:
    # Chunks that have been tried go last, so that one bad chunk does not hold up the rest.
    while chunk := claimable(job).select_related("job").order_by("attempts", "pk").first():
        if chunk.attempts >= MAX_ATTEMPTS:
            cause = chunk.error.strip().splitlines()[-1] if chunk.error else "the worker was lost."
            end_job(chunk.job, Job.Status.FAILED, f"After {MAX_ATTEMPTS} attempts: {cause}")
        elif _held(chunk).update(attempts=chunk.attempts + 1, leased_until=_lease_end(), error=""):
            chunk.attempts += 1
            return chunk
    return None


def _held(chunk: Chunk) -> QuerySet[Chunk]:
    """The chunk, unless somebody has claimed it since it was read."""
    return Chunk.objects.filter(pk=chunk.pk, attempts=chunk.attempts, done=False)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


@contextmanager
def _renewing_lease(chunk: Chunk) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(settings.JOB_LEASE_SECONDS / 3):
            try:
                _held(chunk).update(leased_until=_lease_end())
            except Error as error:
                logger.warning("Could not renew the lease of chunk %s: %s", chunk.pk, error)
            finally:
                connection.close()

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield
    finally:
        finished.set()
        renewer.join()
