"""People arriving at one server, and what came of it."""

import asyncio
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from typing import Any, Self

from benchmarks.launch import stored
from benchmarks.launch.clients.log import Log, Timing
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace, Visitor
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.servers import Server

# The kinds of request that somebody who is in the study waits for.
FROM_PEOPLE_IN = ("step", "events")


class Launch:
    """When its `async with` ends, everybody who is still there closes their browser."""

    def __init__(self, server: Server, log: Log | None = None) -> None:
        self.server = server
        self.log = log or Log()
        self.visitors: list[Visitor] = []
        self._tasks: list[asyncio.Task[Any]] = []
        self._peak_megabytes = 0.0

    async def __aenter__(self) -> Self:
        self._server_cpu_before = self.server.cpu_seconds()
        self._own_cpu_before = time.process_time()
        self.start(self._watch_memory())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._ended_at = self.log.clock()
        self.server_cpu_seconds = self.server.cpu_seconds() - self._server_cpu_before
        self._own_cpu_seconds = time.process_time() - self._own_cpu_before
        for task in self._tasks:
            task.cancel()
        for task in self._tasks:
            with suppress(asyncio.CancelledError):
                await task

    def start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.append(task)
        return task

    def admit(self, link: str, pace: Pace, kind: type[Visitor] = Person) -> asyncio.Task[Any]:
        """One person opens the link now. The task ends when they have finished or failed."""
        visitor = kind(self.server, link, pace, self.log)
        self.visitors.append(visitor)
        return self.start(visitor.take_part())

    async def send(
        self, people: int, link: str, pace: Pace, *, within: float, kind: type[Visitor] = Person
    ) -> None:
        """They open the link at even intervals, however the server fares."""
        start = time.perf_counter()
        for number in range(people):
            await asyncio.sleep(start + within * number / people - time.perf_counter())
            self.admit(link, pace, kind)

    async def until(self, condition: Callable[[], bool], *, at_most: float) -> None:
        deadline = time.perf_counter() + at_most
        while True:
            await asyncio.sleep(0.25)
            if condition() or time.perf_counter() > deadline:
                return

    async def until_all_are_in(self, *, at_most: float) -> None:
        await self.until(lambda: self._count_outside() == 0, at_most=at_most)

    def percentile(self, timings: Iterable[Timing], percent: int, unit: str = "s") -> Figure:
        """What had not ended with the launch counts for as long as it had lasted by then."""
        ordered = sorted(timings, key=self._seconds_of)
        if not ordered:
            return Figure(math.inf, unit)
        timing = ordered[math.ceil(len(ordered) * percent / 100) - 1]
        value = self._seconds_of(timing) * (1000 if unit == "ms" else 1)
        return Figure(value, unit, is_cut_short=timing.end is None)

    def soundness(self) -> Figures:
        """What must hold after any launch. The causes of failures are printed."""
        lost = stored.lost(self.server, self.log)
        for cause, people in Counter(self.log.failures).items():
            print(f"    {people} failed. {cause}", file=sys.stderr)
        for receipt in lost[:5]:
            print(f"    Lost: {receipt}", file=sys.stderr)
        return {
            "People who failed": Figure(len(self.log.failures), most=0),
            "Requests timed out or in error": Figure(self.log.counts["unanswered"], most=0),
            "Answers, events and moves acknowledged": Figure(
                sum(map(len, self.log.receipts.values()))
            ),
            "  and not stored": Figure(len(lost), most=0),
        }

    def outcome(self) -> Figures:
        return {
            "People not in by the end": Figure(self._count_outside(), most=0),
            "Times asked to wait": Figure(self.log.counts["asked to wait"]),
            **self.soundness(),
            **self.usage(),
        }

    def usage(self) -> Figures:
        return {
            "HTTP requests": Figure(self.log.counts["requests"]),
            "CPU of the server": Figure(self.server_cpu_seconds, "s"),
            "CPU of the clients": Figure(self._own_cpu_seconds, "s"),
            "Peak memory of web and workers": Figure(self._peak_megabytes, "MB").compared(),
        }

    def _count_outside(self) -> int:
        return len(self.visitors) - self.log.count_ended("first step")

    def _seconds_of(self, timing: Timing) -> float:
        return (self._ended_at if timing.end is None else timing.end) - timing.start

    async def _watch_memory(self) -> None:
        while True:
            self._peak_megabytes = max(self._peak_megabytes, self.server.megabytes())
            await asyncio.sleep(1)
