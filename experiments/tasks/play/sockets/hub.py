"""The sockets that this process holds, and how news reaches them."""

import asyncio
import logging
import secrets
from collections.abc import Coroutine
from typing import Any, Protocol

from channels.layers import get_channel_layer
from django.db import connection
from redis import RedisError

from experiments.blocks.task import Json
from experiments.tasks.play.models import Match, Player
from experiments.tasks.play.push import News
from experiments.tasks.play.sockets.attendance import Attendance
from experiments.tasks.play.sockets.threads import Threads

logger = logging.getLogger(__name__)

_GROUP = "firstplay.play"
_RELAY_SECONDS = 2


class Socket(Protocol):
    token: str
    status_version: int
    match_version: tuple[int, int]  # with the match's id first

    async def show(self, snapshot: Json) -> None: ...
    async def refresh(self) -> None: ...
    async def shut_out(self) -> None: ...


class Hub:
    def __init__(self) -> None:
        self.sockets: dict[int, set[Socket]] = {}  # by player
        # SQLite's writers take turns, so each thread gets one move through in a round of them.
        self.actions = Threads("actions", 8 if connection.vendor == "sqlite" else 3)
        self.reads = Threads("reads")
        self.attendance = Attendance(self.sockets)
        self._name = secrets.token_hex(8)
        self._layer = get_channel_layer()
        self._tasks: set[asyncio.Task[None]] = set()

    def add(self, player: int, socket: Socket) -> None:
        self.sockets.setdefault(player, set()).add(socket)

    def remove(self, player: int, socket: Socket) -> bool:
        """Return whether it was the player's last one here."""
        self.sockets[player].remove(socket)
        if self.sockets[player]:
            return False
        del self.sockets[player]
        return True

    def publish(self, news: News) -> None:
        """Redis is needed only for a player whose socket is in another process."""
        self._deliver(news)
        if self._layer and not self.sockets.keys() >= set(news["players"]):
            self.start(self._relay(news))

    async def listen(self) -> None:
        """Deliver what other processes relay, for as long as Redis is there."""
        channel = await self._layer.new_channel()
        await self._layer.group_add(_GROUP, channel)
        while True:
            message = await self._layer.receive(channel)
            if message["from"] != self._name:
                self._deliver(message["news"])

    async def catch_up(self) -> None:
        """Make up for lost pushes, and close the sockets of links that were taken over."""
        held = [(player, socket) for player, tabs in self.sockets.items() for socket in tabs]
        if not held:
            return
        shown = {socket.match_version[0] for _, socket in held}
        players, matches = await self.reads.run(_versions, list(self.sockets), shown)
        for player, socket in held:
            token, version = players.get(player, ("", 0))
            match_id, shown_version = socket.match_version
            match_is_newer = matches.get(match_id, -1) > shown_version
            if token != socket.token:
                self.start(socket.shut_out())
            elif version > socket.status_version or match_is_newer:
                self.start(socket.refresh())

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Nothing waits for it, so one slow browser delays no other."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if error:
            logger.error("A background task failed", exc_info=error)

    def _deliver(self, news: News) -> None:
        match = news["match"]
        for player in news["players"]:
            for socket in self.sockets.get(player, ()):
                self.start(socket.show({"match": match}) if match else socket.refresh())

    async def _relay(self, news: News) -> None:
        try:
            async with asyncio.timeout(_RELAY_SECONDS):
                await self._layer.group_send(_GROUP, {"from": self._name, "news": news})
        except (OSError, RedisError) as error:
            logger.warning("Redis is unreachable, so pushes are late: %r", error)


def _versions(
    players: list[int], matches: set[int]
) -> tuple[dict[int, tuple[str, int]], dict[int, int]]:
    rows = Player.objects.filter(pk__in=players).values_list("pk", "participant__token", "version")
    return (
        {pk: (token, version) for pk, token, version in rows},
        dict(Match.objects.filter(pk__in=matches).values_list("pk", "version")),
    )
