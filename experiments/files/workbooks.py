"""The sheets of an xlsx file as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from experiments.files.text import MAX_FILE_BYTES
from games import InputError

_MOST_SHEETS = 20
# openpyxl's quick reader shows both of these as empty cells.
_MERGED = rb'<mergeCell ref="[A-Z]+(\d{1,7}):[A-Z]+(?!\1")\d'
_UNCOMPUTED = rb'<c r="[A-Z]+(\d{1,7})"(?![^<>]*"str")[^<>]*>'
_UNCOMPUTED += rb"<f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>"
_UNREADABLE = {
    _MERGED: "cells are merged downwards. Unmerge them, and fill in each row.",
    _UNCOMPUTED: "a formula has no stored value. Open the file and save it again.",
}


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
    for own in (own for own in sheets if own.sheet_state == "visible"):
        own.reset_dimensions()  # some programs write wrong ones
        source = parts.read(own._worksheet_path)  # type: ignore[attr-defined]
        unreadable = {
            int(row): cause
            for pattern, cause in _UNREADABLE.items()
            for row in re.findall(pattern, source)
        }
        yield Worksheet(
            own.title, (list(map(_as_text, row[:columns])) for row in own.values), unreadable
        )


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
