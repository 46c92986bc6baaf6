"""The columns win, draw and fun: on which scale they are, and what `win` is the chance of."""

from collections.abc import Mapping
from typing import NamedTuple

from django import forms

from experiments.outside.importer import open_question
from groundwork.errors import InputError, quoted
from groundwork.uploads.tables import Cells, Table, number

SLIDER_NAMES = {"win": "p_win win_probability", "draw": "p_draw draw_probability", "fun": "funness"}
UNIT = "0-1"
PERCENT = "0-100"
IF_NO_DRAW = "if-no-draw"
OVERALL = "overall"
_LONGEST_SHORT_SCALE = 10  # as in a rating from 1 to 7
# Where win leaves out draws, answers whose sum is over 100 are common. So many without one are not.
_TELLING_ANSWERS = 30
_ROUNDING = 1.0  # by which two rounded chances may exceed 100


class SliderOptions(forms.Form):
    scale = forms.ChoiceField(
        label="Scale of the answers",
        required=False,
        choices=[("", "Tell from the file"), (PERCENT, "0 to 100"), (UNIT, "0 to 1")],
    )
    win_is = forms.ChoiceField(
        label="What win is the chance of",
        required=False,
        choices=[
            ("", "Not stated"),
            (IF_NO_DRAW, "Player 1 wins, if it is no draw"),
            (OVERALL, "Player 1 wins, of all matches"),
        ],
        help_text="If this is not stated, win leaves out draws, as Firstplay's slider does.",
    )


class Answer(NamedTuple):
    win: float | None
    draw: float | None
    fun: float | None


class _Value(NamedTuple):
    size: float
    row: int
    column: str


class SliderReader:
    """`read` each row, then `settle` what the file means, and then take each answer `converted`."""

    def __init__(self, table: Table, options: Mapping[str, str]) -> None:
        self._table = table
        self._scale = options.get("scale", "")
        self._win_is = options.get("win_is", "")
        self._largest: dict[str, _Value] = {}  # by column
        self._fraction: _Value | None = None  # the first between 0 and 1
        self._in_percent: set[str] = set()  # the columns that have a percent sign
        self._largest_sum = _Value(0, 0, "win and draw")
        self._outcomes = 0

    def read(self, row: int, cells: Cells) -> Answer:
        """As it is written."""
        answer = Answer(*(self._value(row, cells, column) for column in Answer._fields))
        if answer.win is None and answer.draw is None:
            return answer
        if answer.win is None or answer.draw is None:
            raise InputError("it has only one of win and draw. Give both or neither.")
        self._outcomes += 1
        if answer.win + answer.draw > self._largest_sum.size:
            self._largest_sum = self._largest_sum._replace(size=answer.win + answer.draw, row=row)
        return answer

    def _value(self, row: int, cells: Cells, column: str) -> float | None:
        if column not in cells:
            return None
        text = cells[column]
        size = number({column: text.removesuffix("%").strip() or text}, column)
        most = 1 if self._scale == UNIT else 100
        if not 0 <= size <= most:
            raise InputError(f"{column} is {quoted(text)}, which is not from 0 to {most}.")
        if text.endswith("%"):
            if self._scale == UNIT:
                raise InputError(f"{column} is {quoted(text)}, but the scale is given as 0 to 1.")
            self._in_percent.add(column)
        elif 0 < size < 1 and not self._fraction:
            self._fraction = _Value(size, row, column)
        if column not in self._largest or size > self._largest[column].size:
            self._largest[column] = _Value(size, row, column)
        return size

    def settle(self) -> list[str]:
        """Say how the answers are understood, or refuse a file that leaves it open."""
        if not self._largest:
            return []
        self._scale = self._scale or self._evident_scale()
        notes = [f"Answers are read on a scale from {self._scale.replace('-', ' to ')}."]
        if self._outcomes:
            notes.append(self._meaning_of_win())
        return notes

    def _evident_scale(self) -> str:
        largest = max(self._largest.values())
        fraction = self._fraction
        if fraction and largest.size <= 1:
            return UNIT
        if fraction:
            doubt = (
                f"row {fraction.row} has {fraction.column} {fraction.size:g}, but row "
                f"{largest.row} has {largest.column} {largest.size:g}. Is one of them wrong?"
            )
            raise open_question(self._table, doubt, SliderOptions, "scale")
        # Draws may all be unlikely, so they are judged together with the wins.
        for columns in ({"win", "draw"}, {"fun"}):
            values = [value for value in self._largest.values() if value.column in columns]
            if not values or columns & self._in_percent:
                continue
            top = max(values)
            if top.size <= _LONGEST_SHORT_SCALE:
                doubt = (
                    f"{top.column} is never over {top.size:g}, so its scale is unclear. "
                    "Convert a scale such as 1 to 7 before you import it."
                )
                raise open_question(self._table, doubt, SliderOptions, "scale")
        return PERCENT

    def _meaning_of_win(self) -> str:
        largest = self._largest_sum
        exceeds_certainty = largest.size * self._factor > 100 + _ROUNDING
        if self._win_is == OVERALL:
            if exceeds_certainty:
                cause = f"win and draw add up to {largest.size:g}, which is more than certainty."
                raise self._table.refusal(largest.row, cause)
            return (
                "win is read as the chance that player 1 wins, of all matches. It is converted to "
                "the chance if the match is no draw, which is 50 where a draw is certain."
            )
        if not self._win_is and not exceeds_certainty and self._outcomes >= _TELLING_ANSWERS:
            doubt = (
                "win and draw never add up to more than certainty, so win may be the chance among "
                "all matches. Firstplay's win is the chance if the match is no draw."
            )
            raise open_question(self._table, doubt, SliderOptions, "win_is")
        return "win is read as the chance that player 1 wins if the match is no draw."

    @property
    def _factor(self) -> int:
        return 100 if self._scale == UNIT else 1

    def converted(self, answer: Answer) -> Answer:
        """From 0 to 100, with `win` as the chance if the match is no draw."""
        win, draw, fun = (None if size is None else size * self._factor for size in answer)
        if self._win_is == OVERALL and win is not None and draw is not None:
            win = min(100, 100 * win / (100 - draw)) if draw < 100 else 50
        return Answer(win, draw, fun)
