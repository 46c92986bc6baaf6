"""A researcher does their heaviest work while people are taking part."""

import asyncio
import math
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from benchmarks.launch.clients.log import Failure, Timing
from benchmarks.launch.clients.researcher import Researcher
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import FROM_PEOPLE_IN, Launch
from benchmarks.launch.servers import Server

_ORIGINALS = 5
_PRESENT = 20
_STEADY = Pace(step=2)
_AFTERMATH_SECONDS = 1  # an action may leave its work to a job
_REQUESTS = ("entry page", "join", "study page", "snapshot", *FROM_PEOPLE_IN)
_AGENTS = [
    *("intuitive", "random", "partial", "deterministic", "no-block", "depth3:partial=1"),
    *("expert", "expert:iterations=40", "mcts", "mcts:iterations=100"),
]
_Work = Callable[[], Awaitable[object]]


@dataclass(frozen=True)
class _Action:
    duration: Figure
    start: float
    end: float  # of its aftermath

    def overlaps(self, request: Timing) -> bool:
        return request.start < self.end and self.start < (request.end or math.inf)


async def fill_the_rating_study(server: Server, people: int) -> None:
    """With copies of a few who have finished it."""
    async with Launch(server) as launch:
        for _ in range(_ORIGINALS):
            await launch.admit("/s/rating/", Pace())
    server.multiply_people(max(2, people // _ORIGINALS))


async def desk(server: Server, people: int, patience: float) -> Figures:
    """The study has that many finished people, and a few more are taking part."""
    await fill_the_rating_study(server, people)
    async with Researcher(server) as researcher:
        design = await researcher.large_design("rating")
        works: dict[str, _Work] = {
            "Doing nothing": partial(asyncio.sleep, 1),
            "Opening Monitor": partial(researcher.look_at, "rating", "monitor"),
            "Opening Results": partial(researcher.look_at, "rating", "results"),
            "Exporting": partial(researcher.export, "rating"),
            "Uploading a design of 1 MB": partial(researcher.upload_design, design),
            "Queueing 10 agents on 2,000 games": partial(researcher.queue_run, _AGENTS),
        }
        async with Launch(server) as launch:
            for place in range(_PRESENT):
                launch.start(_keep_a_place_filled(launch, delay=_STEADY.step * place / _PRESENT))
            await asyncio.sleep(_STEADY.step)
            await launch.until_all_are_in(at_most=patience)
            actions = {name: await _do(work, launch, patience) for name, work in works.items()}
    requests = launch.log.of(*_REQUESTS)
    figures = {}
    for name, action in actions.items():
        longest = launch.percentile(filter(action.overlaps, requests), 100, "ms")
        figures[f"{name}: takes"] = action.duration
        figures[f"{name}: longest request"] = longest.compared().at_most(500)
    failed = sum(action.duration.value == math.inf for action in actions.values())
    figures["Actions that failed"] = Figure(failed, most=0)
    return figures | launch.soundness() | launch.usage()


async def _keep_a_place_filled(launch: Launch, delay: float) -> None:
    await asyncio.sleep(delay)
    while True:
        await launch.admit("/s/rating/", _STEADY)
        await asyncio.sleep(_STEADY.step)


async def _do(work: _Work, launch: Launch, patience: float) -> _Action:
    start = time.perf_counter()
    try:
        await asyncio.wait_for(work(), patience)
        duration = Figure(time.perf_counter() - start, "s")
    except TimeoutError:
        duration = Figure(patience, "s", is_cut_short=True)
    except Failure as failure:
        print(f"    {failure}", file=sys.stderr)
        duration = Figure(math.inf, "s")
    await asyncio.sleep(_AFTERMATH_SECONDS)
    action = _Action(duration, start, time.perf_counter())
    # Were the next action to hold up one of these, it would be laid at this one's door.
    requests = list(filter(action.overlaps, launch.log.of(*_REQUESTS)))
    await launch.until(lambda: all(request.end for request in requests), at_most=2)
    return action
