import math
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.report import making
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.errors import InputError
from modeling.statistics.plan import DISTANCES


class Command(FirstplayCommand):
    help = "Run every analysis that the studies allow, and write a report with its figures."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", metavar="STUDY", nargs="+", help="a study's short name")
        parser.add_argument(
            "--agent",
            metavar="SPEC",
            action="append",
            default=[],
            help="one to compare with intuitive and random; may be repeated "
            "(default: the plan's, or else expert and the paper's variants)",
        )
        parser.add_argument(
            "--rater",
            metavar="NAME",
            action="append",
            default=[],
            help="an outside model to set beside the agents; may be repeated (default: the plan's)",
        )
        parser.add_argument("--seed", type=int, help="default: the plan's, or else 0")
        parser.add_argument(
            "--out", metavar="DIR", type=Path, required=True, help="made if missing"
        )
        parser.add_argument(
            "--simulated", action="store_true", help="simulated participants instead of people"
        )
        parser.add_argument(
            "--outliers",
            choices=DISTANCES,
            help="their distance (default: the plan's, or else sliders)",
        )

    def handle(self, *args: Any, slugs: list[str], out: Path, **given: Any) -> None:
        studies = [find_study(slug) for slug in dict.fromkeys(slugs)]
        folder = out.expanduser()
        options = making.as_planned(
            studies,
            given["agent"],
            given["seed"],
            simulated=given["simulated"],
            outliers=given["outliers"],
            raters=given["rater"] or making.planned_raters(studies),
        )
        options.find_raters()  # a mistyped name is refused before the work
        try:  # before the work, not after it
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
        for agent in options.rivals:
            minutes = making.rough_minutes(studies, agent)
            if minutes > 0.5 or agent.kind == "mcts":
                estimate = f"{math.ceil(minutes)} min of one core"
                self.note(f"Estimated time for {agent}, if nothing is stored: {estimate}.")
        data = making.read_studies(studies, options)
        self.finish_or_cancel(making.queue_missing(data, options))
        with self.noting_replaced(folder, "*", "figures/*"), self.progress() as progress:
            progress.add_task("Analysing", total=None)
            making.write_files(data, options, folder)
        self.stdout.write(f"Wrote {folder / 'report.html'}, results.csv and figures/.")
