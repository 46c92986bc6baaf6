"""CSV and xlsx files as rows of text below a header, which is found by the names that it knows."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import BinaryIO

from experiments.files.text import MAX_FILE_BYTES, decode, read_bytes, read_text
from experiments.files.workbooks import read_worksheets
from games import InputError
from games.errors import quoted

MAX_UPLOAD_BYTES, MAX_ROWS, MAX_COLUMNS = 5_000_000, 50_000, 200
_HEADER_WITHIN = 20  # rows, which leaves room for a title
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


def _fit(cells: list[str], known: Collection[str]) -> tuple[int, bool]:
    """How well a row does as the header: by its known names, and then by having no figures."""
    others = [cell for cell in cells[:MAX_COLUMNS] if normalised(cell) not in known]
    return len(cells[:MAX_COLUMNS]) - len(others), not re.search(r"\d", "".join(others))


def _from_text(text: str, name: str, known: Collection[str]) -> Sheet:
    top = list(islice(io.StringIO(text, newline=None), _HEADER_WITHIN))
    splits = (
        (at, own, line.split(own, MAX_COLUMNS)) for at, line in enumerate(top) for own in ",;\t|"
    )
    # Of equals, the later line: the earlier one is a title such as "Games".
    ranked = [((*_fit(cells, known), at, len(cells)), own) for at, own, cells in splits]
    _, delimiter = max((one for one in ranked if one[0][0]), key=itemgetter(0), default=(None, ","))
    return _sheet(name, _records(text, delimiter, name), known)


def _records(text: str, delimiter: str, name: str) -> Iterator[list[str]]:
    """A stray quotation mark is harmless within a line. One that swallows further lines is not."""
    csv.field_size_limit(MAX_FILE_BYTES)
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines = [*io.StringIO(text, newline=None), "\n"]
    reader, start = read(lines), 0
    for cells in reader:
        try:
            if reader.line_num > start + 1:
                next(read(lines[start : reader.line_num], strict=True))
        except csv.Error as error:
            raise _damaged(name, start + 1, error) from None
        yield cells
        start = reader.line_num


def _from_workbook(data: bytes, name: str, known: Collection[str]) -> Sheet:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            found = [
                (own, _sheet(name, own.rows, known, padded=True))
                for own in read_worksheets(data, name, columns=MAX_COLUMNS + 1)
            ]
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever the damage happens to raise
        raise InputError(f"{name} is not a whole xlsx file. Save it as xlsx or CSV.") from None
    found = [one for one in found if one[1].rows]
    if len(found := [one for one in found if one[1].header] or found) > 1:
        titles = ", ".join(quoted(own.title) for own, _ in found)
        raise InputError(f"{name} has several sheets that could be meant: {titles}. Keep one.")
    for own, sheet in found:
        if bad := [number for number, _ in sheet.rows if number in own.unreadable]:
            raise sheet.refusal(bad[0], own.unreadable[bad[0]])
        return sheet
    return Sheet(name, [], [])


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
    best = max(range(len(fits)), key=lambda at: (fits[at], at))
    header = rows[best][1]
    # Files that were joined repeat their header, perhaps in another letter case.
    alike = [[cell.lower() for cell in cells] for _, cells in rows[: best + 1]]
    at = alike.index(alike[-1])
    width = len(header) if padded else 0  # only in a text file is a short row a sign of damage
    below = [(number, cells + [""] * (width - len(cells))) for number, cells in rows[at + 1 :]]
    return Sheet(
        name,
        header,
        [row for row in below if [cell.lower() for cell in row[1]][: len(header)] != alike[-1]],
    )
