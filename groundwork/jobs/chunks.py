"""Claiming and running one chunk. Every race is settled by a conditional update."""

import logging
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import (
    CAN_RUN_HERE,
    RUNNERS,
    CannotFinish,
    NotYet,
    cancel_children,
    end_job,
    settle,
)
from groundwork.jobs.running import Stopped, working_for

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
ANY_JOB = Q()
_RETRY = timedelta(seconds=3)


def claimable(only: Q = ANY_JOB) -> QuerySet[Chunk]:
    """Chunks that nobody holds: new ones, and those whose worker has stopped renewing its lease."""
    free = Q(leased_until=None) | Q(leased_until__lt=timezone.now())
    return Chunk.objects.filter(free, done=False, job__in=_active(only))


def _active(only: Q) -> QuerySet[Job]:
    for_others = [kind for kind, can_run in CAN_RUN_HERE.items() if not can_run()]
    return Job.objects.filter(only, status=Job.Status.ACTIVE).exclude(kind__in=for_others)


def run_next_chunk(only: Q = ANY_JOB) -> bool:
    """Return whether there was one, among the jobs that `only` selects."""
    chunk = _claim(only)
    if chunk is None:
        return False
    try:
        _run(chunk)
    except Error as error:
        logger.warning("Chunk %s is waiting for the database: %s", chunk.pk, error)
        _give_back_after_outage(chunk)
    return True


def _run(chunk: Chunk) -> None:
    """Raises a database's error only if not even the outcome can be stored."""
    start = time.monotonic()
    try:
        with _renewing_lease(chunk), working_for(chunk.job):
            RUNNERS[chunk.job.kind](**chunk.arguments)
    except NotYet:
        _held(chunk).update(leased_until=timezone.now() + _RETRY, attempts=chunk.attempts - 1)
    except CannotFinish as cause:
        _held(chunk).update(leased_until=None)
        end_job(chunk.job, Job.Status.FAILED, str(cause))
    except Stopped:
        _give_back(chunk)
        cancel_children(chunk.job)  # the chunk may have queued some since the job stopped
    except Exception:
        logger.exception("Job %s failed in chunk %s", chunk.job_id, chunk.pk)
        _held(chunk).update(leased_until=None, error=traceback.format_exc())
    except BaseException:  # an orderly shutdown is no failure of the chunk's
        _give_back(chunk)
        raise
    else:
        seconds = time.monotonic() - start
        now = timezone.now()
        with transaction.atomic():
            Chunk.objects.filter(pk=chunk.pk).update(done=True, error="", finished_at=now)
            Job.objects.filter(pk=chunk.job_id).update(seconds=F("seconds") + seconds)
            settle(chunk.job)


def _give_back(chunk: Chunk) -> None:
    """Free the chunk, and do not count this attempt."""
    _held(chunk).update(leased_until=None, attempts=chunk.attempts - 1)


def _give_back_after_outage(chunk: Chunk) -> None:
    """A restart of the database or a full disk is no failure of the chunk's."""
    while True:
        connection.close()
        try:
            return _give_back(chunk)
        except Error:
            time.sleep(1)


def _next_in_turn(only: Q) -> Chunk | None:
    """The job that has had the least time goes first, so a long one starves no other."""
    for job in _active(only).order_by("seconds", "pk"):
        # Chunks that have been tried go last, so that one bad chunk does not hold up the rest.
        chunk = claimable().filter(job=job).order_by("attempts", "pk").first()
        if chunk:
            chunk.job = job
            return chunk
    return None


def _claim(only: Q) -> Chunk | None:
    while chunk := _next_in_turn(only):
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
