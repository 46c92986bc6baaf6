from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from rich.table import Column, Table

from analysis.report.making import Options, read_studies
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.errors import InputError
from modeling.agents.fitted import MEANINGS
from modeling.fits import store_fit

_AGAINST = {"people": "against each other", "model": "against a model"}


class Command(FirstplayCommand):
    help = "Fit the agent `fitted` to the moves of play studies, and store it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", metavar="STUDY", nargs="+", help="a play study's short name")
        parser.add_argument(
            "--simulated", action="store_true", help="simulated participants instead of people"
        )
        parser.add_argument(
            "--against",
            choices=["people", "model", "both"],
            help="whom the moves were played against; by default people, or else a model",
        )

    def handle(
        self, *args: Any, slugs: list[str], simulated: bool, against: str | None, **options: Any
    ) -> None:
        from modeling.fitting import fit_weights
        from modeling.statistics.fitted import choices_in, usual_opponent

        data = read_studies(
            [find_study(slug) for slug in dict.fromkeys(slugs)], Options(simulated=simulated)
        )
        counts = {"people": len(data.moves), "model": len(data.model_moves)}
        if not any(counts.values()):
            raise InputError(
                "There are no moves to fit. They come from the matches of a play study."
            )
        against = against or usual_opponent(data)
        used = {name: count for name, count in counts.items() if against in (name, "both")}
        if not any(used.values()):
            raise InputError(f"There are no moves {_AGAINST[against]}. Leave out --against.")
        if not simulated and any(source.participant_kind != "human" for source in data.sources):
            raise InputError(
                "A study has only simulated participants. To fit them, add --simulated."
            )
        choices = choices_in(data, against)
        weights = replace(fit_weights(choices), simulated=simulated)
        fit = store_fit(weights, as_newest=not simulated)
        policies = weights.as_json()
        numbers = (Column(title, justify="right") for title in ("Usual", "Misère"))
        table = Table("Feature", *numbers, "Meaning", box=None)
        for name, meaning in MEANINGS.items():
            cells = [
                f"{policy[name]:.2f}" if name in policy and len(policy) > 1 else ""
                for policy in policies.values()
            ]
            if any(cells):
                table.add_row(name, *cells, meaning)
        players = "simulated participants" if simulated else "people"
        moves = f"{sum(used.values()):,} moves of {players}"
        if against == "model":
            moves += " against a model"
        self.print_table(f"{fit}, from {moves} in {len(choices)} games", table)
        for opponent, count in counts.items():
            if against == "both":
                self.stdout.write(f"Moves {_AGAINST[opponent]}: {count:,}.")
            elif count and opponent not in used:
                self.note(
                    f"Moves {_AGAINST[opponent]} are left out: {count:,}. "
                    "To fit them too, add --against both."
                )
        for games, policy in policies.items():
            if len(policy) == 1:
                self.note(f"There are too few moves in {games} games, so it plays those at random.")
        if not simulated:
            self.stdout.write("Until the next fit, `fitted` means this one.")
