from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from rich.table import Column, Table

from firstplay.management.base import FirstplayCommand
from firstplay.management.options import add_game_arguments, chosen_games
from firstplay.management.position_files import add_file_option, read_positions
from games import Position, Rules, format_code
from groundwork.errors import InputError
from groundwork.jobs.queue import queue_job
from modeling import MonteCarloGamer, pools, proofs, solve
from modeling.solver import (
    DEFAULT_SECONDS,
    ESTIMATE_GAMES,
    Solution,
    estimate_value,
    require_seconds,
)

_WORDS = {1: "player 1 wins", 0: "draw", -1: "player 2 wins", None: "unknown"}


def _answer(position: Position, seconds: float) -> dict[str, Any]:
    found = solve(position, seconds=seconds)
    return {"value": found.value, "method": found.method, "seconds": round(found.seconds, 3)}


class Command(FirstplayCommand):
    help = "Prove who wins with perfect play. A game's answer is stored, and not worked out again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_game_arguments(parser)
        add_file_option(parser)
        parser.add_argument(
            "--seconds",
            type=float,
            default=DEFAULT_SECONDS,
            help="CPU time for each game or position (default: %(default)s)",
        )
        parser.add_argument(
            "--estimate",
            action="store_true",
            help=f"prove nothing; use the paper's rule, from {ESTIMATE_GAMES} games of MCTS",
        )
        parser.add_argument("--csv", action="store_true", help="print CSV, not a table")

    def handle(self, *args: Any, seconds: float, estimate: bool, **options: Any) -> None:
        if options["file"]:
            if options["codes"] or options["all"] or options["csv"] or estimate:
                raise InputError("--file prints JSON lines, and takes only --seconds.")
            self.solve_file(options["file"], seconds)
            return
        games = chosen_games(options)
        found = self.estimate(games) if estimate else self.prove(games, seconds)
        rows = [
            {"game": format_code(rules), **vars(solution), "seconds": round(solution.seconds, 3)}
            for rules, solution in zip(games, found, strict=True)
        ]
        if options["csv"]:
            self.print_rows(rows, ["game", "value", "method", "seconds"])
            return
        table = Table("Game", "Value", "Method", Column("Seconds", justify="right"), box=None)
        for rules, solution in zip(games, found, strict=True):
            table.add_row(
                format_code(rules),
                _WORDS[solution.value],
                solution.method,
                f"{solution.seconds:.1f}",
            )
        known = sum(solution.value is not None for solution in found)
        self.print_table(f"{'Estimated' if estimate else 'Proved'}: {known} of {len(found)}", table)

    def solve_file(self, file: str, seconds: float) -> None:
        """Each line is printed once it is known, but only after the whole file has been read."""
        require_seconds(seconds)
        for asked in read_positions(file):
            self.stdout.write(asked.answered(partial(_answer, seconds=seconds)))
            self.stdout.flush()

    def prove(self, games: list[Rules], seconds: float) -> list[Solution]:
        codes = [format_code(rules) for rules in games]
        missing = proofs.missing_proofs(codes, seconds)
        self.work(
            proofs.JOB_KIND,
            "Proofs",
            [chunk | {"alone": not settings.REDIS_URL} for chunk in missing],
        )
        stored = proofs.stored_proofs()
        return [Solution(stored[c].value, stored[c].method, stored[c].seconds) for c in codes]

    def estimate(self, games: list[Rules]) -> list[Solution]:
        mcts = MonteCarloGamer()
        self_play = [pools.find_pool(Position.start(rules), mcts, mcts, seed=0) for rules in games]
        missing = [
            batch for pool in self_play for batch in pools.missing_batches(pool, ESTIMATE_GAMES)
        ]
        self.work(pools.JOB_KIND, "MCTS games", missing)
        played = filter(
            None, (pools.stored_simulations(pool, ESTIMATE_GAMES) for pool in self_play)
        )
        return [
            estimate_value(rules, outcomes) for rules, outcomes in zip(games, played, strict=True)
        ]

    def work(self, kind: str, title: str, chunks: list[Any]) -> None:
        if chunks:
            self.finish_or_cancel([queue_job(kind, f"{title} for the solve command", chunks)])
