"""Rows as CSV, and as the sheets of a workbook. In both, text stays text."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import count, islice
from types import NoneType, SimpleNamespace
from typing import IO, Any

from experiments.blocks.runs import Runs
from experiments.blocks.tables import CHUNK
from groundwork.formulas import guarded

_WRITTEN_AS_THEY_ARE = {int, float, NoneType}
_ROWS_A_SHEET = 1_048_576  # Excel's limit
_LINE_END = "\r\n"
_REMEMBERED = 16_000  # pieces of lines

Rows = Iterable[Sequence[Any]]


def write_csv(file: IO[str], header: Sequence[str], rows: Rows) -> int:
    writer = csv.writer(file)
    written = 0
    writer.writerow(header)
    remaining = iter(rows)
    while batch := list(islice(remaining, CHUNK)):
        columns = map(_column, zip(*batch, strict=True))
        writer.writerows(zip(*columns, strict=True))
        written += len(batch)
    return written


def _column(values: tuple[Any, ...]) -> Iterable[Any]:
    """`_cell` of each. Most columns need nothing done, or repeat a few values."""
    types = set(map(type, values))
    if types <= _WRITTEN_AS_THEY_ARE:
        return values
    if types - {NoneType} in ({str}, {bool}, {datetime}):
        cells = {value: _cell(value) for value in set(values)}
        return map(cells.get, values)
    return map(_cell, values)


def write_runs(file: IO[str], header: Sequence[str], rows: Runs) -> int:
    """The same text as `write_csv` gives."""
    writer = csv.writer(SimpleNamespace(write=str))  # so that `writerow` returns its line

    def text_of(*values: Any) -> str:
        return str(writer.writerow(map(_cell, values))).removesuffix(_LINE_END)

    own_text_of = lru_cache(_REMEMBERED, typed=True)(text_of)
    start = header.index(rows.own[0])
    before = header[:start]
    after = header[start + len(rows.own) :]
    assert list(header) == [*before, *rows.own, *after]
    written = 0
    file.write(text_of(*header) + _LINE_END)
    for shared, run in rows.runs:
        # The empty cells give the commas that join the pieces.
        left = text_of(*map(shared.__getitem__, before), None)
        right = text_of(None, *map(shared.__getitem__, after)) + _LINE_END
        file.write("".join([left + own_text_of(*cells) + right for cells in run]))
        written += len(run)
    return written


def _cell(value: Any) -> Any:
    if type(value) in _WRITTEN_AS_THEY_ARE:
        return value
    if isinstance(value, str):
        return guarded(value)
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
