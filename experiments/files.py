"""The one place where files from users are read, however they were saved."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO

from games import InputError

MAX_FILE_BYTES = 50_000_000
_HEADER_WITHIN = 20  # lines, which leaves room for a title


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file, str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def decode(file: BinaryIO, name: str) -> str:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(f"{name} is not a text file, or is cut off. Save it as UTF-8.")
    return text


def read_csv(path: Path, columns: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The line number and the named columns of each row below the header."""
    lines = io.StringIO(read_text(path), newline=None).readlines()
    start, delimiter = _find_header(path, lines, columns)
    csv.field_size_limit(MAX_FILE_BYTES)
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header = [_normalised(name) for name in next(reader)]
        places = {column: header.index(column) for column in columns}
        for cells in reader:
            if not any(cell.strip() for cell in cells):
                continue
            if len(cells) <= max(places.values()):
                raise csv.Error(f"it has {len(cells)} of {len(header)} columns")
            yield start + reader.line_num, {name: cells[at].strip() for name, at in places.items()}
    except csv.Error as error:
        line = start + reader.line_num
        raise InputError(f"{path}, line {line}: the row is cut off or damaged ({error}).") from None


def _normalised(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def _find_header(path: Path, lines: list[str], columns: Collection[str]) -> tuple[int, str]:
    missing = set(columns)
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            names = {_normalised(name.strip().strip('"')) for name in line.split(delimiter)}
            missing = min(missing, set(columns) - names, key=len)
            if not missing:
                return number, delimiter
    raise InputError(f"{path}: the header lacks {', '.join(sorted(missing))}.")
