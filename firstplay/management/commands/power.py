import math
from argparse import ArgumentParser
from dataclasses import asdict
from textwrap import fill
from typing import TYPE_CHECKING, Any

from rich.table import Table

from analysis.power.request import USUAL_RUNS, Request
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study

if TYPE_CHECKING:
    from analysis.power.forecasting import Forecaster, Outlook

_COLUMNS = (
    *("simulated", "people", "games", "least_cost", "most_cost"),
    *("value", "low", "high", "width", "width_error", "chance", "chance_low", "chance_high"),
)


class Command(FirstplayCommand):
    help = "Simulate a design at several sizes: what it would show, how surely, and at what cost."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("study", metavar="STUDY", help="the study's short name")
        add(
            "--people",
            metavar="N",
            type=int,
            nargs="+",
            default=[],
            help="in all arms together (default: a quarter, half, all and twice the places)",
        )
        add("--noise-from", metavar="STUDY", help="such as a pilot (default: the model)")
        add(
            "--agent",
            metavar="SPEC",
            default="",
            help="the one to tell intuitive from (default: the plan's first, or random)",
        )
        add(
            "--contrast",
            metavar="NAME",
            default="",
            help="as in results.csv, such as 'payoff: after vs before' (default: the plan's first)",
        )
        add(
            "--size",
            metavar="X",
            type=float,
            help="the true difference, or a time's ratio (default: half a standard deviation)",
        )
        add("--fee", metavar="PERCENT", type=float, help="default: the recruiter's academic rate")
        add("--runs", type=int, default=USUAL_RUNS, help=f"of each size (default: {USUAL_RUNS})")
        add("--seed", type=int, default=0, help="default: 0")
        add("--csv", action="store_true", help="print the numbers as CSV")

    def handle(self, *args: Any, **given: Any) -> None:
        study = find_study(given["study"])
        pilot = find_study(given["noise_from"]) if given["noise_from"] else None
        shared = {name: given[name] for name in ("contrast", "size", "fee", "runs", "seed")}
        request = Request(tuple(given["people"]), given["agent"], **shared)

        from analysis.power.forecasting import Forecaster, read_pilot  # slow to load

        forecaster = Forecaster(study, request, read_pilot(pilot) if pilot else None)
        with self.progress() as progress:
            progress.add_task("Simulating", total=None)
            outlooks = forecaster.outlooks()
        if given["csv"]:
            self._print_numbers(forecaster, outlooks)
        else:
            self._print_in_words(forecaster, outlooks)
        for sentence in forecaster.left_out:
            self.note(f"Not simulated. {sentence}")

    def _print_in_words(self, forecaster: "Forecaster", outlooks: list["Outlook"]) -> None:
        from analysis.power.wording import costs_table, general_notes, section_of

        for outlook in outlooks:
            section = section_of(outlook, forecaster)
            self.print_table(f"Simulated: {section['title']}", _table(section))
            assumed = " ".join(["Assumed:", *section["assumed"]])
            for paragraph in (*section["warnings"], *section["findings"], assumed):
                self.stdout.write(fill(paragraph, 100) + "\n\n")
        if not outlooks:
            self.print_table("Cost", _table(costs_table(forecaster)))
        self.stdout.write(fill(" ".join(general_notes(forecaster)), 100))

    def _print_numbers(self, forecaster: "Forecaster", outlooks: list["Outlook"]) -> None:
        from analysis.power.wording import interval_of, names_of

        rows = []
        for outlook in outlooks:
            for prospect in outlook.prospects:
                row = asdict(prospect)
                row["value"], row["low"], row["high"] = interval_of(outlook.aim, prospect)
                row["games"] = outlook.games
                row |= _costs(forecaster, prospect.people)
                known = {
                    name: round(value, 4) for name, value in row.items() if math.isfinite(value)
                }
                rows.append(known | {"simulated": names_of(outlook.aim).key})
        if not outlooks:
            rows = [_costs(forecaster, people) for people in forecaster.sizes]
        self.print_rows(rows, _COLUMNS)


def _costs(forecaster: "Forecaster", people: int) -> dict[str, Any]:
    least = round(forecaster.cost.least(people), 4)
    most = round(forecaster.cost.most(people), 4)
    return {"people": people, "least_cost": least, "most_cost": most}


def _table(content: dict[str, Any]) -> Table:
    table = Table(*content["columns"], box=None, pad_edge=False)
    for row in content["rows"]:
        table.add_row(*row)
    return table
