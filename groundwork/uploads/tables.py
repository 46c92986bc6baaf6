"""A long table of data, read a row at a time by the names of its columns."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO

from django.core.exceptions import ValidationError

from groundwork.errors import InputError, quoted
from groundwork.numbers import FloatField
from groundwork.uploads.sheets import HEADER_WITHIN, read_upload
from groundwork.uploads.text import MAX_FILE_BYTES

MAX_ROWS = 500_000
_EMPTY = {"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"}
_WHOLE = re.compile(r"([+-]?\d{1,9})([.,]0{0,2})?")  # 4.000 may be 4000
_WITH_EXPONENT = re.compile(r"\d(\.\d*)?e\+?0?[0-8]", re.I)  # as numpy writes every number
_NUMBER = FloatField(error_messages={"invalid": "It must be a plain number."})

Cells = dict[str, str]  # by column, without the empty ones


class Table:
    """`names` gives each column's other spellings, with spaces between. It can be read once."""

    def __init__(self, file: BinaryIO, name: str, names: Mapping[str, str]) -> None:
        known = {
            spelling: column
            for column, others in names.items()
            for spelling in (column, *others.split())
        }
        self.name = name
        self._sheet = read_upload(file, name, known, most_bytes=MAX_FILE_BYTES, most_rows=MAX_ROWS)
        self._places = self._sheet.places(known)

    @property
    def columns(self) -> set[str]:
        return set(self._places)

    @property
    def notes(self) -> list[str]:
        used = self._places.values()
        header = enumerate(self._sheet.header)
        unused = [quoted(title) for place, title in header if title and place not in used]
        return [f"These columns are not used: {', '.join(unused)}."] if unused else []

    def ignore(self, *columns: str) -> None:
        for column in columns:
            self._places.pop(column, None)

    def require(self, *columns: str) -> None:
        missing = [column for column in columns if column not in self._places]
        if missing:
            raise self.lacking(", ".join(missing))

    def lacking(self, columns: str) -> InputError:
        if not self._sheet.header:
            where = f"its first {HEADER_WITHIN} rows"
            return InputError(f"{self.name} has no header in {where}. It needs {columns}.")
        found = quoted(", ".join(self._sheet.header), 200)
        return InputError(f"{self.name}, header row: it lacks {columns}. It has {found}.")

    def __iter__(self) -> Iterator[tuple[int, Cells]]:
        """Each row's number in the file, and its cells."""
        sheet = self._sheet
        if not sheet.first_rows:
            raise InputError(f"{self.name} has no rows below its header.")
        short_rows = 0
        for row, cells in sheet.rows:
            sheet.require_width(row, cells)
            is_short = len(cells) < len(sheet.header)
            short_rows += is_short
            yield row, self._by_column(cells)
        if is_short and short_rows == 1 and len(sheet.first_rows) > 1:
            raise self.refusal(row, "it has fewer cells than all the others. Is the file cut off?")

    def _by_column(self, cells: list[str]) -> Cells:
        return {
            column: unicodedata.normalize("NFC", cells[place])
            for column, place in self._places.items()
            if place < len(cells) and cells[place].lower() not in _EMPTY
        }

    def refusal(self, row: int, cause: object) -> InputError:
        return self._sheet.refusal(row, cause)

    @contextmanager
    def blaming(self, row: int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.refusal(row, error) from None


def given(cells: Cells, column: str) -> str:
    if column not in cells:
        raise InputError(f"{column} is empty.")
    return cells[column]


def whole_number(cells: Cells, column: str) -> int:
    text = given(cells, column)
    whole = _WHOLE.fullmatch(text)
    if whole:
        return int(whole[1])
    if _WITH_EXPONENT.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    raise InputError(f"{column} must be a whole number, not {quoted(text)}.")


def number(cells: Cells, column: str) -> float:
    """With a decimal point or a decimal comma."""
    try:
        return float(_NUMBER.clean(given(cells, column)))
    except ValidationError as error:
        raise InputError(f"{column} is {quoted(cells[column])}. {error.messages[0]}") from None
