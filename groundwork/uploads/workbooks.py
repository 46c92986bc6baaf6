"""The sheets of an xlsx file as rows of text."""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import iterparse  # type: ignore[import-untyped]

from groundwork.errors import InputError
from groundwork.uploads.text import MAX_FILE_BYTES

_MOST_SHEETS = 20
_MERGED = "cells are merged downwards. Unmerge them, and fill in each row."
_UNCOMPUTED = "a formula has no stored value. Open the file and save it again."


class Worksheet(NamedTuple):
    title: str
    rows: Iterator[list[str]]
    unreadable: dict[int, str]  # the cause, by row


def read_worksheets(data: bytes, name: str, *, columns: int) -> Iterator[Worksheet]:
    """The visible ones, up to that many columns."""
    import openpyxl

    parts = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in parts.infolist()) > MAX_FILE_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_FILE_BYTES // 1_000_000} MB.")
    sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    if len(sheets) > _MOST_SHEETS:
        raise InputError(f"{name} has over {_MOST_SHEETS} sheets. Keep the one that is meant.")
    for sheet in sheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs write wrong ones
        with parts.open(sheet._worksheet_path) as source:  # type: ignore[attr-defined]
            unreadable = dict(_unreadable_rows(source))
        rows = (list(map(_as_text, row[:columns])) for row in sheet.values)
        yield Worksheet(sheet.title, rows, unreadable)


def _unreadable_rows(source: IO[bytes]) -> Iterator[tuple[int, str]]:
    """openpyxl's streaming reader shows merged cells and uncomputed formulas as empty cells."""
    from openpyxl.worksheet.cell_range import CellRange

    number = 0
    for _, element in iterparse(source):
        if element.tag.endswith("}mergeCell"):
            merged = CellRange(element.get("ref"))
            if merged.max_row > merged.min_row:
                yield merged.min_row, _MERGED
        elif element.tag.endswith("}row"):
            number = int(element.get("r", number + 1))
            if any(map(_is_uncomputed, element)):
                yield number, _UNCOMPUTED
            element.clear()


def _is_uncomputed(cell: Element) -> bool:
    """A formula of the type "str" may have empty text as its value."""
    is_formula = cell.find("{*}f") is not None
    return is_formula and not cell.findtext("{*}v") and cell.get("t") != "str"


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
