"""YAML that people read and edit. Every value comes back as text, for a form field to judge."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any, BinaryIO

import yaml
from django import forms
from django.db import models

from groundwork.errors import InputError, quoted
from groundwork.uploads.text import read_bytes

MAX_BYTES, MAX_DEPTH = 1_000_000, 10


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _as_text(dumper: _Dumper, value: object) -> yaml.Node:
    style = "|" if "\n" in str(value) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(value), style)


_Dumper.add_multi_representer(str, _as_text)
_Dumper.add_representer(str, _as_text)
_Dumper.add_representer(Decimal, _as_text)


class _Loader(yaml.BaseLoader):
    depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.depth >= MAX_DEPTH or self.check_event(yaml.AliasEvent):
            problem = f"it uses an alias, or is nested over {MAX_DEPTH} deep"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping, seen = super().construct_mapping(node, deep), set()
        for key, _ in node.value:
            if key.value in seen:
                problem = f"{quoted(key.value)} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return mapping


def write_document(content: dict[str, Any]) -> str:
    return yaml.dump(content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def read_document(file: BinaryIO, name: str) -> Any:
    data = read_bytes(file, name, MAX_BYTES)
    try:
        return yaml.load(data, _Loader)
    except yaml.reader.ReaderError as error:
        raise InputError(
            f"{name} is not plain text in UTF-8 or UTF-16 ({error.reason}, at position "
            f"{error.position:,}). Save it as UTF-8."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{name}, line {line}: {error.problem}.") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise InputError(f"{name} holds a character that YAML does not allow.") from None


def list_in(value: Any, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{where} must be a list.")
    return value


def mapping_in(value: Any, where: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
    """With `keys`, it must have those and no others."""
    if not isinstance(value, dict):
        raise InputError(f"{where} must be names with values.")
    expected = set(value if keys is None else keys)
    if unknown := sorted(value.keys() - expected):
        raise InputError(f"{where} has an unknown name, {quoted(unknown[0])}.")
    if missing := sorted(expected - value.keys()):
        raise InputError(f"{where} lacks {', '.join(missing)}.")
    return value


def value_in(value: Any, where: str, field: forms.Field | None = None) -> Any:
    if not isinstance(value, str) or any("\ud800" <= letter <= "\udfff" for letter in value):
        raise InputError(f"{where} must be one value.")
    if isinstance(field, forms.BooleanField):  # which would take any text for a tick
        if value.lower() not in ("true", "false", "yes", "no"):
            raise InputError(f"{where} must be true or false, not {quoted(value)}.")
        return value.lower() in ("true", "yes")
    if isinstance(field, forms.ChoiceField):
        spellings = {str(key).lower(): str(key) for key, _ in field.choices}  # type: ignore[union-attr,misc]
        value = spellings.get(value.lower(), value)
    try:
        return (field or forms.CharField()).clean(value)
    except forms.ValidationError as error:
        raise InputError(f"{where}: {error.messages[0][:200]}") from None


def fill_row(row: models.Model, values: dict[str, Any], where: str) -> None:
    """Check and set the row's fields as its form in admin would, and save it."""
    for name, value in values.items():
        field: Any = row._meta.get_field(name)
        setattr(row, name, value_in(value, f"{where}: {name}", field.formfield()))
    try:
        row.full_clean(exclude=[field.name for field in row._meta.fields if not field.editable])
    except forms.ValidationError as error:
        name, problems = next(iter(error.message_dict.items()))
        raise InputError(
            f"{where}: {'' if name == '__all__' else f'{name}: '}{problems[0]}"
        ) from None
    row.save()
