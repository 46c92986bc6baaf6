"""Rows as CSV, and as the sheets of a workbook. In both, text stays text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import count
from typing import IO, Any

_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_A_SHEET = 1_048_576  # Excel's limit

Rows = Iterable[Sequence[Any]]


def write_csv(file: IO[str], header: Sequence[str], rows: Rows) -> int:
    writer = csv.writer(file)
    written = 0
    writer.writerow(header)
    for row in rows:
        writer.writerow(map(_cell, row))
        written += 1
    return written


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"  # or a spreadsheet would run it
    if isinstance(value, bool):
        return str(value).upper()  # as Excel, R and pandas all read it
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value


def open_workbook(path: object) -> Any:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
    return Workbook(path, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"})


def copying_to(workbook: Any, name: str, header: Sequence[str], rows: Rows) -> Iterator[Any]:
    """Hand the rows on, writing each to a sheet on the way. A full sheet continues on another."""
    titles = (name if number == 1 else f"{name} {number}" for number in count(1))
    sheet = _add_sheet(workbook, next(titles), header)
    line = 1
    for row in rows:
        if line == _ROWS_A_SHEET:
            sheet = _add_sheet(workbook, next(titles), header)
            line = 1
        _write_row(sheet, line, row)
        line += 1
        yield row


def _write_row(sheet: Any, line: int, row: Sequence[Any]) -> None:
    for column, value in enumerate(row):
        if value in (None, ""):
            continue
        if isinstance(value, str):  # `write` would take some texts for formulas or links
            sheet.write_string(line, column, value)
        else:
            sheet.write(line, column, value)


def _add_sheet(workbook: Any, title: str, header: Sequence[str]) -> Any:
    sheet = workbook.add_worksheet(title)
    sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
    sheet.set_column(0, len(header) - 1, 19)
    sheet.freeze_panes(1, 0)
    return sheet
