"""How long each move took, from a column `ms` or `seconds`."""

import re

from groundwork.errors import InputError, quoted
from groundwork.uploads.tables import Cells, Table, number

TIME_NAMES = {"ms": "milliseconds time_ms rt_ms response_ms", "seconds": ""}
UNTIMED = 0.0
_MOST_DAYS = 30
_MOST_SECONDS = _MOST_DAYS * 24 * 3600
_LIKE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class TimeReader:
    def __init__(self, table: Table) -> None:
        if "seconds" in table.columns:  # an export has both, and the analyses take this one
            table.ignore("ms")
        self._table = table
        self._column = "seconds" if "seconds" in table.columns else "ms"
        self._largest = 0.0
        self._like_thousands: tuple[int, str] | None = None  # the first such row and text

    def read(self, row: int, cells: Cells) -> float:
        """In seconds. Nobody moves in no time, so 0 is `UNTIMED` too."""
        column = self._column
        if column not in cells:
            return UNTIMED
        written = number(cells, column)
        seconds = written / 1000 if column == "ms" else written
        if not 0 <= seconds <= _MOST_SECONDS:
            raise InputError(
                f"{column} is {quoted(cells[column])}. Give the time that the move took, "
                f"from 0 to {_MOST_DAYS} days."
            )
        self._largest = max(self._largest, written)
        if column == "ms" and _LIKE_THOUSANDS.fullmatch(cells[column]):
            self._like_thousands = self._like_thousands or (row, cells[column])
        return seconds

    def require_plain_numbers(self) -> None:
        """Where no time reaches 1000 ms, 1.234 is unlikely to be a fraction of a millisecond."""
        if self._like_thousands and self._largest < 1000:
            row, text = self._like_thousands
            cause = (
                f"ms is {text}, which could mean {text.replace('.', '')}. Write times without a "
                "separator of thousands or, if they are seconds, name the column seconds."
            )
            raise self._table.refusal(row, cause)
