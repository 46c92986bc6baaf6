import asyncio
import os
import platform
import resource
import statistics
import sys
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.live_play import servers
from benchmarks.live_play.clients import play, seated
from benchmarks.live_play.servers import Server

PAIRS = 50
ROUNDS = 5
MOVES_A_ROUND = 12
PACE_SECONDS = 5
PACED_MOVES = 12
TARGET = 3


async def ms_a_move(server: Server) -> tuple[float, float]:
    """CPU time of the web server alone, and together with PostgreSQL."""
    web, database = server.cpu_seconds()
    moves = len(await play(server.tables, MOVES_A_ROUND))
    web_after, database_after = server.cpu_seconds()
    web = web_after - web
    database = database_after - database
    return 1000 * web / moves, 1000 * (web + database) / moves


async def compare(ours: Server, theirs: Server) -> float:
    async with seated(ours.tables), seated(theirs.tables):
        await play(ours.tables + theirs.tables, 2)  # to warm up
        rounds = [(await ms_a_move(ours), await ms_a_move(theirs)) for _ in range(ROUNDS)]
    for server, table in ((ours, "play_move"), (theirs, "grid_move")):
        if server.ask(f"SELECT count(*) FROM {table}") != [PAIRS * (2 + ROUNDS * MOVES_A_ROUND)]:
            sys.exit(f"Not every move is in {table}.")
    medians = []
    for at, counted in enumerate(("Web server", "With PostgreSQL")):
        costs = [(our[at], their[at]) for our, their in rounds]
        ratios = [their / our for our, their in costs]
        our_ms, their_ms = map(statistics.median, zip(*costs, strict=True))
        medians.append(statistics.median(ratios))
        print(
            f"{counted}: Firstplay {our_ms:.1f} ms of CPU a move, oTree {their_ms:.1f}, "
            f"ratio {medians[-1]:.1f} ({min(ratios):.1f} to {max(ratios):.1f})"
        )
    return min(medians)


async def report_delays(name: str, server: Server) -> None:
    async with seated(server.tables):
        delays = await play(server.tables, PACED_MOVES, every=PACE_SECONDS)
        megabytes = server.megabytes()
    cuts = statistics.quantiles([1000 * delay for delay in delays], n=20)
    print(
        f"{name}, {len(server.tables)} pairs: p50 {cuts[9]:.0f} ms, p95 {cuts[18]:.0f} ms, "
        f"{megabytes:.0f} MB"
    )


def main() -> None:
    parser = ArgumentParser(description="Live play under load, beside oTree.")
    parser.add_argument("--postgres", required=True, help="a superuser's URL, on this machine")
    parser.add_argument("--redis", required=True, help="a URL, on this machine")
    parser.add_argument("--otree", required=True, type=Path, help="oTree's virtual environment")
    options = parser.parse_args()
    postgres = options.postgres
    redis = options.redis
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")

    with (
        servers.firstplay(PAIRS, postgres, redis) as ours,
        servers.otree(PAIRS, postgres, options.otree) as theirs,
    ):
        ratio = asyncio.run(compare(ours, theirs))
    for pairs in (50, 500):
        with servers.firstplay(pairs) as server:
            asyncio.run(report_delays("Embedded", server))
        with servers.firstplay(pairs, postgres, redis, webs=2) as server:
            asyncio.run(report_delays("Deployed", server))
    if ratio < TARGET:
        sys.exit(f"Below the target of {TARGET} times.")


if __name__ == "__main__":
    main()
