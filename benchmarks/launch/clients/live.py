"""The line to the server in live play, as in live/connection.js: a socket, or else HTTP."""

import asyncio
import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count

import aiohttp

from benchmarks.launch.clients.backoff import Backoff
from benchmarks.launch.clients.browser import Refusal
from benchmarks.launch.clients.log import Json
from benchmarks.launch.clients.outbox import Outbox
from benchmarks.launch.clients.visitor import Visitor

_PATH = "live/"
_PING_EVERY_SECONDS = 5
_REPORT_EVERY_SECONDS = 4
_ANSWER_WITHIN_SECONDS = 4
_FOR_A_SOCKET = Backoff(first=0.25, longest=15)
_FOR_A_POLL = Backoff(first=0.5, longest=1.5)


class Connection:
    def __init__(
        self, visitor: Visitor, api: str, outbox: Outbox, on_change: Callable[[], None]
    ) -> None:
        self.status: Json = {"version": -1, "page_version": -1, "partner": None}
        self.match: Json = {"id": 0, "version": 0, "cells": []}  # the last that has begun
        self._visitor = visitor
        self._browser = visitor.browser
        self._path = api + _PATH
        self._outbox = outbox
        self._on_change = on_change
        self._socket: aiohttp.ClientWebSocketResponse | None = None
        self._awaited: dict[int, asyncio.Future[Json | None]] = {}
        self._ids = count(1)
        self._posting = 0
        self._sockets_lost = 0  # since the last reply on one
        self._is_used = False
        works = [self._stay_connected(), self._poll_without_a_socket(), self._ping()]
        if visitor.server.software != "release":  # whose pages did not
            works.append(self._report_activity())
        self._tasks = [visitor.meanwhile(work) for work in works]

    def note_use(self) -> None:
        self._is_used = True

    async def act(self, action: Json) -> None:
        """One that the socket does not answer goes by the outbox."""
        reply = None if self._posting else await self._ask(action)
        if reply and "refusal" in reply:
            raise Refusal(f"A {action['type']} was refused: {reply['refusal']['detail']}")
        if reply:
            return
        self._posting += 1
        try:
            self.take(await self._outbox.send("live action", _PATH, action))
        finally:
            self._posting -= 1

    async def refresh(self) -> None:
        self.take(await self._browser.request("live snapshot", self._path))

    def take(self, snapshot: Json) -> None:
        match = snapshot.get("match")
        if match and (match["id"], match["version"]) >= (self.match["id"], self.match["version"]):
            self.match = match
        status = snapshot.get("status")
        if status and status["version"] >= self.status["version"]:
            self.status = status
        self._on_change()
        if self.status.get("over"):
            self.end()

    def end(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _stay_connected(self) -> None:
        while True:
            with suppress(aiohttp.ClientError):
                await self._listen()
            self._sockets_lost += 1
            self._visitor.log.counts["sockets lost"] += 1
            await asyncio.sleep(_FOR_A_SOCKET.seconds(self._sockets_lost, self._visitor.random))

    async def _listen(self) -> None:
        async with self._browser.session.ws_connect(self._path, origin=self._browser.url) as socket:
            self._socket = socket
            try:
                async for frame in socket:
                    if frame.type == aiohttp.WSMsgType.TEXT:
                        self._hear(json.loads(frame.data))
            finally:
                self._socket = None
                for number in list(self._awaited):
                    self._answer(number, None)

    def _hear(self, message: Json) -> None:
        if "id" in message:
            self._sockets_lost = 0
            self._answer(message["id"], message)
        else:
            self.take(message)

    def _answer(self, number: int, reply: Json | None) -> None:
        awaited = self._awaited.pop(number, None)
        if awaited and not awaited.done():
            awaited.set_result(reply)

    async def _ask(self, message: Json) -> Json | None:
        """The socket's reply, or None if there is none."""
        socket = self._socket
        if not socket:
            return None
        number = next(self._ids)
        reply: asyncio.Future[Json | None] = asyncio.get_running_loop().create_future()
        self._awaited[number] = reply
        try:
            await socket.send_json(message | {"id": number})
            # In Python 3.11, `wait_for` loses a cancellation that comes together with the reply.
            async with asyncio.timeout(_ANSWER_WITHIN_SECONDS):
                return await reply
        except (TimeoutError, ConnectionError):
            self._socket = None
            self._visitor.meanwhile(_close(socket))
            return None

    async def _poll_without_a_socket(self) -> None:
        failures = 0
        while True:
            await asyncio.sleep(1)
            if self._socket:
                continue
            reply = await self._browser.attempt(self._path)
            if reply and reply.status == 200:
                failures = 0
                self.take(reply.data)
            else:
                failures += 1
                pause = _FOR_A_POLL.seconds(failures, self._visitor.random)
                await asyncio.sleep(self._browser.pause_while_busy() or pause)

    async def _ping(self) -> None:
        while True:
            await asyncio.sleep(_PING_EVERY_SECONDS)
            versions = {
                "status": self.status["version"],
                "match_id": self.match["id"],
                "match": self.match["version"],
            }
            await self._ask({"type": "ping", "versions": versions})

    async def _report_activity(self) -> None:
        reported_at = -math.inf
        while True:
            await asyncio.sleep(1)
            is_due = time.monotonic() - reported_at >= _REPORT_EVERY_SECONDS
            if is_due and self._is_used and self.status["partner"]:
                self._is_used = False
                with suppress(Refusal):
                    await self.act({"type": "here"})
                reported_at = time.monotonic()


async def _close(socket: aiohttp.ClientWebSocketResponse) -> None:
    await socket.close()
