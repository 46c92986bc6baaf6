"""The course of a soak, and its verdict."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

from django.db import connection

from benchmarks.launch import stored
from benchmarks.launch.clients.log import Log
from benchmarks.launch.launch import Launch
from benchmarks.launch.servers import Server
from benchmarks.soak import kills
from benchmarks.soak.jobs import Desk
from benchmarks.soak.people import SEATS, Crowd
from experiments.models import ExitReason, Participant
from experiments.tasks.play.models import Match, Pair, Player
from groundwork.jobs.models import Job

_PATIENCE_SECONDS = 120  # for any one wait; whoever needs longer counts as stuck
_MOST_GAP_SECONDS = 1


async def soak(server: Server, count: int, random: Random) -> bool:
    """Return whether nothing was lost, and nobody and nothing was left stuck."""
    desk = await _at_the_desk(Desk)
    await _at_the_desk(desk.wait, at_most=_PATIENCE_SECONDS)
    victims = kills.plan(count, random)
    async with Launch(server) as launch:
        crowd = Crowd(launch)
        start = time.monotonic()
        longest_stall = 0.0
        waiting = victims.copy()
        for number in range(count):
            longest_stall = max(longest_stall, await _next_acknowledgement(crowd))
            await _at_the_desk(_queue_work, desk=desk, number=number)
            await asyncio.sleep(random.uniform(0, _MOST_GAP_SECONDS))
            victim = await asyncio.to_thread(kills.strike_first_at_work, server, waiting, random)
            waiting.remove(victim)
            print(f"{time.monotonic() - start:5.0f} s  kill {number + 1}: {victim}", flush=True)
        seconds = time.monotonic() - start
        await crowd.finish(at_most=_PATIENCE_SECONDS)
    await _at_the_desk(desk.wait, at_most=_PATIENCE_SECONDS)
    faults = await _at_the_desk(_faults, server=server, launch=launch)
    alike = await _at_the_desk(desk.compare_with_a_calm_day, at_most=_PATIENCE_SECONDS)
    for kind, verdicts in alike.items():
        faults[f"{kind} that differ from those without kills"] = verdicts.count(False)

    log = launch.log
    figures = {
        **{f"Kills: {victim}": times for victim, times in sorted(Counter(victims).items())},
        "Seconds of killing": round(seconds),
        "Longest wait for an acknowledgement after a restart, s": round(longest_stall, 1),
        "People": len(launch.visitors),
        "Whole matches": log.counts["whole matches"],
        **{f"Acknowledged: {kind}": len(rows) for kind, rows in sorted(log.receipts.items())},
        "Requests without an answer, and repeated": log.counts["unanswered"],
        **{kind: len(verdicts) for kind, verdicts in alike.items()},
        "Jobs retried after losing a worker three times": desk.retries,
    }
    for label, value in (figures | faults).items():
        print(f"{label:<60}{value:>8}")
    for cause in log.failures:
        print(f"Somebody failed: {cause}")
    return not any(faults.values())


async def _at_the_desk(work: Callable[..., Any], **arguments: Any) -> Any:
    """In a thread, and on a new connection, as the last one may have been killed."""

    def run() -> Any:
        try:
            return work(**arguments)
        finally:
            connection.close()

    return await asyncio.to_thread(run)


async def _next_acknowledgement(crowd: Crowd) -> float:
    """So that each kill meets a server at work. Return the seconds that it took."""
    before = crowd.count_acknowledged()
    start = time.monotonic()
    while crowd.count_acknowledged() == before:
        if time.monotonic() > start + _PATIENCE_SECONDS:
            raise RuntimeError(f"Nothing has been acknowledged for {_PATIENCE_SECONDS} s.")
        await asyncio.sleep(0.05)
    return time.monotonic() - start


def _queue_work(desk: Desk, number: int) -> None:
    desk.retry_lost_jobs()
    if number % 10 == 0:
        desk.queue_run()
    if number % 10 == 1:
        desk.queue_export()
    if number % 70 == 2:
        desk.queue_report()


def _faults(server: Server, launch: Launch) -> dict[str, int]:
    """Each of these must be 0."""
    log = launch.log
    people = Participant.objects.filter(study__slug__in=SEATS)
    return {
        "Acknowledged, and not stored": len(stored.lost(server, log)),
        "Stored more than once": _count_repeated(server, log),
        "People whose page did not reach its end": len(launch.visitors) - log.counts["finished"],
        "People stored twice, or not at all": abs(people.count() - len(launch.visitors)),
        "People who did not complete": people.exclude(exit=ExitReason.COMPLETED).count(),
        "Matches without a result": Match.objects.filter(ending="").count(),
        "Pairs that did not play to their end": Pair.objects.exclude(
            ending=Pair.Ending.COMPLETED
        ).count(),
        "Players with a step still due": Player.objects.exclude(due="").count(),
        "Jobs not done": Job.objects.exclude(status=Job.Status.DONE).count(),
    }


def _count_repeated(server: Server, log: Log) -> int:
    repeated = 0
    for kind, receipts in log.receipts.items():
        copies = Counter(server.installation.ask(stored.QUERIES[kind]))
        repeated += sum(copies[receipt] > 1 for receipt in receipts)
    return repeated
