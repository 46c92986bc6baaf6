from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from firstplay.management.base import FirstplayCommand
from firstplay.management.options import add_agent_option, add_game_arguments, chosen_games
from groundwork.errors import InputError
from modeling import ModelCheckFailed, check_model, parse_agent


class Command(FirstplayCommand):
    help = "Play whole games, and check that no state leaks and that the kernels follow the rules."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_game_arguments(parser)
        add_agent_option(parser)
        parser.add_argument("--n", type=int, default=3, help="matches of each game (default: 3)")
        parser.add_argument("--seed", type=int, default=0, help="default: 0")

    def handle(self, *args: Any, n: int, seed: int, **options: Any) -> None:
        games = chosen_games(options | {"all": options["all"] or not options["codes"]})
        agent = parse_agent(options["agent"])
        if n < 1 or seed < 0:
            raise InputError("--n must be at least 1, and --seed at least 0.")
        try:
            with self.progress() as progress:
                tracked = progress.track(games, description="Checking")
                moves = sum(check_model(rules, agent, games=n, seed=seed) for rules in tracked)
        except ModelCheckFailed as failure:
            raise CommandError(str(failure)) from failure
        self.stdout.write(f"OK: {moves:,} moves of {agent} in {n * len(games):,} matches.")
