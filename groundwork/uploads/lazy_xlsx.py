"""openpyxl's parsers, put together to read only what is asked for.

Even in read-only mode, `load_workbook` first parses every shared string, and perhaps every cell.
"""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from openpyxl.reader.excel import ExcelReader
from openpyxl.reader.strings import read_string_table
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS

_STRING = re.compile(rb"(<(?:\w+:)?si)[\s/>]")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^<>]*?ref\s*=\s*["']([^"'<>]*)""")
_STRINGS_AT_ONCE = 16


class SheetPart(NamedTuple):
    title: str
    path: str  # in the zip
    is_visible: bool


class Workbook:
    def __init__(self, data: bytes) -> None:
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(reader.archive, reader.wb)  # it tells a date from a number
        self._book = reader.wb
        strings = reader.package.find(SHARED_STRINGS)
        self._strings = _Strings(reader.archive.read(strings.PartName[1:]) if strings else b"")
        self.sheets = [
            SheetPart(sheet.name, link.target, sheet.state == "visible")
            for sheet, link in reader.parser.find_sheets()
            if link.target in reader.valid_files and "chartsheet" not in link.Type
        ]

    def rows_in(self, xml: bytes) -> Iterator[tuple[int, list[Any]]]:
        """Each row's number, and its cells with their `column`, `value` and `is_uncomputed`."""
        parser = _Parser(
            io.BytesIO(xml),
            self._strings,
            data_only=True,
            epoch=self._book.epoch,
            date_formats=self._book._date_formats,
            timedelta_formats=self._book._timedelta_formats,
        )
        return parser.parse()


def rows_merged_downwards(xml: bytes) -> Iterator[int]:
    """The first row of each such range. A sheet lists its ranges after all of its cells."""
    end_of_cells = max(0, xml.rfind(b"sheetData>"))
    for merge in _MERGE.finditer(xml, end_of_cells):
        _, first_row, _, last_row = range_boundaries(merge[1].decode())
        if first_row and last_row and last_row > first_row:
            yield first_row


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        return {**super().parse_cell(element), "is_uncomputed": _is_uncomputed(element)}


def _is_uncomputed(cell: Element) -> bool:
    """It would read as empty. A formula of the type "str" may have empty text as its value."""
    is_formula = any(child.tag.endswith("}f") for child in cell)
    return is_formula and not cell.findtext("{*}v") and cell.get("t") != "str"


class _Strings:
    """The shared strings, parsed a few at a time. A cell of any row may name the last of them."""

    def __init__(self, xml: bytes) -> None:
        self._xml = xml
        first = _STRING.search(xml)
        # With the file's own prefix spelt out, the search is several times as fast.
        strings = re.finditer(first[1] + rb"[\s/>]", xml) if first else []
        self._starts = [string.start() for string in strings]
        self._end = xml.rfind(b"</")
        self._groups: dict[int, list[str]] = {}

    def __getitem__(self, index: int) -> str:
        group, place = divmod(index, _STRINGS_AT_ONCE)
        if group not in self._groups:
            self._groups[group] = self._parse(group * _STRINGS_AT_ONCE)
        return self._groups[group][place]

    def _parse(self, first: int) -> list[str]:
        """As a table of their own, between the opening and the closing tag of the whole."""
        following = first + _STRINGS_AT_ONCE
        stop = self._starts[following] if following < len(self._starts) else self._end
        opening = self._xml[: self._starts[0]]
        table = opening + self._xml[self._starts[first] : stop] + self._xml[self._end :]
        return read_string_table(io.BytesIO(table))
