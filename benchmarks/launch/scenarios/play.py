"""People arrive for live play, are paired, and play whole matches."""

import asyncio
import time
from collections import Counter

from benchmarks.launch.clients.researcher import Researcher
from benchmarks.launch.clients.visitor import Pace
from benchmarks.launch.figures import Figure, Figures
from benchmarks.launch.launch import Launch
from benchmarks.launch.scenarios.arrivals import ARRIVAL_SECONDS
from benchmarks.launch.scenarios.desk import fill_the_rating_study
from benchmarks.launch.servers import Server

# They hurry through the instructions, so that they reach the lobby as they came: all at once.
_HURRIED = Pace(step=1, move=1.5)
_SECONDS = 30
_USUAL = Pace(step=10, move=5)
_ARRIVALS_A_SECOND = 10
_SECONDS_WITH_ALL_IN = 90


async def play(server: Server, people: int, patience: float) -> Figures:
    async with Launch(server) as launch:
        await _play(launch, people, _HURRIED, ARRIVAL_SECONDS, _SECONDS)
    return _figures_of(launch, people) | launch.outcome()


async def play_beside_jobs(server: Server, people: int, patience: float) -> Figures:
    """A report and a model run are queued just before the first person comes."""
    await fill_the_rating_study(server, 300)
    async with Researcher(server) as researcher:
        await researcher.queue_report("rating")
        await researcher.queue_run(["expert"])
    async with Launch(server) as launch:
        await _play(launch, people, _HURRIED, ARRIVAL_SECONDS, _SECONDS)
    jobs = Counter(server.installation.ask("SELECT kind, status FROM modeling_job"))
    failed = sum(count for (_, status), count in jobs.items() if status == "failed")
    return {
        **_figures_of(launch, people),
        "Reports finished meanwhile": Figure(jobs["report", "done"]),
        "Simulations still going at the end": Figure(jobs["simulate", "active"]),
        "Jobs that failed": Figure(failed, most=0),
        **launch.outcome(),
    }


async def capacity(server: Server, people: int, patience: float) -> Figures:
    """Many pairs at once, at the pace of the paper's players."""
    within = people / _ARRIVALS_A_SECOND
    async with Launch(server) as launch:
        await _play(launch, people, _USUAL, within, within + _SECONDS_WITH_ALL_IN)
    return _figures_of(launch, people) | launch.outcome()


async def _play(launch: Launch, people: int, pace: Pace, within: float, seconds: float) -> None:
    end = time.perf_counter() + seconds
    await launch.send(people + people % 2, "/s/play/", pace, within=within)
    await asyncio.sleep(end - time.perf_counter())


def _figures_of(launch: Launch, people: int) -> Figures:
    log = launch.log
    ways = log.of("way to the lobby")
    lobbies = log.of("lobby")
    moves = log.of("move")
    paired_at = [lobby.end for lobby in lobbies if lobby.end]
    unpaired = max(0, people - len(paired_at))
    early_moves = [move for move in moves if unpaired or move.start < max(paired_at)]
    return {
        "Waiting on the way to the lobby, p95": launch.percentile(ways, 95).compared().at_most(3),
        "In the lobby, p50": launch.percentile(lobbies, 50),
        "In the lobby, p95": launch.percentile(lobbies, 95).compared().at_most(3),
        "People not paired by the end": Figure(unpaired, most=0),
        "A move while people arrive, p95": (
            launch.percentile(early_moves, 95, "ms").compared().at_most(250)
        ),
        "A move over whole matches, p50": launch.percentile(moves, 50, "ms"),
        "A move over whole matches, p95": (
            launch.percentile(moves, 95, "ms").compared().at_most(250)
        ),
        "A step, p95": launch.percentile(log.of("step"), 95, "ms"),
        "Moves": Figure(len(moves)),
        "Whole matches": Figure(log.counts["whole matches"]),
        "Sockets lost": Figure(log.counts["sockets lost"]),
    }
