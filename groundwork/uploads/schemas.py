"""Serializers for a document that people write. Values pass the same form fields as in admin."""

import difflib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.db import models
from rest_framework import serializers

from groundwork.errors import InputError, quoted
from groundwork.text_fields import LinesField

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class StructuredField(forms.Field):
    """A form field whose value is written in a document as more than one text."""

    def schema(self) -> serializers.Field:
        raise NotImplementedError


class Value(serializers.Field):
    """One value. With `as_lines`, a list stands for that many lines of text."""

    default_error_messages = {"required": "This is missing."}

    def __init__(
        self, form_field: forms.Field, *, required: bool = False, as_lines: bool = False
    ) -> None:
        super().__init__(required=required)
        self.form_field = form_field
        self.as_lines = as_lines or isinstance(form_field, LinesField)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(self.form_field, StructuredField):
            return self.form_field.schema().run_validation(data)
        if self.as_lines and isinstance(data, list) and all(isinstance(line, str) for line in data):
            data = "\n".join(data)
        if not isinstance(data, str) or any("\ud800" <= letter <= "\udfff" for letter in data):
            raise serializers.ValidationError("This must be one value.")
        try:
            return self.form_field.clean(self._as_a_browser_sends(data))
        except forms.ValidationError as error:
            raise serializers.ValidationError(error.messages[0][:200]) from None

    def _as_a_browser_sends(self, text: str) -> Any:
        field: Any = self.form_field
        if isinstance(field, forms.BooleanField):  # which would take any text for a tick
            if text.lower() not in _TRUTHS:
                raise forms.ValidationError(f"This must be true or false, not {quoted(text)}.")
            return _TRUTHS[text.lower()]
        spellings = {str(key).lower(): str(key) for key, _ in getattr(field, "choices", ())}
        if spellings and text.lower() not in spellings:
            choices = ", ".join(filter(None, spellings.values()))
            raise forms.ValidationError(f"{quoted(text)} is not one of: {choices}.")
        return spellings.get(text.lower(), text)


class Names(serializers.Serializer):
    """Names with values. An unknown name is refused, with the nearest known one."""

    default_error_messages = {"invalid": "This must be names with values."}

    def __init__(self, known: Mapping[str, serializers.Field], **options: Any) -> None:
        super().__init__(**{"required": False, **options})
        self.known = known

    def get_fields(self) -> dict[str, serializers.Field]:
        return dict(self.known)

    def to_internal_value(self, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in self.known:
                raise serializers.ValidationError(unknown_name(name, self.known))
        return super().to_internal_value(data)

    def set_value(self, dictionary: Any, keys: Sequence[str], value: Any) -> None:
        dictionary[".".join(keys)] = value  # a name with a dot is no path


def unknown_name(name: str, known: Collection[str]) -> str:
    nearest = difflib.get_close_matches(name[:100], known, n=1, cutoff=0.5)
    advice = f" Did you mean {quoted(nearest[0])}?" if nearest else ""
    return f"The name {quoted(name)} is unknown.{advice}"


def list_of(child: serializers.Field, *, most: int) -> serializers.Field:
    messages: Any = {"not_a_list": "This must be a list."}
    return serializers.ListField(
        child=child, max_length=most, required=False, error_messages=messages
    )


def mapping_of(child: serializers.Field) -> serializers.Field:
    """For names that the writer chooses."""
    messages: Any = {"not_a_dict": "This must be names with values."}
    return serializers.DictField(child=child, required=False, error_messages=messages)


def columns_of(
    model: type[models.Model], names: Collection[str], *, as_lines: Collection[str] = ()
) -> dict[str, serializers.Field]:
    fields: dict[str, Any] = {name: model._meta.get_field(name) for name in names}
    return {
        name: Value(field.formfield(), as_lines=name in as_lines) for name, field in fields.items()
    }


def read_value(data: Any, schema: serializers.Field, where: str = "") -> Any:
    """The first fault is refused with its place, as in "sets: Set 1, item 2"."""
    try:
        return schema.run_validation(data)
    except serializers.ValidationError as error:
        raise InputError(next(_faults(error.detail, where))) from None


def _faults(detail: Any, where: str) -> Iterator[str]:
    if isinstance(detail, str):
        yield f"{where}: {detail}" if where else detail
    elif isinstance(detail, list):
        for inner in detail:
            yield from _faults(inner, where)
    else:
        for key, inner in detail.items():
            yield from _faults(inner, _place(where, key))


def _place(where: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{where}, item {key + 1}"
    if key == "non_field_errors":
        return where
    return f"{where}: {key}" if where else key


def save_row(row: models.Model, where: str = "") -> None:
    check_row(row, where)
    row.save()


def check_row(row: models.Model, where: str = "", *, but: Collection[str] = ()) -> None:
    """As its form in admin would. Without its foreign keys, that takes no query."""
    uneditable = [field.name for field in row._meta.fields if not field.editable]
    try:
        row.full_clean(exclude=[*uneditable, *but])
    except forms.ValidationError as error:
        faults = {
            name.replace("__all__", "non_field_errors"): messages
            for name, messages in error.message_dict.items()
        }
        raise InputError(next(_faults(faults, where))) from None
