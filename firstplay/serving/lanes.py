"""Who waits for whom. Each kind of visitor has a few threads, and a queue with a limit.

More threads would only take the interpreter from each other, and from whoever holds a lock.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

Result = TypeVar("Result")

# The longest waits that a request is let in for. A browser gives up on one after 15 s.
_SECONDS_FOR_PARTICIPANTS = 10
_SECONDS_TO_CONSENT = 6
_SECONDS_FOR_THE_ENTRY_PAGE = 3  # less, so that whoever has read the consent form comes first
_SECONDS_FOR_RESEARCHERS = 30
# If participants must wait longer than this, no newcomer is let in.
_CROWDED_SECONDS = 1
# A lane that frees no thread for this long is stuck, as behind a lock, and not merely slow.
_STUCK_SECONDS = 5


class Lane:
    def __init__(self, name: str, *, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, f"firstplay-{name}")
        self._threads = threads
        self._requests = 0  # running or waiting
        self._usual_seconds = 0.02  # a moving average, so that the limits suit any machine
        self._had_a_free_thread_at = time.monotonic()

    @property
    def wait_seconds(self) -> float:
        """How long a further request would probably wait for a thread."""
        waiting = max(0, self._requests - self._threads)
        return waiting * self._usual_seconds / self._threads

    @property
    def is_stuck(self) -> bool:
        if self._requests < self._threads:
            return False
        return time.monotonic() - self._had_a_free_thread_at > _STUCK_SECONDS

    async def run(self, work: Callable[[], Result]) -> Result:
        if self._requests < self._threads:
            self._had_a_free_thread_at = time.monotonic()
        self._requests += 1
        try:
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._executor, partial(self._timed, work))
        finally:
            self._requests -= 1
            self._had_a_free_thread_at = time.monotonic()

    def _timed(self, work: Callable[[], Result]) -> Result:
        start = time.monotonic()
        result = work()
        seconds = min(time.monotonic() - start, 1)  # one long stall says little of the next request
        self._usual_seconds += (seconds - self._usual_seconds) / 20
        return result


class Lanes:
    """Each thread may hold a connection, so the pool in settings.py must have room for all."""

    def __init__(self) -> None:
        self.participants = Lane("participants", threads=3)
        self.newcomers = Lane("newcomers", threads=1)
        self.researchers = Lane("researchers", threads=4)
        self.door = Lane("door", threads=1)  # asks people to wait
        self.health = Lane("health", threads=1)

    def with_room_for(self, path: str) -> Lane | None:
        """The request's own lane, unless it would wait too long there."""
        if path == "/health/":
            return self.health
        if path.startswith(("/p/", "/api/p/")):
            return _within(self.participants, _SECONDS_FOR_PARTICIPANTS)
        if not path.startswith(("/s/", "/api/s/")):
            return _within(self.researchers, _SECONDS_FOR_RESEARCHERS)
        if self.participants.wait_seconds > _CROWDED_SECONDS:
            return None
        # Only newcomers are asked to wait for this. Backing off could cost others a timed move.
        if self.participants.is_stuck or self.newcomers.is_stuck:
            return None
        if path.startswith("/api/"):
            return _within(self.newcomers, _SECONDS_TO_CONSENT)
        return _within(self.newcomers, _SECONDS_FOR_THE_ENTRY_PAGE)


def _within(lane: Lane, seconds: float) -> Lane | None:
    return lane if lane.wait_seconds <= seconds else None
