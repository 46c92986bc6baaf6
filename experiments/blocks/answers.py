"""The shapes of what browsers send."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.task import Json
from experiments.blocks.texts import texts_of, to_inline_html, to_plain_text
from experiments.models import Block, Condition
from groundwork.errors import InputError

MAX_TEXT_LENGTH = 5000
MAX_MS = 2**31 - 1
SLIDERS: dict[str, tuple[str, ...]] = {Condition.OUTCOME: ("win", "draw"), Condition.FUN: ("fun",)}

# No database stores NUL, or half of an emoji that was cut at the limit of a text box.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class BadFields(InputError):
    """Its message names the first. `problems` has each by its key, to be shown at its field."""

    def __init__(self, message: str, problems: dict[str, str]) -> None:
        super().__init__(message)
        self.problems = problems


class _FreeText(serializers.CharField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        return super().run_validation(_UNSTORABLE.sub("", data) if isinstance(data, str) else data)


class Reader:
    """Validates the named fields of some data. One that is kept reads a batch more cheaply.

    A message names a field by its label, which is the question's Markdown, or else by its key.
    """

    def __init__(self, fields: dict[str, serializers.Field]) -> None:
        self._labels = {key: str(field.label) for key, field in fields.items() if field.label}
        self._serializer: serializers.Serializer = serializers.Serializer()
        for key, field in fields.items():
            self._serializer.fields[key] = field

    def read(self, data: Any) -> Json:
        if data is None:
            raise InputError(gettext("No data came with the request."))
        try:
            return dict(self._serializer.to_internal_value(data))
        except serializers.ValidationError as error:
            raise self._refusal(serializers.as_serializer_error(error)) from None

    def _refusal(self, errors: dict[str, Any]) -> BadFields:
        problems = {key: next(_messages(of_a_field)) for key, of_a_field in errors.items()}
        key = next(iter(problems))
        if key in self._labels:
            message = gettext("“%(field)s”: %(problem)s")
        elif key in self._serializer.fields:
            message = gettext("%(field)s: %(problem)s")
        else:
            message = gettext("request: %(problem)s")
        field_name = to_plain_text(self._labels[key]) if key in self._labels else key
        return BadFields(message % {"field": field_name, "problem": problems[key]}, problems)


def read(data: Any, fields: dict[str, serializers.Field]) -> Json:
    return Reader(fields).read(data)


def _messages(errors: Any) -> Iterator[str]:
    if isinstance(errors, str):
        yield errors
        return
    for inner in errors.values() if isinstance(errors, dict) else errors:
        yield from _messages(inner)


def slider_field(label: str) -> serializers.Field:
    return serializers.IntegerField(label=label, min_value=0, max_value=100)


def text_field(
    label: str, *, required: bool, max_length: int = MAX_TEXT_LENGTH
) -> serializers.Field:
    if required:
        return _FreeText(label=label, max_length=max_length)
    return _FreeText(label=label, max_length=max_length, allow_blank=True, default="")


def milliseconds_field() -> serializers.Field:
    return serializers.IntegerField(min_value=0, max_value=MAX_MS, allow_null=True, default=None)


def ticked_field(label: str = "") -> serializers.Field:
    def require_tick(value: bool) -> None:
        if not value:
            raise serializers.ValidationError(gettext("This must be ticked."))

    return serializers.BooleanField(label=label, validators=[require_tick])


def show_sliders(block: Block, keys: Collection[str]) -> list[Json]:
    parts = ("prompt", "low", "middle", "high")
    labels = texts_of(block, [f"{key}.{part}" for key in keys for part in parts])
    return [
        {
            "key": key,
            "prompt": to_inline_html(labels[f"{key}.prompt"]),
            "anchors": [labels[f"{key}.{at}"] for at in ("low", "middle", "high")],
        }
        for key in keys
    ]


def read_sliders(answer: Json, block: Block, keys: Collection[str]) -> Json:
    prompts = texts_of(block, [f"{key}.prompt" for key in keys])
    return read(answer, {key: slider_field(prompts[f"{key}.prompt"]) for key in keys})
