import csv
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.table import Column, Table

from firstplay.management.base import (
    FirstplayCommand,
    add_agent_option,
    add_game_arguments,
    chosen_games,
)
from games import format_code
from modeling import parse_agent, simulate
from modeling.simulation import DEFAULT_POOL_SIZE

COLUMNS = ["game", "agent", "n", "p1_wins", "draws", "p2_wins", "payoff", "mean_length"]


class Command(FirstplayCommand):
    help = "Let an agent play games against itself, and print the outcomes."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_game_arguments(parser)
        add_agent_option(parser)
        parser.add_argument(
            "--n", type=int, default=DEFAULT_POOL_SIZE, help="games of each (default: %(default)s)"
        )
        parser.add_argument("--seed", type=int, default=0, help="default: 0")
        parser.add_argument("--csv", action="store_true", help="print CSV, not a table")

    def handle(self, *args: Any, n: int, seed: int, **options: Any) -> None:
        games, agent = chosen_games(options), parse_agent(options["agent"])
        rows: list[list[Any]] = []
        with self.progress() as progress:
            for rules in progress.track(games, description="Simulating"):
                pool = simulate(rules, agent, n=n, seed=seed)
                results = [getattr(pool, column) for column in COLUMNS[3:]]
                rows.append([format_code(rules), str(agent), n, *results])
        if options["csv"]:
            csv.writer(self.stdout, lineterminator="\n").writerows([COLUMNS, *rows])
        else:
            self.print_table(f"{agent}, {n:,} games each, seed {seed}", rows)

    def print_table(self, title: str, rows: list[list[Any]]) -> None:
        numbers = ("P1 wins", "Draws", "P2 wins", "Payoff", "Mean length")
        table = Table("Game", *(Column(name, justify="right") for name in numbers), box=None)
        for code, _, _, *counts, payoff, length in rows:
            table.add_row(code, *map(str, counts), f"{payoff:+.3f}", f"{length:.1f}")
        console = Console(width=120)
        with console.capture() as captured:
            console.print(table)
        self.stdout.write(f"{title}\n{captured.get()}")
