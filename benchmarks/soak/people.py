"""Raters, watchers and players. As soon as one has finished, another takes their seat."""

import asyncio
from typing import Any

from benchmarks.launch.clients.browser import Browser, Page
from benchmarks.launch.clients.log import Failure
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.launch import Launch

SEATS = {"rating": 4, "watch": 3, "play": 8}
_PACE = Pace(step=0.6, move=0.4)


class _Reloading(Browser):
    """A page that does not load is loaded again, as its reader would do."""

    async def open(self, kind: str, path: str, form: Any = None) -> Page:
        while True:
            try:
                return await super().open(kind, path, form)
            except Failure:
                await asyncio.sleep(1)

    async def load(self, paths: list[str]) -> None:
        """Static files store nothing."""


class _Patient(Person):
    browser_class = _Reloading


class Crowd:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._is_open = True
        self._arrivals = dict.fromkeys(SEATS, 0)
        self._seats = [
            launch.start(self._keep_filled(study))
            for study, seats in SEATS.items()
            for _ in range(seats)
        ]

    def count_acknowledged(self) -> int:
        return sum(map(len, self._launch.log.receipts.values()))

    async def finish(self, *, at_most: float) -> None:
        """Nobody else arrives, and those who are in hurry to their end."""
        self._is_open = False
        for visitor in self._launch.visitors:
            visitor.pace = Pace()
        if self._arrivals["play"] % 2:
            self._seats.append(self._launch.admit("/s/play/", Pace(), _Patient))
        await asyncio.wait(self._seats, timeout=at_most)

    async def _keep_filled(self, study: str) -> None:
        while self._is_open:
            self._arrivals[study] += 1
            await self._launch.admit(f"/s/{study}/", _PACE, _Patient)
