"""A recruiter sends a crowd at once."""

import asyncio

from benchmarks.launch.clients.otree import OTreeRater, create_session
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace, Visitor
from benchmarks.launch.figures import Figures
from benchmarks.launch.launch import FROM_PEOPLE_IN, Launch
from benchmarks.launch.servers import Server

ARRIVAL_SECONDS = 10
_BRISK = Pace(step=10)
_USUAL = Pace(step=40)  # the rating preset has 28 steps, and takes about 20 minutes
_HURRIED = Pace(step=5)


async def way_in_for_raters(server: Server, people: int) -> tuple[str, type[Visitor]]:
    """The link, and the kind of client that can follow it."""
    if server.software == "otree":
        session = await create_session(server, "rating", people)
        return session["link"], OTreeRater
    return "/s/rating/", Person


async def rating(server: Server, people: int, patience: float) -> Figures:
    link, kind = await way_in_for_raters(server, people)
    return await _arrive(server, people, patience, link, kind)


async def watch(server: Server, people: int, patience: float) -> Figures:
    return await _arrive(server, people, patience, "/s/watch/", Person)


async def _arrive(
    server: Server, people: int, patience: float, link: str, kind: type[Visitor]
) -> Figures:
    async with Launch(server) as launch:
        await launch.send(people, link, _BRISK, within=ARRIVAL_SECONDS, kind=kind)
        await launch.until_all_are_in(at_most=patience)
    first_steps = launch.log.of("first step")
    return {
        "Link to first step, p50": launch.percentile(first_steps, 50).compared(),
        "Link to first step, p95": launch.percentile(first_steps, 95).compared().at_most(5),
        **launch.outcome(),
    }


async def overload(server: Server, people: int, patience: float) -> Figures:
    """One person is in already for every 15 who come. Newcomers may wait, but must not fail."""
    inside = max(1, people // 15)
    async with Launch(server) as launch:
        await launch.send(inside, "/s/rating/", _HURRIED, within=inside / 30)
        await launch.until_all_are_in(at_most=patience)
        await asyncio.sleep(1)
        rush_began = launch.log.clock()
        await launch.send(people, "/s/rating/", _USUAL, within=ARRIVAL_SECONDS)
        await launch.until_all_are_in(at_most=6 * patience)
    answers = [one for one in launch.log.of(*FROM_PEOPLE_IN) if one.start > rush_began]
    first_steps = launch.log.of("first step")[inside:]
    return {
        "An answer of somebody who is in, p50": launch.percentile(answers, 50, "ms"),
        "An answer of somebody who is in, p95": launch.percentile(answers, 95, "ms").at_most(1000),
        "An answer of somebody who is in, longest": launch.percentile(answers, 100, "ms"),
        "A newcomer's link to first step, p50": launch.percentile(first_steps, 50),
        "A newcomer's link to first step, longest": launch.percentile(first_steps, 100),
        **launch.outcome(),
    }
