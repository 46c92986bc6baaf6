"""A file of predictions, with a row for each sample. Each model in it becomes a rater."""

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, BinaryIO

from django.urls import reverse

from analysis.models import StoredRater
from analysis.raters.stored import Sample, payoff_of, require_free, store_raters
from experiments.outside.games import GAME_NAMES, notes_on_games, read_game
from experiments.outside.importer import Importer, Preview, counted
from experiments.outside.sliders import SLIDER_NAMES, Answer, SliderOptions, SliderReader
from games.models import Game
from groundwork.errors import InputError, quoted
from groundwork.portions import portions
from groundwork.uploads.tables import Cells, Table, given, number

MAX_MODELS = 100
_NAMES = {"model": "model_name rater", **GAME_NAMES, **SLIDER_NAMES, "payoff": "expected_payoff"}
_ROUNDING = 0.02  # by which a payoff may differ from that of its rounded win and draw
_NUMBERS_A_ROW = 5


@dataclass
class _Rows:
    """One model's, as they are written. An array takes a fifth of the memory of tuples."""

    games: list[str] = field(default_factory=list)
    numbers: array = field(default_factory=lambda: array("d"))

    def add(self, row: int, game: str, answer: Answer, payoff: float | None) -> None:
        self.games.append(game)
        self.numbers.append(row)
        self.numbers.extend(math.nan if value is None else value for value in (*answer, payoff))

    def __iter__(self) -> Iterator[tuple[int, str, Answer, float | None]]:
        by_row = portions(self.numbers, _NUMBERS_A_ROW)
        for game, (row, *values) in zip(self.games, by_row, strict=True):
            win, draw, fun, payoff = (None if math.isnan(value) else value for value in values)
            yield int(row), game, Answer(win, draw, fun), payoff


class PredictionImporter(Importer):
    title = "Import predictions"
    columns_help = (
        "A row for each sample, with the columns model and game, and with win and draw, or payoff "
        "(from -1 to 1), or fun. Each model becomes a rater of that name."
    )
    options_form = SliderOptions

    def __init__(self, file: BinaryIO, name: str, options: dict[str, str]) -> None:
        self._table = table = Table(file, name, _NAMES)
        table.require("model", "game")
        if table.columns & {"win", "draw"}:
            table.require("win", "draw")
        elif not table.columns & {"payoff", "fun"}:
            raise table.lacking("win and draw, or payoff, or fun")
        self._sliders = SliderReader(table, options)
        self._rows: dict[str, _Rows] = {}  # by model
        self._empty_rows: list[int] = []
        for row, cells in table:
            with table.blaming(row):
                self._read(row, cells)
        if not self._rows:
            raise InputError(f"{name} has no row with a prediction.")
        self._games = dict.fromkeys(game for rows in self._rows.values() for game in rows.games)
        self._notes = [*self._sliders.settle(), *notes_on_games(self._games, name), *table.notes]
        self._summaries = list(map(self._summary_of, self._rows))  # which checks each sample too

    def _read(self, row: int, cells: Cells) -> None:
        model = given(cells, "model")
        game = read_game(cells)
        answer = self._sliders.read(row, cells)
        payoff = number(cells, "payoff") if "payoff" in cells else None
        if payoff is not None and not -1 <= payoff <= 1:
            raise InputError(f"payoff is {quoted(cells['payoff'])}, which is not from -1 to 1.")
        if all(value is None for value in (*answer, payoff)):
            self._empty_rows.append(row)
            return
        if model not in self._rows:
            self._require_new(model)
            self._rows[model] = _Rows()
        self._rows[model].add(row, game, answer, payoff)

    def _require_new(self, model: str) -> None:
        require_free(model)
        for other in self._rows:
            if other.casefold() == model.casefold():
                raise InputError(f"the model {quoted(model)} is spelt {quoted(other)} above.")
        if len(self._rows) == MAX_MODELS:
            raise InputError(f"a file has at most {MAX_MODELS} models.")

    def _samples_of(self, model: str) -> Iterator[Sample]:
        for row, game, answer, written_payoff in self._rows[model]:
            win, draw, fun = self._sliders.converted(answer)
            payoff = written_payoff if win is None or draw is None else payoff_of(win, draw)
            if written_payoff is not None and abs(written_payoff - (payoff or 0)) > _ROUNDING:
                cause = f"payoff is {written_payoff:g}, but win and draw give {payoff:.3g}."
                raise self._table.refusal(row, cause)
            yield Sample(game, win, draw, payoff, fun)

    def _summary_of(self, model: str) -> list[str]:
        payoffs = array("d")
        funs = array("d")
        for sample in self._samples_of(model):
            if sample.payoff is not None:
                payoffs.append(sample.payoff)
            if sample.fun is not None:
                funs.append(sample.fun)
        games = len(set(self._rows[model].games))
        return [model, f"{games:,}", *_count_and_mean(payoffs), *_count_and_mean(funs)]

    def preview(self) -> Preview:
        samples = sum(len(rows.games) for rows in self._rows.values())
        summary = (
            f"{counted(samples, 'sample')} of {counted(len(self._games), 'game')}, "
            f"from {counted(len(self._rows), 'model')}."
        )
        notes = list(self._notes)
        if self._empty_rows:
            notes.append(
                f"Rows with no prediction, which are left out: {len(self._empty_rows):,}. "
                f"The first is row {self._empty_rows[0]}."
            )
        header = ["Model", "Games", "Payoffs", "Mean payoff", "Fun ratings", "Mean fun"]
        return Preview(summary, notes, header, self._summaries)

    def store(self, owner: Any) -> str:
        raters = store_raters(
            {model: self._samples_of(model) for model in self._rows},
            source=StoredRater.Source.IMPORTED,
            about=f"Imported from {self._table.name}.",
            owner=owner,
        )
        Game.all_of(dict.fromkeys(self._games, "custom"))
        if len(raters) == 1:
            return raters[0].get_absolute_url()
        return reverse("admin:analysis_storedrater_changelist")


def _count_and_mean(values: array) -> list[str]:
    return [f"{len(values):,}", f"{fmean(values):.2f}" if values else ""]
