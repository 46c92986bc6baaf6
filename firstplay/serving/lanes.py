"""Who waits for whom. Each kind of visitor has a few threads, and a queue with a limit.

More threads would only take the interpreter from each other, and from whoever holds a lock.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

# With this many participants' requests under way, the server is too busy for newcomers.
_CROWDED = 40


class Lane:
    def __init__(self, name: str, *, threads: int, most_requests: int) -> None:
        self._executor = ThreadPoolExecutor(threads, f"firstplay-{name}")
        self._most_requests = most_requests
        self.requests = 0  # running or waiting

    @property
    def is_full(self) -> bool:
        return self.requests >= self._most_requests

    async def run(self, work: Callable[[], Result]) -> Result:
        self.requests += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._executor, work)
        finally:
            self.requests -= 1


class Lanes:
    """Each thread may hold a connection, so the pool in settings.py must have room for all."""

    def __init__(self) -> None:
        # A full queue takes a few seconds, well within the 15 after which a browser tries again.
        self.participants = Lane("participants", threads=3, most_requests=1000)
        self.newcomers = Lane("newcomers", threads=1, most_requests=150)
        self.researchers = Lane("researchers", threads=4, most_requests=100)
        # For /health/, and for asking people to wait. Both are quick.
        self.door = Lane("door", threads=2, most_requests=0)

    def of(self, path: str) -> Lane:
        if path.startswith(("/p/", "/api/p/")):
            return self.participants
        if path.startswith(("/s/", "/api/s/")):
            return self.newcomers
        return self.door if path == "/health/" else self.researchers

    def has_room_in(self, lane: Lane) -> bool:
        if lane is self.newcomers and self.participants.requests >= _CROWDED:
            return False
        return lane is self.door or not lane.is_full
