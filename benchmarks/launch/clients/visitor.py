"""Somebody who takes part in a study, on any platform."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

from benchmarks.launch.clients.browser import Browser
from benchmarks.launch.clients.log import Failure, Log
from benchmarks.launch.servers import Server


@dataclass(frozen=True)
class Pace:
    """Mean seconds. Each pause lasts from half of its mean to one and a half times it."""

    step: float = 0
    move: float = 0
    pieces: int = 6  # put on the scratchpad of each game, at one go


class Visitor(ABC):
    browser_class = Browser

    def __init__(self, server: Server, link: str, pace: Pace, log: Log) -> None:
        self.server = server
        self.link = link
        self.pace = pace
        self.log = log
        self.browser = self.browser_class(server.url, log)
        self.random = self.browser.random
        self.paused_seconds = 0.0
        self._background: set[asyncio.Task[None]] = set()

    @abstractmethod
    async def enter(self) -> None:
        """From the link until the first step shows. They consent at once."""

    @abstractmethod
    async def go_on(self) -> None:
        """From the first step to the exit."""

    async def take_part(self) -> None:
        try:
            async with asyncio.TaskGroup() as self._group:
                with self.log.timed("first step"):
                    await self.enter()
                await self.go_on()
                for task in self._background:
                    task.cancel()
        except* Failure as failures:
            self.log.failures.append(str(failures.exceptions[0]))
        finally:
            await self.browser.close()

    def meanwhile(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Work of the page's own. It ends with the visit, and its failure is the visitor's."""
        task = self._group.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def pause(self, mean_seconds: float) -> None:
        seconds = mean_seconds * self.random.uniform(0.5, 1.5)
        await asyncio.sleep(seconds)
        self.paused_seconds += seconds
