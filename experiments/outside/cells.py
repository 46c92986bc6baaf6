"""Where a piece was put, in a file that may count cells, rows and columns from 0 or from 1."""

from collections import Counter

from django import forms

from games import Rules
from groundwork.errors import InputError
from groundwork.uploads.tables import Cells, Table, whole_number

CELL_NAMES = {"cell": "square", "row": "", "column": "col"}
_ORIGINS = (0, 1)
_MISFIT = -1


class CellOptions(forms.Form):
    count_from = forms.ChoiceField(
        label="Cells, rows and columns count from",
        required=False,
        choices=[("", "Tell from the file"), ("0", "0"), ("1", "1")],
    )


class CellReader:
    """`read` each row in both ways, and then see which `origins` fit the whole file."""

    def __init__(self, table: Table, options: dict[str, str]) -> None:
        # Under gravity, a piece's column is enough.
        self.by_column = table.columns & CELL_NAMES.keys() == {"column"}
        if not self.by_column and not {"row", "column"} <= table.columns:
            if "cell" not in table.columns:
                raise table.lacking("cell, or row and column")
            table.ignore("row", "column")
        self._table = table
        self._columns = [column for column in CELL_NAMES if column in table.columns]
        self._allowed = [int(options["count_from"])] if options.get("count_from") else [*_ORIGINS]
        self._misfits = Counter[int]()  # by origin
        self._first_misfit: dict[int, tuple[int, str]] = {}  # by origin: its row and the cause

    def read(self, row: int, cells: Cells, rules: Rules) -> list[int]:
        """Firstplay's number of the cell, for each origin; `by_column`, that of the column."""
        if self.by_column and (rules.blocked or not rules.gravity):
            raise InputError(
                "a column alone is a move only under gravity, with no blocked cell. "
                "Give cell, or row and column."
            )
        written = {column: whole_number(cells, column) for column in self._columns}
        readings = [_cell(written, origin, rules) for origin in _ORIGINS]
        misfitting = [origin for origin in self._allowed if readings[origin] == _MISFIT]
        if misfitting == self._allowed:
            raise InputError(_fault(written, self._allowed, rules))
        for origin in misfitting:
            self._misfits[origin] += 1
            if origin not in self._first_misfit:
                self._first_misfit[origin] = row, _fault(written, [origin], rules)
        return readings

    def origins(self) -> list[int]:
        fitting = [origin for origin in self._allowed if not self._misfits[origin]]
        if fitting:
            return fitting
        # The origin that fits more rows is probably meant. On a tie, the later row is blamed.
        meant = min(_ORIGINS, key=lambda at: (self._misfits[at], -self._first_misfit[at][0]))
        row, fault = self._first_misfit[meant]
        evidence = self._first_misfit[1 - meant][0]
        cause = f"{fault} Row {evidence} shows that the file counts from {meant}."
        raise self._table.refusal(row, cause)

    def note(self, origin: int) -> str:
        if "row" in self._columns:
            reading = f"Rows and columns count from {origin}, from the top left"
        elif self.by_column:
            reading = f"Columns count from {origin}, from the left"
        else:
            reading = f"Cells count from {origin}, row by row from the top left"
        if 1 - origin not in self._first_misfit:
            return f"{reading}."
        row, _ = self._first_misfit[1 - origin]
        return f"{reading}. Counting from {1 - origin} does not fit row {row} of the file."


def _cell(written: dict[str, int], origin: int, rules: Rules) -> int:
    if written.keys() == {"column"}:
        column = written["column"] - origin
        return column if 0 <= column < rules.cols else _MISFIT
    if "row" not in written:
        cell = written["cell"] - origin
        return cell if 0 <= cell < rules.cells else _MISFIT
    if not _is_on_the_board(written, origin, rules):
        return _MISFIT
    cell = (written["row"] - origin) * rules.cols + written["column"] - origin
    return _MISFIT if "cell" in written and written["cell"] - origin != cell else cell


def _is_on_the_board(written: dict[str, int], origin: int, rules: Rules) -> bool:
    row = written["row"] - origin
    column = written["column"] - origin
    return 0 <= row < rules.rows and 0 <= column < rules.cols


def _fault(written: dict[str, int], origins: list[int], rules: Rules) -> str:
    board = f"{rules.rows}x{rules.cols} board"
    counting = "counted from " + " or from ".join(map(str, origins))
    if "row" not in written:
        ((name, number),) = written.items()
        return f"{name} {number} is off the {board}, {counting}."
    place = f"row {written['row']}, column {written['column']}"
    if any(_is_on_the_board(written, origin, rules) for origin in origins):
        return f"cell {written['cell']} is not {place} of the {board}, {counting}."
    return f"{place} is off the {board}, {counting}."
