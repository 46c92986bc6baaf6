"""What all the clients of a launch have met with."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


class Failure(Exception):
    """A person has met an error that their page does not get over by itself."""


@dataclass
class Timing:
    kind: str
    start: float
    end: float | None = None  # None until it ends, and infinite if it has failed


class Log:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self.clock = clock
        self.timings: list[Timing] = []
        self.failures: list[str] = []
        self.counts: Counter[str] = Counter()
        # What the server has acknowledged, in the shape of the queries of stored.py.
        self.receipts: defaultdict[str, set[tuple[Any, ...]]] = defaultdict(set)
        self.unseen_moves: dict[tuple[int, int], Timing] = {}  # by match and number

    def start(self, kind: str) -> Timing:
        timing = Timing(kind, self.clock())
        self.timings.append(timing)
        return timing

    def finish(self, timing: Timing) -> None:
        timing.end = self.clock()

    @contextmanager
    def timed(self, kind: str) -> Iterator[None]:
        timing = self.start(kind)
        try:
            yield
        except Failure:
            timing.end = math.inf
            raise
        self.finish(timing)

    def of(self, *kinds: str) -> list[Timing]:
        return [timing for timing in self.timings if timing.kind in kinds]

    def count_ended(self, kind: str) -> int:
        return sum(timing.end is not None for timing in self.of(kind))
