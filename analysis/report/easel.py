"""Figures that are drawn on another core, while the analyses go on.

matplotlib holds the GIL, so that takes a process. It is no child of `multiprocessing`, which a
Celery worker may not have, and which would run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from analysis.report import rendering
from analysis.report.rendering import Sketch

Rendered = dict[str, dict[str, bytes]]  # by a figure's name, its files by suffix


class Easel:
    def __init__(self, painter: subprocess.Popen[bytes], courier: ThreadPoolExecutor) -> None:
        self._painter = painter
        self._courier = courier
        self._begun: dict[str, tuple[Sketch, Future[dict[str, bytes]]]] = {}

    def begin(self, name: str, sketch: Sketch) -> Future[dict[str, bytes]]:
        order = pickle.dumps(sketch)  # here, since pandas' tables are not safe between threads
        future = self._courier.submit(self._ask, order)
        self._begun[name] = sketch, future
        return future

    def _ask(self, order: bytes) -> dict[str, bytes]:
        assert self._painter.stdin
        assert self._painter.stdout
        self._painter.stdin.write(order)
        self._painter.stdin.flush()
        return dict(pickle.load(self._painter.stdout))

    def finish(self) -> Rendered:
        """Draw here, from the last, what the other process has not reached or has failed at."""
        rendered = {}
        for name, (sketch, future) in reversed(self._begun.items()):
            if future.cancel() or future.exception():
                rendered[name] = rendering.render(sketch)
            else:
                rendered[name] = future.result()
        return rendered


@contextmanager
def open_easel() -> Iterator[Easel]:
    """The process ends with its input, and so also if this one is killed."""
    painter = subprocess.Popen(
        [sys.executable, "-P", "-m", rendering.__name__],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # an error recurs here, in `finish`
    )
    courier = ThreadPoolExecutor(1)
    try:
        yield Easel(painter, courier)
    finally:
        painter.kill()
        courier.shutdown(cancel_futures=True)
        with suppress(OSError, ValueError):  # its input may be half written
            painter.communicate()
