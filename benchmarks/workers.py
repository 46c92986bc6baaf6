"""A stored model run on one worker and on two, and at ten times the size."""

import io
import os
import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from subprocess import DEVNULL

import django
import psutil
from django.conf import settings

from benchmarks.database import scratch_database

GAMES = ("4x9, 4", "5x5, 4 L", "7x7, 4", "10x10, 5")
AGENTS = "expert\nmcts"
SIZE = 80
SMALL = 20
ROUNDS = 3
TARGET = 1.8
MOST_MEGABYTES = 500


@contextmanager
def workers(count: int) -> Iterator[psutil.Process]:
    """Threads of this process, or with a broker, the processes of a Celery worker."""
    settings.THREADS = count
    if not settings.REDIS_URL:
        yield psutil.Process()
        return
    worker = psutil.Popen(
        [sys.executable, "manage.py", "worker", f"--concurrency={count}"], stdout=DEVNULL
    )
    try:
        yield worker
    finally:
        worker.terminate()
        worker.wait()


def run_afresh(size: int) -> tuple[float, list[object]]:
    """The seconds from queueing to the end, and the results."""
    from firstplay.management.base import FirstplayCommand
    from games.models import Game
    from modeling.models import Batch, Run
    from modeling.runs import queue_run, results_of

    Batch.objects.all().delete()
    run = Run.objects.create(agents=AGENTS, pool_size=size)
    run.games.set(map(Game.of, GAMES))
    start = time.perf_counter()
    FirstplayCommand(stderr=io.StringIO()).wait_for(queue_run(run))
    seconds = time.perf_counter() - start
    return seconds, [row | {"seconds_per_game": None} for row in results_of(run)]


def measure() -> None:
    from firstplay.database import prepare_database

    prepare_database()
    times: dict[int, list[float]] = {1: [], 2: []}
    results = []
    megabytes = 0.0
    for count in (1, 2) * ROUNDS:
        with workers(count) as worker:
            run_afresh(2)  # to load the kernels
            seconds, rows = run_afresh(SIZE)
            processes = [worker, *worker.children()]
            sizes = [process.memory_info().rss for process in processes]
            megabytes = max(megabytes, *(rss / 1e6 for rss in sizes))
        times[count].append(seconds)
        results.append(rows)
    with workers(2):
        run_afresh(2)
        small, tenfold = (run_afresh(size)[0] for size in (SMALL, 10 * SMALL))
    alone, together = map(statistics.median, times.values())
    speedup = alone / together
    print(f"One worker {alone:.1f} s, two {together:.1f} s: {speedup:.2f} times as fast")
    print(f"Ten times the games: {tenfold / small:.1f} times as long")
    print(f"The largest process: {megabytes:.0f} MB")
    if any(rows != results[0] for rows in results):
        sys.exit("The results differ.")
    if speedup < TARGET or megabytes > MOST_MEGABYTES:
        sys.exit(f"The targets are {TARGET} times, and {MOST_MEGABYTES} MB.")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", default="", help="for Celery: a superuser's URL")
    parser.add_argument("--redis", default="", help="for Celery: a URL")
    options = parser.parse_args()
    with ExitStack() as stack:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="firstplay.settings",
            FIRSTPLAY_HOME=stack.enter_context(tempfile.TemporaryDirectory()),
            DATABASE_URL=options.postgres
            and stack.enter_context(scratch_database(options.postgres)),
            REDIS_URL=options.redis,
        )
        django.setup()
        measure()


if __name__ == "__main__":
    main()
