"""The server's CPU time for one person, with nobody else there."""

import asyncio
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from benchmarks.launch import programs
from benchmarks.launch.clients.log import Log
from benchmarks.launch.clients.person import Person
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import Launch
from benchmarks.launch.scenarios.arrivals import way_in_for_raters
from benchmarks.launch.servers import Server

_REQUESTS = ("static files", "entry page", "join", "study page", "snapshot", "step", "events")
_STUDIES = ("rating", "watch", "play", "factors")
_ORIGINALS = 2  # people in each study who go all the way, and of whom the others are copies
_FEW = 100
_WARM_UPS = 10
_JOINS = 30


@dataclass(frozen=True)
class _Cost:
    first_ms: float  # a process counts the people whom it has not yet seen
    usual_ms: float


async def rater(server: Server, people: int, patience: float) -> Figures:
    """They come one after another, so the server's CPU time can be the clock of their requests."""
    log = Log(clock=partial(programs.cpu_seconds, server.processes()))
    async with Launch(server, log) as launch:
        link, kind = await way_in_for_raters(server, people)
        for _ in range(people):
            await launch.admit(link, Pace(), kind)
    cost = Figure(1000 * launch.server_cpu_seconds / people, "ms")
    figures = {"CPU for one whole rater": cost.compared(release=1 / 3, otree=1)}
    spent: defaultdict[str, float] = defaultdict(float)
    for timing in log.of(*_REQUESTS):
        spent[timing.kind] += (timing.end or timing.start) - timing.start
    for request, seconds in spent.items():
        figures[f"  of it, {request}"] = Figure(1000 * seconds / people, "ms")
    figures["HTTP requests a rater"] = Figure(log.counts["requests"] / people)
    return figures | launch.soundness()


async def joining(server: Server, people: int, patience: float) -> Figures:
    """The entry page and the consent, after a few others and after many."""
    studies = [name for name in _STUDIES if name != "factors" or server.software != "release"]
    async with Launch(server) as launch:
        links = [f"/s/{study}/" for study in studies] * _ORIGINALS
        await asyncio.gather(*(launch.admit(link, Pace(pieces=0)) for link in links))
    figures = launch.soundness()
    server.multiply_people(_FEW // _ORIGINALS)
    early = {study: await _cost_of_joining(server, study) for study in studies}
    # Those who have only joined drop out, and are copied with the rest.
    server.installation.ask(
        "UPDATE experiments_participant SET held_until = started_at WHERE exit = ''"
    )
    server.multiply_people(max(2, math.ceil(people / (_FEW + 1 + _WARM_UPS + _JOINS))))
    for study in studies:
        late = await _cost_of_joining(server, study)
        figures |= {
            f"CPU to join {study} after {_FEW}": Figure(early[study].usual_ms, "ms"),
            f"CPU to join {study} after {people:,}": Figure(late.usual_ms, "ms").compared(),
            f"  growth in {study}": Figure(
                late.usual_ms / early[study].usual_ms, "times", most=1.5
            ),
            f"  for the first to join {study} after them": Figure(late.first_ms, "ms"),
        }
    return figures


async def _cost_of_joining(server: Server, study: str) -> _Cost:
    """Without the static files, which cost the same in any study and would hide a growth."""
    person = Person(server, f"/s/{study}/", Pace(), Log())
    person.browser.skips_static_files = True
    processes = server.processes()

    async def ms_a_join(joins: int) -> float:
        before = programs.cpu_seconds(processes)
        for _ in range(joins):
            await person.join()
        return 1000 * (programs.cpu_seconds(processes) - before) / joins

    async with person.browser.session:
        first_ms = await ms_a_join(1)
        await ms_a_join(_WARM_UPS)
        return _Cost(first_ms, await ms_a_join(_JOINS))
