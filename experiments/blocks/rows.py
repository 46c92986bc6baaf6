"""A setting that is a list of rows: written in a design file, typed on the form, or uploaded."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from rest_framework import serializers

from experiments.blocks.settings import setting
from groundwork.errors import InputError
from groundwork.uploads.schemas import Names, StructuredField, Value, list_of
from groundwork.uploads.sheets import read_upload

TextRow = dict[str, str]
_MAX_CELL_LENGTH = 5000
_MOST_FAULTS_SHOWN = 10


def rows_setting(
    label: str,
    columns: Sequence[str],
    *,
    clean: Callable[[TextRow], TextRow],
    most: int,
    draw: Callable[[TextRow], str] | None = None,
    hint: str = "",
) -> Any:
    """`clean` returns a row as it is stored, or raises an `InputError`. `draw` returns HTML."""
    return setting((), RowsField(columns, clean, most, draw, label=label, help_text=hint))


class Typed(str):
    """The text of the form's box, with the file that was chosen beside it."""

    sheet: Any = None


class RowsWidget(forms.Textarea):
    needs_multipart_form = True
    field: "RowsField"

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Typed:
        typed = Typed(data.get(name, ""))
        typed.sheet = files.get(f"{name}-sheet")
        return typed

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        context = {
            "box": super().render(name, value, attrs, renderer),
            "name": name,
            "columns": self.field.columns,
            "disabled": (attrs or {}).get("disabled"),
            "pictures": self.field.pictures_of_typed(value or ""),
        }
        return render_to_string("admin/study/rows_field.html", context)


class RowsField(StructuredField):
    """On the form a row is a line, with | between its cells. Every cell is text."""

    def __init__(
        self,
        columns: Sequence[str],
        clean_row: Callable[[TextRow], TextRow],
        most: int,
        draw: Callable[[TextRow], str] | None,
        **options: Any,
    ) -> None:
        widget = RowsWidget({"rows": 8, "spellcheck": "false"})
        super().__init__(required=False, widget=widget, **options)
        self.widget.field = self
        self.columns = list(columns)
        self.clean_row = clean_row
        self.most = most
        self.draw = draw

    def schema(self) -> serializers.Field:
        return list_of(_WrittenRow(self), most=self.most)

    def prepare_value(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        lines = [" | ".join(row[column] for column in self.columns) for row in value or ()]
        return "\n".join(line.rstrip("| ") for line in lines)

    def to_python(self, value: Any) -> list[TextRow]:
        if not isinstance(value, str):  # a disabled field gets its stored value
            return list(value or ())
        sheet = getattr(value, "sheet", None)
        try:
            given = self._lines_in(value) | (self._rows_in(sheet) if sheet else {})
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        if len(given) > self.most:
            raise forms.ValidationError(f"There can be at most {self.most}, not {len(given):,}.")
        rows = []
        faults = []
        for place, cells in given.items():
            try:
                rows.append(self._read(cells))
            except InputError as error:
                faults.append(f"{place}: {error}")
        if len(faults) > _MOST_FAULTS_SHOWN:
            faults[_MOST_FAULTS_SHOWN:] = [f"Further faults: {len(faults) - _MOST_FAULTS_SHOWN}."]
        if faults:
            raise forms.ValidationError(faults)
        return rows

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(list(initial or ()), data)

    def pictures(self, rows: Sequence[TextRow]) -> list[str]:
        return [self.draw(row) for row in rows] if self.draw else []

    def pictures_of_typed(self, text: str) -> list[str]:
        """There are none while a line has a fault."""
        try:
            return self.pictures(self.to_python(str(text)))
        except forms.ValidationError:
            return []

    def _lines_in(self, text: str) -> dict[str, list[str]]:
        lines = enumerate(text.splitlines(), 1)
        return {f"Line {number}": line.split("|") for number, line in lines if line.strip()}

    def _rows_in(self, upload: Any) -> dict[str, list[str]]:
        upload.seek(0)  # a form reads a field more than once
        sheet = read_upload(upload, upload.name, self.columns)
        places = sheet.places({column: column for column in self.columns})
        needed = self.columns[:2]
        if not places.keys() >= set(needed):
            raise InputError(f"{sheet.name} needs a header row with {' and '.join(needed)}.")
        if not sheet.first_rows:
            raise InputError(f"{sheet.name} has no rows below its header.")
        found: dict[str, list[str]] = {}
        for number, cells in sheet.rows:
            if len(found) == self.most:
                raise sheet.refusal(number, f"there can be at most {self.most} rows.")
            sheet.require_width(number, cells)
            if len(cells) <= max(places[column] for column in needed):
                raise sheet.refusal(number, "it has fewer cells than the header.")
            by_place = dict(enumerate(cells))
            wanted = [by_place.get(places.get(column, -1), "") for column in self.columns]
            found[f"{sheet.name}, row {number}"] = wanted
        return found

    def _read(self, cells: Sequence[str]) -> TextRow:
        if any(cell.strip() for cell in cells[len(self.columns) :]):
            raise InputError(f"It has too many parts. Write it as: {' | '.join(self.columns)}")
        return self.checked(dict(zip(self.columns, cells, strict=False)))

    def checked(self, given: Mapping[str, str]) -> TextRow:
        row = {column: " ".join(given.get(column, "").split()) for column in self.columns}
        for column, text in row.items():
            if "|" in text or "\x00" in text:
                raise InputError(f"{column} cannot hold | or a NUL character.")
            if len(text) > _MAX_CELL_LENGTH:
                raise InputError(f"{column} has more than {_MAX_CELL_LENGTH:,} characters.")
        return self.clean_row(row)


class _WrittenRow(Names):
    """In a design file, a cell may be a list. Its items are joined with spaces."""

    def __init__(self, rows_field: RowsField) -> None:
        cells = {
            column: Value(forms.CharField(required=False), as_lines=True)
            for column in rows_field.columns
        }
        super().__init__(cells)
        self.rows_field = rows_field

    def to_internal_value(self, data: Any) -> TextRow:
        try:
            return self.rows_field.checked(super().to_internal_value(data))
        except InputError as error:
            raise serializers.ValidationError(str(error)) from None
