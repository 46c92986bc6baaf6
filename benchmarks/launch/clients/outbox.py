"""A participant's writes, in order, as participant/outbox.js sends them."""

import asyncio
import secrets
from collections import defaultdict
from typing import Any

from benchmarks.launch.clients.log import Json
from benchmarks.launch.clients.visitor import Visitor

_BATCH_DELAY_SECONDS = 2


class Outbox:
    def __init__(self, visitor: Visitor, api: str) -> None:
        self._visitor = visitor
        self._api = api
        self._waiting: defaultdict[str, list[Json]] = defaultdict(list)  # events, by path
        self._turn = asyncio.Lock()

    def log(self, path: str, event: Json) -> None:
        if not self._waiting:
            self._visitor.meanwhile(self._flush_soon())
        self._waiting[path].append(event | {"key": secrets.token_hex(16)})

    async def send(self, kind: str, path: str, body: Json) -> Any:
        async with self._turn:
            await self._send_events()
            return await self._visitor.browser.request(kind, self._api + path, body)

    async def flush(self) -> None:
        async with self._turn:
            await self._send_events()

    async def _flush_soon(self) -> None:
        await asyncio.sleep(_BATCH_DELAY_SECONDS)
        await self.flush()

    async def _send_events(self) -> None:
        while self._waiting:
            path, events = self._waiting.popitem()
            await self._visitor.browser.request("events", self._api + path, {"events": events})
            self._visitor.log.receipts["events"].update((event["key"],) for event in events)
