import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection

from modeling.jobs.chunks import claimable, run_next_chunk
from modeling.jobs.queue import settle, wake_workers
from modeling.models import Job

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 1


def advance(job: Job | None = None) -> bool:
    """Move one job, or any, along. Return whether to call again at once.

    Without a broker this runs a chunk. With one it wakes a worker if any chunk is waiting, which
    makes up for lost messages and lost workers.
    """
    if not settings.REDIS_URL and run_next_chunk(job):
        return True
    if claimable(job).exists():
        wake_workers(1)
    for active in Job.objects.filter(status=Job.Status.ACTIVE):
        settle(active)  # its worker may have died just after the last chunk
    return False


@contextmanager
def working_in_background() -> Iterator[None]:
    """Call `advance` from a thread. Kernels release the GIL, so requests do not wait for them."""
    stopping = threading.Event()

    def work() -> None:
        while not stopping.is_set():
            try:
                if advance():
                    continue
            except Exception:
                logger.exception("The background worker will try again")
            connection.close()
            stopping.wait(_IDLE_SECONDS)
        connection.close()

    thread = threading.Thread(target=work, name="firstplay-worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=5)
