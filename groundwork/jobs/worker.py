import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from django.conf import settings
from django.db import Error, connection
from django.db.models import Exists, OuterRef, Q

from groundwork.jobs.chunks import ANY_JOB, claimable, run_next_chunk
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import COMPUTING, settle, wake_workers

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 1
_STOP_SECONDS = 3
_THREAD = "firstplay-worker"


def advance(only: Q = ANY_JOB) -> bool:
    """Move some jobs, or any, along. Return whether to call again at once.

    Without a broker this runs a chunk. With one it wakes a worker if any chunk is waiting, which
    makes up for lost messages and lost workers.
    """
    if not settings.REDIS_URL and run_next_chunk(only):
        return True
    if claimable(only).exists():
        wake_workers(1)
    settle_finished()
    return False


def settle_finished() -> None:
    """In case a job is left with no chunk to finish it. Until then, this only reads."""
    unfinished = Chunk.objects.filter(job=OuterRef("pk"), done=False)
    for job in Job.objects.filter(~Exists(unfinished), status=Job.Status.ACTIVE):
        settle(job)


def work_until_idle(seconds: float) -> None:
    """Run jobs on all cores, and return when none has been active for so long."""
    busy_at = time.monotonic()
    with helping():
        while True:
            if attempt(advance):
                busy_at = time.monotonic()
                continue
            if attempt(Job.objects.filter(status=Job.Status.ACTIVE).exists):
                busy_at = time.monotonic()
            elif time.monotonic() > busy_at + seconds:
                return
            time.sleep(_IDLE_SECONDS)


def helping(only: Q = ANY_JOB) -> AbstractContextManager[None]:
    """Without a broker, put the other cores to work on the jobs that can use them."""
    threads = 0 if settings.REDIS_URL else settings.THREADS - 1
    return repeating(partial(run_next_chunk, only & Q(kind__in=COMPUTING)), threads=threads)


@contextmanager
def repeating(step: Callable[[], bool], *, threads: int) -> Iterator[None]:
    """Call `step` from threads: again at once if it returns true, and otherwise after a pause."""
    stopping = threading.Event()

    def work() -> None:
        while not stopping.is_set():
            if not attempt(step):
                stopping.wait(_IDLE_SECONDS)
        connection.close()

    workers = [threading.Thread(target=work, name=_THREAD, daemon=True) for _ in range(threads)]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        stopping.set()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.join(max(0, deadline - time.monotonic()))


def attempt(step: Callable[[], bool]) -> bool:
    """A step that fails is logged, and counts as having found nothing to do."""
    try:
        return step()
    except Error as error:
        logger.warning("Jobs are waiting for the database: %s", error)
    except Exception:
        logger.exception("The background worker will try again")
    connection.close()  # the database may have restarted
    return False
