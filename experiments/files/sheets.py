"""CSV and xlsx files as rows of text below a header, which is found by the names that it knows."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from experiments.files.text import MAX_FILE_BYTES, decode, read_bytes, read_text
from games import InputError
from games.errors import quoted

MAX_UPLOAD_BYTES, MAX_ROWS, MAX_COLUMNS = 5_000_000, 50_000, 200
_HEADER_WITHIN = 20  # rows, which leaves room for a title
_MOST_SHEETS = 20
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]  # as written; empty if no row has a name that is known
    rows: list[tuple[int, list[str]]]  # with their numbers; none is blank

    def places(self, known: Mapping[str, str]) -> dict[str, int]:
        """Where each column is, given the column that each normalised name stands for."""
        found: dict[str, int] = {}
        for at, name in enumerate(self.header):
            if (column := known.get(normalised(name))) and found.setdefault(column, at) != at:
                both = f"{quoted(self.header[found[column]])} and {quoted(name)}"
                raise InputError(f"{self.name}, header row: {both} mean the same. Keep one.")
        return found

    def refusal(self, number: int, cause: object) -> InputError:
        return InputError(f"{self.name}, row {number}: {cause}")

    def require_width(self, number: int, cells: list[str]) -> None:
        if any(cells[len(self.header) :]):
            cause = "it has more cells than the header. Put text with a comma in quotation marks."
            raise self.refusal(number, cause)


def normalised(name: str) -> str:
    """Lower case, without accents, and with one underscore between words."""
    plain = unicodedata.normalize("NFKD", name[:200].casefold())
    return "_".join(re.findall(r"\w+", re.sub(r"[\u0300-\u036f]", "", plain).replace("_", " ")))


def read_upload(file: BinaryIO, name: str, known: Collection[str]) -> Sheet:
    data = read_bytes(file, name, MAX_UPLOAD_BYTES)
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{name} is an old or a locked Excel file. Save it as plain xlsx or CSV.")
    if data.startswith(_ZIP):
        return _from_workbook(data, name, known)
    return _from_text(decode(data, name), name, known)


def read_csv(path: Path, columns: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The number and the named columns of each row. None of them may be missing."""
    sheet = _from_text(read_text(path), str(path), columns)
    places = sheet.places({column: column for column in columns})
    if missing := sorted(set(columns) - set(places)):
        raise InputError(f"{path}: the header lacks {', '.join(missing)}.")
    for number, cells in sheet.rows:
        if len(cells) <= max(places.values()):
            raise _damaged(path, number, f"it has {len(cells)} of {len(sheet.header)} columns")
        yield number, {column: cells[at] for column, at in places.items()}


def _damaged(name: object, line: int, how: object) -> InputError:
    return InputError(f"{name}, line {line}: the row is cut off or damaged ({how}).")


def _fit(cells: list[str], known: Collection[str]) -> tuple[int, int]:
    """How well a row does as the header: by its known names, and then by its width."""
    count = sum(normalised(cell) in known for cell in cells[:MAX_COLUMNS])
    return count, len(cells) if count else 0


def _from_text(text: str, name: str, known: Collection[str]) -> Sheet:
    top = list(islice(io.StringIO(text, newline=None), _HEADER_WITHIN))
    _, delimiter = max(
        ((_fit(line.split(own, MAX_COLUMNS), known), own) for own in ",;\t|" for line in top),
        key=lambda found: found[0],
        default=(None, ","),
    )
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        _tidied(lines, delimiter), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        return _sheet(name, reader, known)
    except csv.Error as error:
        raise _damaged(name, reader.line_num, error) from None


def _tidied(lines: Iterable[str], delimiter: str) -> Iterator[str]:
    """Without spaces after a closing quotation mark, which the strict reader would refuse."""
    padding = re.compile(rf'(?<=[^"]") +(?=[{delimiter}\n]|\Z)')
    return (padding.sub("", line) for line in lines)


def _from_workbook(data: bytes, name: str, known: Collection[str]) -> Sheet:
    try:
        sheets = {title: sheet for title, sheet in _worksheets(data, name, known) if sheet.rows}
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever the damage happens to raise
        raise InputError(f"{name} is not a whole xlsx file. Save it as xlsx or CSV.") from None
    sheets = {title: sheet for title, sheet in sheets.items() if sheet.header} or sheets
    if len(sheets) > 1:
        titles = ", ".join(map(quoted, sheets))
        raise InputError(f"{name} has several sheets that could be meant: {titles}. Keep one.")
    return next(iter(sheets.values()), Sheet(name, [], []))


def _worksheets(data: bytes, name: str, known: Collection[str]) -> list[tuple[str, Sheet]]:
    import openpyxl

    if (
        sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        > MAX_FILE_BYTES
    ):
        raise InputError(f"{name} unpacks to over {MAX_FILE_BYTES // 1_000_000} MB.")
    found = []
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for own in book.worksheets[:_MOST_SHEETS]:
            if own.sheet_state == "visible":
                own.reset_dimensions()  # some programs write wrong ones
                rows = (list(map(_as_text, row[: MAX_COLUMNS + 1])) for row in own.values)
                found.append((own.title, _sheet(name, rows, known, padded=True)))
    return found


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _sheet(
    name: str, records: Iterable[list[str]], known: Collection[str], *, padded: bool = False
) -> Sheet:
    rows = []
    for number, cells in enumerate(records, 1):
        if number > MAX_ROWS or any(cells[MAX_COLUMNS:]):
            limit = f"{MAX_ROWS:,} rows, blank ones included, and {MAX_COLUMNS} columns"
            raise InputError(f"{name}, row {number}: a file has at most {limit}.")
        if any(cell.strip() for cell in cells):
            rows.append(
                (number, [cell.replace("\xa0", " ").strip() for cell in cells[:MAX_COLUMNS]])
            )
    fits = [_fit(cells, known) for _, cells in rows[:_HEADER_WITHIN]]
    if not any(count for count, _ in fits):
        return Sheet(name, [], rows)
    at = fits.index(max(fits))
    header = rows[at][1]
    width = len(header) if padded else 0  # only in a text file is a short row a sign of damage
    below = [(number, cells + [""] * (width - len(cells))) for number, cells in rows[at + 1 :]]
    return Sheet(name, header, [row for row in below if row[1] != header])
