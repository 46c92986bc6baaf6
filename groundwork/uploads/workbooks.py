"""The sheets of an xlsx file as rows of text, of which no more are parsed than are asked for."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from groundwork.errors import InputError
from groundwork.uploads.text import MAX_FILE_BYTES

_MOST_SHEETS = 20
_MERGED = "cells are merged downwards. Unmerge them, and fill in each row."
_UNCOMPUTED = "a formula has no stored value. Open the file and save it again."


class Worksheet(NamedTuple):
    title: str
    rows: Iterator[list[str]]
    unreadable: dict[int, str]  # the cause, by row. It is complete up to the last row that was read


def read_worksheets(data: bytes, name: str, *, columns: int) -> list[Worksheet]:
    """The visible ones, up to that many columns."""
    from groundwork.uploads import lazy_xlsx  # openpyxl is slow to import

    with _refusing_damage(name):
        parts = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in parts.infolist()) > MAX_FILE_BYTES:
            raise InputError(f"{name} unpacks to over {MAX_FILE_BYTES // 1_000_000} MB.")
        workbook = lazy_xlsx.Workbook(data)
        if len(workbook.sheets) > _MOST_SHEETS:
            raise InputError(f"{name} has over {_MOST_SHEETS} sheets. Keep the one that is meant.")
        worksheets = []
        for sheet in workbook.sheets:
            if sheet.is_visible:
                xml = parts.read(sheet.path)
                unreadable = dict.fromkeys(lazy_xlsx.rows_merged_downwards(xml), _MERGED)
                rows = _text_rows(workbook.rows_in(xml), unreadable, columns)
                worksheets.append(Worksheet(sheet.title, _unless_damaged(rows, name), unreadable))
        return worksheets


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            yield
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever the damage happens to raise
        raise InputError(f"{name} is not a whole xlsx file. Save it as xlsx or CSV.") from None


def _unless_damaged(rows: Iterator[list[str]], name: str) -> Iterator[list[str]]:
    while True:
        with _refusing_damage(name):
            row = next(rows, None)
        if row is None:
            return
        yield row


def _text_rows(
    parsed: Iterable[tuple[int, list[Any]]], unreadable: dict[int, str], columns: int
) -> Iterator[list[str]]:
    """A file leaves out its empty rows and cells."""
    given = 0
    for number, cells in parsed:
        if number <= given:
            raise ValueError("The rows are out of order.")
        yield from ([] for _ in range(given + 1, number))
        given = number
        if any(cell["is_uncomputed"] for cell in cells):
            unreadable.setdefault(number, _UNCOMPUTED)
        values = {cell["column"]: cell["value"] for cell in cells}
        width = min(max(values, default=0), columns)
        yield [_as_text(values.get(column)) for column in range(1, width + 1)]


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
