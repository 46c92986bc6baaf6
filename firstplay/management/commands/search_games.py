from argparse import ArgumentParser
from typing import Any

from rich.table import Column, Table

from analysis.models import Search
from analysis.models.searches import FINAL_FACTOR
from analysis.search.form import SearchForm
from analysis.search.running import COLUMNS, queue_search, results_of, save_top
from experiments.models import Study
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from games.models import GameSet
from groundwork.errors import InputError
from modeling.ranking import CRITERIA
from modeling.rule_space import PAPERS_VARIANTS, VARIANTS

_HELP = {
    "agent": "who plays",
    "rival": "the other agent, for disagreement",
    "rows": "a number or a range",
    "columns": "a number or a range",
    "k": "pieces in a row: a number or a range",
    "at_once": "the most modifiers in one game",
    "games": "if there are more, this many are drawn",
    "n": f"simulations a game; finalists get {FINAL_FACTOR} times as many",
    "top": "games to show and to save",
    "seed": "of the draw and the simulations",
}


class Command(FirstplayCommand):
    help = "Rank many games by simulation, and play the best again with fresh seeds."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("criterion", choices=CRITERIA)
        for name, about in _HELP.items():
            default = Search._meta.get_field(name).get_default()  # type: ignore[union-attr]
            parser.add_argument(
                f"--{name.replace('_', '-')}", default=default, help=f"{about} (default: {default})"
            )
        parser.add_argument(
            "--modifiers",
            default=",".join(PAPERS_VARIANTS),
            help=f"none, or some of {', '.join(VARIANTS)}, with commas (default: the paper's, "
            f"which are the first {len(PAPERS_VARIANTS)})",
        )
        parser.add_argument("--study", help="whose ratings predict funness (default: the fullest)")
        parser.add_argument("--save", metavar="NAME", help="save the top games as a set")
        parser.add_argument("--csv", action="store_true", help="print CSV, not a table")

    def handle(self, *args: Any, save: str | None, **options: Any) -> None:
        if save is not None:
            GameSet.require_free(save)  # before the work, not after it
        search = self.start(options | {"title": save or f"Search by {options['criterion']}"})
        for finished in range(3):  # the draw, the first round, the finalists: each queues the next
            self.finish_or_cancel(list(search.jobs.order_by("pk")[finished:]))
        rows = results_of(search)[: search.top]
        if options["csv"]:
            self.print_rows(rows, COLUMNS)
        else:
            self.print_ranking(search, rows)
        if save is not None:
            self.note(f"Saved {len(rows)} games as the set {save_top(search, save)}.")

    def start(self, options: dict[str, Any]) -> Search:
        named = options["modifiers"].lower().replace(",", " ").split()
        form = SearchForm(options | {"modifiers": [name for name in named if name != "none"]})
        form.studies = Study.objects.all()
        if options["study"]:
            form.studies = form.studies.filter(pk=find_study(options["study"]).pk)
        for name, problems in form.errors.items():
            raise InputError(f"{'' if name == '__all__' else f'{name}: '}{problems[0]}")
        search = form.save()
        queue_search(search)
        if search.rough_minutes > 5:
            self.note(f"Estimated time: {search.rough_minutes:,} min of one core.")
        return search  # type: ignore[no-any-return]

    def print_ranking(self, search: Search, rows: list[dict[str, Any]]) -> None:
        titles = ("Score", "95% interval", "First score", "Payoff", "Length")
        table = Table("Game", *(Column(title, justify="right") for title in titles), box=None)
        cells = "{game}|{score:.3f}|{low:.3f} to {high:.3f}|{first_score:.3f}"
        cells += "|{payoff:+.2f}|{mean_length:.1f}"
        for row in rows:
            table.add_row(*cells.format(**row).split("|"))
        source = f", by the ratings of {search.fitted_to}" if search.fitted_to else ""
        self.print_table(
            f"The best of {search.candidates.count():,} games for {search.criterion}{source}", table
        )
