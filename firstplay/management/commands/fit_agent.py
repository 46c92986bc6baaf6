from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from rich.table import Column, Table

from analysis.report.making import Options, read_studies
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.errors import InputError
from modeling.agents.fitted import MEANINGS, Weights
from modeling.fits import store_fit

_AGAINST = {"people": "against each other", "model": "against a model"}


class Command(FirstplayCommand):
    help = "Fit the agent `fitted` or `flexible` to the moves of play studies, and store it."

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
        parser.add_argument(
            "--flexible", action="store_true", help="fit `flexible`, which has a hidden layer"
        )

    def handle(
        self,
        *args: Any,
        slugs: list[str],
        simulated: bool,
        against: str | None,
        flexible: bool,
        **options: Any,
    ) -> None:
        from modeling.fitting import fit_weights
        from modeling.networks import fit_flexible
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
        found = fit_flexible(choices) if flexible else fit_weights(choices)
        weights = replace(found, simulated=simulated)
        fit = store_fit(weights, as_newest=not simulated)
        table = _layers(weights) if flexible else _features(weights)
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
        for games, policy in (("usual", weights.usual), ("misere", weights.misere)):
            if not policy.weights:
                self.note(f"There are too few moves in {games} games, so it plays those at random.")
        if not simulated:
            self.stdout.write(f"Until the next fit, `{weights.kind}` means this one.")


def _features(weights: Weights) -> Table:
    numbers = (Column(title, justify="right") for title in ("Usual", "Misère"))
    table = Table("Feature", *numbers, "Meaning", box=None)
    for name, meaning in MEANINGS.items():
        cells = [
            f"{policy[name]:.2f}" if name in policy and len(policy) > 1 else ""
            for policy in weights.as_json().values()
        ]
        if any(cells):
            table.add_row(name, *cells, meaning)
    return table


def _layers(weights: Weights) -> Table:
    """What was chosen. The weights of a network have no meaning one by one."""
    numbers = (Column(title, justify="right") for title in ("Hidden units", "Penalty", "Lapse"))
    table = Table("Games", *numbers, box=None)
    for games, policy in (("Usual", weights.usual), ("Misère", weights.misere)):
        if policy.weights and policy.layer:
            units, penalty = policy.layer
            table.add_row(games, str(len(units)), f"{penalty:g}", f"{policy.lapse:.2f}")
    return table
