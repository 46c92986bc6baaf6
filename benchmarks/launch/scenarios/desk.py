"""A researcher does their heaviest work while people are taking part."""

import asyncio
import math
import sys
from collections.abc import Awaitable, Callable
from functools import partial

from benchmarks.launch.clients.log import Failure, Timing
from benchmarks.launch.clients.researcher import Researcher
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import FROM_PEOPLE_IN, Launch
from benchmarks.launch.servers import Server

_ORIGINALS = 10
_PRESENT = 20
_STEADY = Pace(step=2)
_AFTERMATH_SECONDS = 1.5  # an action may leave its work to a job
_AGENTS = [
    *("intuitive", "random", "partial", "deterministic", "no-block", "depth3:partial=1"),
    *("expert", "expert:iterations=40", "mcts", "mcts:iterations=100"),
]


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
        actions: dict[str, Callable[[], Awaitable[object]]] = {
            "Doing nothing": partial(asyncio.sleep, 1),
            "Opening Monitor": partial(researcher.look_at, "rating", "monitor"),
            "Opening Results": partial(researcher.look_at, "rating", "results"),
            "Exporting": partial(researcher.export, "rating"),
            "Uploading a design of 1 MB": partial(researcher.upload_design, design),
            "Queueing 10 agents on 2,000 games": partial(
                researcher.queue_run, _AGENTS, pool_size=20
            ),
        }
        async with Launch(server) as launch:
            for place in range(_PRESENT):
                launch.start(_keep_a_place_filled(launch, delay=_STEADY.step * place / _PRESENT))
            await asyncio.sleep(_STEADY.step + 1)
            for name, action in actions.items():
                await _do(launch, name, action, patience)
    figures = {}
    for name in actions:
        [action_timing] = launch.log.of(name)
        held = [one for one in launch.log.of(*FROM_PEOPLE_IN) if _overlaps(one, launch, name)]
        figures[f"{name} takes"] = launch.percentile([action_timing], 100)
        longest = launch.percentile(held, 100, "ms")
        figures[f"  longest answer beside {name.lower()}"] = longest.compared().at_most(500)
    refused = sum(launch.log.of(name)[0].end == math.inf for name in actions)
    figures["Actions that failed"] = Figure(refused, most=0)
    outcome = launch.outcome()
    del outcome["People not in by the end"]  # somebody may have just come
    return figures | outcome


async def _keep_a_place_filled(launch: Launch, delay: float) -> None:
    await asyncio.sleep(delay)
    while True:
        await launch.admit("/s/rating/", _STEADY)
        await asyncio.sleep(_STEADY.step)


async def _do(
    launch: Launch, name: str, action: Callable[[], Awaitable[object]], patience: float
) -> None:
    with launch.log.timed(f"{name}, and after"):
        try:
            with launch.log.timed(name):
                await asyncio.wait_for(action(), patience)
        except Failure as failure:
            print(f"    {name} failed. {failure}", file=sys.stderr)
        except TimeoutError:
            print(f"    {name} was not waited for after {patience:g} s.", file=sys.stderr)
        await asyncio.sleep(_AFTERMATH_SECONDS)


def _overlaps(request: Timing, launch: Launch, action: str) -> bool:
    [window] = launch.log.of(f"{action}, and after")
    return request.start < (window.end or math.inf) and window.start < (request.end or math.inf)
