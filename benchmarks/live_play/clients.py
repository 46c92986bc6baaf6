"""Pairs of socket clients. They are the same for both platforms."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random

from websockets import Origin
from websockets.asyncio.client import ClientConnection, connect

GAME = "10x10, 10"
_CELLS = Random(0).sample(range(100), 100)  # an order in which nobody makes a line early


@dataclass
class Table:
    match: int
    urls: list[str]  # by seat
    sockets: list[ClientConnection] = field(default_factory=list)
    pieces: int = 0

    async def move(self) -> float:
        """Return the seconds until both players have seen it."""
        cell = _CELLS[self.pieces]
        mover = self.sockets[self.pieces % 2]
        start = time.perf_counter()
        self.pieces += 1
        move = {"type": "move", "match": self.match, "number": self.pieces, "cell": cell}
        await mover.send(json.dumps(move))
        async with asyncio.timeout(60):
            for socket in self.sockets:
                while await _pieces_heard(socket) != self.pieces:
                    pass
        return time.perf_counter() - start


async def _pieces_heard(socket: ClientConnection) -> int:
    message = json.loads(await socket.recv())
    if "refusal" in message or message.get("otree_success") is False:
        raise RuntimeError(f"The server refused a move: {message}")
    match = message.get("live_method_payload", message).get("match")
    return len(match["cells"]) if match else 0


@asynccontextmanager
async def seated(tables: list[Table]) -> AsyncIterator[None]:
    origin = Origin("http://127.0.0.1")
    try:
        for table in tables:
            for url in table.urls:
                table.sockets.append(
                    await connect(url, origin=origin, proxy=None, ping_interval=None)
                )
        await asyncio.sleep(5)  # for the news of everybody's arrival
        yield
    finally:
        await asyncio.gather(*(socket.close() for table in tables for socket in table.sockets))


async def play(tables: list[Table], moves: int, *, every: float = 0) -> list[float]:
    """Each pair makes `moves` moves, `every` seconds apart or at once. Return their delays."""
    start = time.perf_counter()
    phases = Random(1)

    async def play_at(table: Table, phase: float) -> list[float]:
        delays = []
        for number in range(moves):
            await asyncio.sleep(start + (phase + number) * every - time.perf_counter())
            delays.append(await table.move())
        return delays

    played = await asyncio.gather(*(play_at(table, phases.random()) for table in tables))
    return [delay for delays in played for delay in delays]
