"""A server's part in its jobs. It runs none itself, so they take neither its memory nor its GIL."""

import logging
import multiprocessing
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from django.conf import settings

from groundwork.jobs import child
from groundwork.jobs.chunks import claimable
from groundwork.jobs.queue import RECURRING
from groundwork.jobs.worker import advance, repeating, settle_finished

logger = logging.getLogger(__name__)

_STOP_SECONDS = 4
_PROBATION_SECONDS = 10  # after a death, the next process must last this long to count as working
_working = threading.Event()


@contextmanager
def supervising_jobs() -> Iterator[None]:
    """While a chunk is waiting, wake the broker's workers, or else see that a child is running."""
    worker = _Worker()

    def supervise() -> bool:
        for queue_due_jobs in RECURRING.values():
            queue_due_jobs()
        return advance() if settings.REDIS_URL else worker.look_after()

    _working.set()
    try:
        with repeating(supervise, threads=1):
            yield
    finally:
        _working.clear()
        worker.stop()


def is_working_here() -> bool:
    """Whether a job that is queued now would run, without a broker."""
    return _working.is_set()


class _Worker:
    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._started_at = 0.0

    def look_after(self) -> bool:
        if self._process and self._process.is_alive():
            if time.monotonic() > self._started_at + _PROBATION_SECONDS:
                _working.set()
            return False
        if self._process and self._process.exitcode:
            logger.warning("The process for jobs died, with the code %s", self._process.exitcode)
            _working.clear()
        self._process = None
        settle_finished()
        if claimable().exists():
            self._start()
        else:
            _working.set()
        return False

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.join(_STOP_SECONDS)
            self._process.kill()
            self._process.join()

    def _start(self) -> None:
        process = multiprocessing.get_context("spawn").Process(target=child.main)
        process.start()
        self._process = process
        self._started_at = time.monotonic()
