"""The server's CPU time for one person, with nobody else there."""

import asyncio
from collections import defaultdict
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
_JOINS = 30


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
    early = {study: await _ms_a_join(server, study) for study in studies}
    server.multiply_people(max(2, round(people / (_FEW + _JOINS))))
    for study in studies:
        late = await _ms_a_join(server, study)
        figures |= {
            f"CPU to join {study} after {_FEW}": Figure(early[study], "ms"),
            f"CPU to join {study} after about {people:,}": Figure(late, "ms").compared(),
            f"  growth in {study}": Figure(late / early[study], "times", most=1.5),
        }
    return figures


async def _ms_a_join(server: Server, study: str) -> float:
    """Without the static files, which cost the same in any study and would hide a growth."""
    person = Person(server, f"/s/{study}/", Pace(), Log())
    person.browser.skips_static_files = True
    await person.join()  # to warm up
    before = server.cpu_seconds()
    for _ in range(_JOINS):
        await person.join()
    spent = server.cpu_seconds() - before
    await person.browser.close()
    return 1000 * spent / _JOINS
