import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from django.conf import settings
from django.db import connection
from django.db.models import Q

from groundwork.jobs.chunks import ANY_JOB, claimable, run_next_chunk
from groundwork.jobs.models import Job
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
    for active in Job.objects.filter(status=Job.Status.ACTIVE):
        settle(active)  # in case it is left with no chunk to finish it
    return False


@contextmanager
def working_in_background() -> Iterator[None]:
    """Call `advance` from a thread. Kernels release the GIL, so requests do not wait for them."""
    with _repeating(advance, threads=1), helping():
        yield


def is_working_here() -> bool:
    return any(thread.name == _THREAD for thread in threading.enumerate())


def helping(only: Q = ANY_JOB) -> AbstractContextManager[None]:
    """Without a broker, put the other cores to work on the jobs that can use them."""
    threads = 0 if settings.REDIS_URL else settings.THREADS - 1
    return _repeating(partial(run_next_chunk, only & Q(kind__in=COMPUTING)), threads=threads)


@contextmanager
def _repeating(step: Callable[[], bool], *, threads: int) -> Iterator[None]:
    stopping = threading.Event()

    def work() -> None:
        while not stopping.is_set():
            try:
                if step():
                    continue
            except Exception:
                logger.exception("The background worker will try again")
            connection.close()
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
