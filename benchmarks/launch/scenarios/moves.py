"""The server's CPU time for a bare move, when pairs move as fast as they can."""

import asyncio
import json
import math
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import groupby
from random import Random

import aiohttp

from benchmarks.launch.clients.log import Failure, Log
from benchmarks.launch.clients.otree import ask_otree, create_session
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import Launch
from benchmarks.launch.servers import Server

_MOVES = 30  # of each pair
_CELLS = Random(0).sample(range(100), _MOVES)  # in `10x10, 10`, where they make no line


@dataclass(frozen=True)
class _Table:
    match: int
    paths: list[str]  # of its sockets, by seat


async def moves(server: Server, people: int, patience: float) -> Figures:
    seat = _seat_in_otree if server.software == "otree" else _seat_in_firstplay
    tables = await seat(server, people + people % 2, patience)
    async with AsyncExitStack() as stack:
        unlimited = aiohttp.TCPConnector(limit=0)
        session = await stack.enter_async_context(
            aiohttp.ClientSession(server.url, connector=unlimited)
        )
        sockets = {
            path: await stack.enter_async_context(session.ws_connect(path, origin=server.url))
            for table in tables
            for path in table.paths
        }
        await asyncio.sleep(3)  # for the news of everybody's arrival
        async with Launch(server) as launch, asyncio.timeout(patience):
            await asyncio.gather(*(_play(table, sockets, launch.log) for table in tables))
    cost = Figure(1000 * launch.server_cpu_seconds / (len(tables) * _MOVES), "ms")
    return {"CPU for a move": cost.compared(otree=1 / 3), **launch.soundness()}


async def _seat_in_firstplay(server: Server, people: int, patience: float) -> list[_Table]:
    """People find their way to a match, and never move by themselves."""
    async with Launch(server) as launch:
        await launch.send(people, "/s/long-match/", Pace(move=math.inf), within=people / 20)
        players = [visitor for visitor in launch.visitors if isinstance(visitor, Person)]
        await launch.until(
            lambda: all(player.step.get("name") == "play" for player in players), at_most=patience
        )
    players.sort(key=lambda player: (player.step["match"]["id"], player.step["seat"]))
    return [
        _Table(match, [f"/api/p/{player.token}/live/" for player in pair])
        for match, pair in groupby(players, key=lambda player: player.step["match"]["id"])
    ]


async def _seat_in_otree(server: Server, people: int, patience: float) -> list[_Table]:
    session = (await create_session(server, "grid", people))["code"]
    page = f"session_code={session}&page_index=1&page_name=Play"
    paths = []
    for person in (await ask_otree(server, f"get_session/{session}"))["participants"]:
        async with aiohttp.request("GET", f"{server.url}/InitializeParticipant/{person['code']}"):
            paths.append(f"/live?participant_code={person['code']}&{page}")
    return [
        _Table(group, paths[2 * place : 2 * place + 2])
        for place, (group,) in enumerate(
            server.installation.ask("SELECT id FROM grid_group ORDER BY id")[-people // 2 :]
        )
    ]


async def _play(
    table: _Table, sockets: dict[str, aiohttp.ClientWebSocketResponse], log: Log
) -> None:
    """Each move follows as soon as both players have seen the last."""
    seats = [sockets[path] for path in table.paths]
    for number, cell in enumerate(_CELLS, 1):
        move = {"match": table.match, "number": number, "cell": cell}
        await seats[(number - 1) % 2].send_json({"type": "move", **move})
        for socket in seats:
            while await _pieces_heard(socket) != number:
                pass
        log.receipts["moves"].add(tuple(move.values()))


async def _pieces_heard(socket: aiohttp.ClientWebSocketResponse) -> int:
    message = json.loads(await socket.receive_str())
    if "refusal" in message or message.get("otree_success") is False:
        raise Failure(f"The server refused a move: {message}")
    match = message.get("live_method_payload", message).get("match")
    return len(match["cells"]) if match else 0
