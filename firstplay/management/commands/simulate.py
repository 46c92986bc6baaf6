from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from rich.table import Column, Table

from firstplay.management.base import FirstplayCommand
from firstplay.management.options import (
    add_agent_option,
    add_game_arguments,
    add_position_options,
    chosen_games,
)
from games import Position, format_code
from games.position import read_cells
from modeling import parse_agent, simulate
from modeling.simulation import COSTS, DEFAULT_POOL_SIZE, RESULTS, summarise

_SHOWN = {
    "p1_wins": ("P1 wins", "d"),
    "draws": ("Draws", "d"),
    "p2_wins": ("P2 wins", "d"),
    "payoff": ("Payoff", "+.3f"),
    "mean_length": ("Mean length", ".1f"),
    "positions_per_game": ("Positions a game", ",.0f"),
    "seconds_per_game": ("Seconds a game", ".2g"),
}


class Command(FirstplayCommand):
    help = "Let an agent play games against itself or another, and print the outcomes."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_game_arguments(parser)
        add_agent_option(parser)
        parser.add_argument("--opponent", metavar="SPEC", help="player 2 (default: the agent)")
        parser.add_argument(
            "--n", type=int, default=DEFAULT_POOL_SIZE, help="games of each (default: %(default)s)"
        )
        add_position_options(parser)
        parser.add_argument("--csv", action="store_true", help="print CSV, not a table")

    def handle(self, *args: Any, n: int, seed: int, moves: str, **options: Any) -> None:
        starts = [Position.start(rules, read_cells(moves)) for rules in chosen_games(options)]
        agent = parse_agent(options["agent"])
        opponent = parse_agent(options["opponent"]) if options["opponent"] else None
        asked = {"opponent": opponent, "moves": " ".join(map(str, starts[0].moves))}
        rows: list[dict[str, Any]] = []
        with self.progress() as progress:
            for start in progress.track(starts, description="Simulating"):
                pool = simulate(
                    start, agent, n=n, seed=seed, opponent=opponent, threads=settings.THREADS
                )
                rows.append(
                    {"game": format_code(start.rules), "agent": agent, **asked} | summarise(pool)
                )
        numbers = [*RESULTS, *(COSTS if options["cost"] else ())]
        if options["csv"]:
            self.print_rows(rows, ["game", "agent", *numbers, *filter(asked.get, asked)])
            return
        shown = {name: _SHOWN[name] for name in numbers if name in _SHOWN}
        table = Table(
            "Game", *(Column(title, justify="right") for title, _ in shown.values()), box=None
        )
        for row in rows:
            table.add_row(
                row["game"], *(format(row[name], form) for name, (_, form) in shown.items())
            )
        players = f"{agent} against {opponent}" if opponent else agent
        after = f", after {asked['moves']}" if asked["moves"] else ""
        self.print_table(f"{players}{after}, {n:,} games each, seed {seed}", table)
