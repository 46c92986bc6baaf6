"""People play a slow model: as many as the launch check allows, and then more."""

import asyncio
import json
import math
import statistics
from collections import Counter
from random import Random

import aiohttp

from benchmarks.launch.clients.log import Failure, Json, Log
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import Launch
from benchmarks.launch.servers import Server

_CAPACITY = 14  # what the launch check says of this study
_PERSONS_SECONDS = 4.6
_SECONDS = 45  # for each number of people


async def opponent(server: Server, people: int, patience: float) -> Figures:
    players = await _seat(server, people, patience)
    figures: Figures = {}
    for count in sorted({min(_CAPACITY, people), people}):
        async with Launch(server) as launch:
            for player in players[:count]:
                launch.start(_play(player, launch.log))
            await asyncio.sleep(_SECONDS)
        by_person = [launch.log.of(player.token) for player in players[:count]]
        replies = [reply for replies in by_person for reply in replies]
        medians = [launch.percentile(replies, 50).value for replies in by_person]
        usual = launch.percentile(replies, 50)
        figures |= {
            f"With {count}: a reply, with its 1 s pause, p50": (
                usual.at_most(3) if count <= _CAPACITY else usual
            ),
            f"With {count}: p95": launch.percentile(replies, 95),
            f"With {count}: the slowest person's p50 over the usual one": Figure(
                max(medians) / statistics.median(medians)
            ),
            f"With {count}: CPU for a reply": Figure(launch.server_cpu_seconds / len(replies), "s"),
        }
    return figures


async def _seat(server: Server, people: int, patience: float) -> list[Person]:
    """People find their way to a match, and never move by themselves."""
    async with Launch(server) as launch:
        await launch.send(people, "/s/slow-model/", Pace(move=math.inf), within=people / 10)
        players = [visitor for visitor in launch.visitors if isinstance(visitor, Person)]
        await launch.until(
            lambda: all(player.step.get("name") == "play" for player in players), at_most=patience
        )
    elsewhere = Counter(player.step.get("name") for player in players)
    del elsewhere["play"]
    if elsewhere:
        raise Failure(f"Not everybody reached a match: {elsewhere}. {launch.log.failures}")
    return players


async def _play(player: Person, log: Log) -> None:
    """Each reply is timed under their token."""
    url = player.server.url
    rng = Random(player.step["match"]["id"])
    async with (
        aiohttp.ClientSession(url) as session,
        session.ws_connect(f"/api/p/{player.token}/live/", origin=url) as socket,
    ):
        match = await _their_turn(socket, player, after=0)
        while True:
            await asyncio.sleep(rng.uniform(0, 2 * _PERSONS_SECONDS))
            number = len(match["cells"]) + 1
            cell = rng.choice(sorted({*range(625)} - {*match["cells"]}))
            move = {"type": "move", "match": match["id"], "number": number, "cell": cell}
            with log.timed(player.token):
                await socket.send_json(move)
                match = await _their_turn(socket, player, after=number)


async def _their_turn(socket: aiohttp.ClientWebSocketResponse, player: Person, after: int) -> Json:
    while True:
        match: Json | None = json.loads(await socket.receive_str()).get("match")
        pieces = len(match["cells"]) if match else -1
        if match and pieces >= after and match["seats"][pieces] == player.step["seat"]:
            return match
