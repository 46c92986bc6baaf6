"""What a web process does by itself, from its start to its end."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.db import Error

from experiments.participation import uptime
from experiments.tasks.play import presence, push
from experiments.tasks.play.predictions import queue_new_matches
from experiments.tasks.play.sockets.hub import Hub
from experiments.tasks.play.sockets.thinkers import Thinkers
from experiments.tasks.play.sockets.threads import Threads
from experiments.tasks.play.sweep import sweep

logger = logging.getLogger(__name__)


class Clockwork:
    """An ASGI lifespan application."""

    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        # A long sweep must not look like downtime, or like everybody's absence.
        self._pulse = Threads("pulse")
        self._sweeps = Threads("sweep")
        self._thinkers = Thinkers(hub)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        await receive()
        loop = asyncio.get_running_loop()
        hub = self.hub
        push.LISTENERS[:] = [lambda news: loop.call_soon_threadsafe(hub.publish, news)]
        chores: list[tuple[float, Callable[[], Awaitable[Any]]]] = [
            (1, partial(self._pulse.run, uptime.beat)),
            (presence.SEEN_EVERY.total_seconds(), self._take_attendance),
            (0.5, partial(self._sweeps.run, sweep)),
            (0.5, self._thinkers.wake),
            (2, self._thinkers.rehearse),
            (2, hub.catch_up),
            (5, partial(self._sweeps.run, queue_new_matches)),
            *([(1, hub.listen)] if settings.REDIS_URL else []),
        ]
        with suppress(Error):  # the database is away, and the next beat will notice that gap
            await self._pulse.run(uptime.first_beat)
        tasks = [asyncio.create_task(_every(*chore)) for chore in chores]
        await send({"type": "lifespan.startup.complete"})
        await receive()
        push.LISTENERS.clear()
        for task in tasks:
            task.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    async def _take_attendance(self) -> None:
        await self.hub.attendance.note_everybody()
        await self._pulse.run(presence.notice_the_silent)


async def _every(seconds: float, chore: Callable[[], Awaitable[Any]]) -> None:
    while True:
        try:
            await chore()
        except Exception as error:
            logger.warning("A background chore failed, and will run again: %r", error)
        await asyncio.sleep(seconds)
