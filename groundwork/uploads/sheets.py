"""CSV and xlsx files as rows of text below a header, which is found by the names that it knows."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, dropwhile, islice, tee
from pathlib import Path
from typing import BinaryIO, NamedTuple

from groundwork.errors import InputError, quoted
from groundwork.uploads.text import MAX_FILE_BYTES, decode, read_bytes, read_text
from groundwork.uploads.workbooks import Worksheet, read_worksheets

MAX_UPLOAD_BYTES = 5_000_000
MAX_ROWS = 50_000
MAX_COLUMNS = 200
HEADER_WITHIN = 20  # rows, which leaves room for a title
_ZIP = b"PK\x03\x04"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]  # as written; empty if no row has a name that is known
    first_rows: list[NumberedRow]  # enough to tell a title from data
    rows: Iterator[NumberedRow]  # all of them, read as they are asked for. None is blank

    def places(self, known: Mapping[str, str]) -> dict[str, int]:
        """Where each column is, given the column that each normalised name stands for."""
        found: dict[str, int] = {}
        for place, name in enumerate(self.header):
            column = known.get(normalised(name))
            if not column:
                continue
            if column in found:
                both = f"{quoted(self.header[found[column]])} and {quoted(name)}"
                raise InputError(f"{self.name}, header row: {both} mean the same. Keep one.")
            found[column] = place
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


def read_upload(
    file: BinaryIO,
    name: str,
    known: Collection[str],
    *,
    most_bytes: int = MAX_UPLOAD_BYTES,
    most_rows: int = MAX_ROWS,
) -> Sheet:
    data = read_bytes(file, name, most_bytes)
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"{name} is an old or a locked Excel file. Save it as plain xlsx or CSV.")
    if data.startswith(_ZIP):
        return _from_workbook(data, name, known, most_rows)
    return _from_text(decode(data, name), name, known, most_rows)


def read_csv(path: Path, columns: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The number and the named columns of each row. None of them may be missing."""
    sheet = _from_text(read_text(path), str(path), columns, MAX_ROWS)
    places = sheet.places({column: column for column in columns})
    missing = sorted(set(columns) - set(places))
    if missing:
        raise InputError(f"{path}: the header lacks {', '.join(missing)}.")
    for number, cells in sheet.rows:
        if len(cells) <= max(places.values()):
            raise _damaged(path, number, f"it has {len(cells)} of {len(sheet.header)} columns")
        yield number, {column: cells[place] for column, place in places.items()}


def _damaged(name: object, line: int, how: object) -> InputError:
    return InputError(f"{name}, line {line}: the row is cut off or damaged ({how}).")


class _Fit(NamedTuple):
    """How well a row does as the header."""

    known_names: int
    has_no_figures: bool


def _fit(cells: list[str], known: Collection[str]) -> _Fit:
    others = [cell for cell in cells[:MAX_COLUMNS] if normalised(cell) not in known]
    return _Fit(len(cells[:MAX_COLUMNS]) - len(others), not re.search(r"\d", "".join(others)))


def _from_text(text: str, name: str, known: Collection[str], most_rows: int) -> Sheet:
    records = _records(_lines(text), _delimiter_of(text, known), name)
    return _sheet(name, _filled_rows(name, records, most_rows), known)


def _lines(text: str) -> Iterator[str]:
    """StringIO would take four bytes for each character."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")


def _delimiter_of(text: str, known: Collection[str]) -> str:
    """The delimiter that splits one of the first lines into the best header."""
    ranks: dict[tuple[_Fit, int, int], str] = {}
    for number, line in enumerate(islice(_lines(text), HEADER_WITHIN)):
        for delimiter in ",;\t|":
            cells = line.split(delimiter, MAX_COLUMNS)
            fit = _fit(cells, known)
            if fit.known_names:
                ranks.setdefault((fit, number, len(cells)), delimiter)
    return ranks[max(ranks)] if ranks else ","


def _records(lines: Iterable[str], delimiter: str, name: str) -> Iterator[list[str]]:
    """A stray quotation mark is harmless within a line. One that swallows further lines is not."""
    csv.field_size_limit(MAX_FILE_BYTES)
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    to_parse, to_check = tee(chain(lines, ["\n"]))
    reader = read(to_parse)
    start = 0
    for cells in reader:
        lines_of_the_row = list(islice(to_check, reader.line_num - start))
        try:
            if len(lines_of_the_row) > 1:
                next(read(lines_of_the_row, strict=True))
        except csv.Error as error:
            raise _damaged(name, start + 1, error) from None
        yield cells
        start = reader.line_num


def _from_workbook(data: bytes, name: str, known: Collection[str], most_rows: int) -> Sheet:
    found = [
        (worksheet, _sheet(name, _filled_rows(name, worksheet.rows, most_rows), known, padded=True))
        for worksheet in read_worksheets(data, name, columns=MAX_COLUMNS + 1)
    ]
    filled = [(worksheet, sheet) for worksheet, sheet in found if sheet.first_rows]
    with_header = [(worksheet, sheet) for worksheet, sheet in filled if sheet.header]
    candidates = with_header or filled
    if not candidates:
        return Sheet(name, [], [], iter([]))
    if len(candidates) > 1:
        titles = ", ".join(quoted(worksheet.title) for worksheet, _ in candidates)
        raise InputError(f"{name} has several sheets that could be meant: {titles}. Keep one.")
    worksheet, sheet = candidates[0]
    return replace(sheet, rows=_readable_rows(sheet, worksheet))


def _readable_rows(sheet: Sheet, worksheet: Worksheet) -> Iterator[NumberedRow]:
    for number, cells in sheet.rows:
        if number in worksheet.unreadable:
            raise sheet.refusal(number, worksheet.unreadable[number])
        yield number, cells


def _sheet(
    name: str, rows: Iterator[NumberedRow], known: Collection[str], *, padded: bool = False
) -> Sheet:
    top = list(islice(rows, HEADER_WITHIN))
    rows = chain(top, rows)
    header = _header_among([cells for _, cells in top], known)
    if header:
        width = len(header) if padded else 0  # only in a text file is a short row a sign of damage
        rows = _below(header, rows, width)
    first_rows = list(islice(rows, HEADER_WITHIN + 1))
    return Sheet(name, header, first_rows, chain(first_rows, rows))


def _below(header: list[str], rows: Iterable[NumberedRow], width: int) -> Iterator[NumberedRow]:
    padded = ((number, cells + [""] * (width - len(cells))) for number, cells in rows)
    lowered = [cell.lower() for cell in header]

    def is_data(row: NumberedRow) -> bool:
        """Files that were joined repeat their header, perhaps in another letter case."""
        return [cell.lower() for cell in row[1][: len(header)]] != lowered

    below_the_title = dropwhile(is_data, padded)
    return filter(is_data, below_the_title)


def _filled_rows(name: str, records: Iterable[list[str]], most_rows: int) -> Iterator[NumberedRow]:
    for number, cells in enumerate(records, 1):
        if number > most_rows or any(cells[MAX_COLUMNS:]):
            limit = f"{most_rows:,} rows, blank ones included, and {MAX_COLUMNS} columns"
            raise InputError(f"{name}, row {number}: a file has at most {limit}.")
        if any(cell.strip() for cell in cells):
            yield number, [cell.replace("\xa0", " ").strip() for cell in cells[:MAX_COLUMNS]]


def _header_among(rows: list[list[str]], known: Collection[str]) -> list[str]:
    """The row that fits best. Of equals the later wins, since the earlier is probably a title."""
    best = max(reversed(rows), key=lambda cells: _fit(cells, known), default=[])
    return best if _fit(best, known).known_names else []
