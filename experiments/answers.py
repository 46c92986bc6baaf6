"""The shapes of what browsers send."""

from collections.abc import Iterable, Iterator
from typing import Any

from rest_framework import serializers

from experiments.kinds import Json
from experiments.models import Condition, Study
from experiments.texts import labels_of, to_inline_html
from games import InputError

MAX_TEXT_LENGTH = 5000
MAX_MS = 2**31 - 1
SLIDERS: dict[str, tuple[str, ...]] = {Condition.OUTCOME: ("win", "draw"), Condition.FUN: ("fun",)}


def read(data: Any, fields: dict[str, serializers.Field]) -> Json:
    """The named fields of `data`, validated."""
    serializer: serializers.Serializer = serializers.Serializer(data=data)
    for name, field in fields.items():
        serializer.fields[name] = field
    if not serializer.is_valid():
        raise InputError(next(_problems(serializer.errors, "request")))
    return dict(serializer.validated_data)


def _problems(errors: Any, name: object) -> Iterator[str]:
    if isinstance(errors, str):
        yield f"{name}: {errors}"
    elif isinstance(errors, dict):
        for key, inner in errors.items():
            yield from _problems(inner, name if key == "non_field_errors" else key)
    else:
        for inner in errors:
            yield from _problems(inner, name)


def slider_field() -> serializers.Field:
    return serializers.IntegerField(min_value=0, max_value=100)


def text_field(*, required: bool, max_length: int = MAX_TEXT_LENGTH) -> serializers.Field:
    if required:
        return serializers.CharField(max_length=max_length)
    return serializers.CharField(max_length=max_length, allow_blank=True, default="")


def milliseconds_field() -> serializers.Field:
    return serializers.IntegerField(min_value=0, max_value=MAX_MS, allow_null=True, default=None)


def ticked_field() -> serializers.Field:
    def require_tick(value: bool) -> None:
        if not value:
            raise serializers.ValidationError("This must be ticked.")

    return serializers.BooleanField(validators=[require_tick])


def show_sliders(study: Study, keys: Iterable[str]) -> list[Json]:
    labels = labels_of(study)
    return [
        {
            "key": key,
            "prompt": to_inline_html(labels[f"{key}.prompt"]),
            "anchors": [labels[f"{key}.{at}"] for at in ("low", "middle", "high")],
        }
        for key in keys
    ]


def read_sliders(answer: Json, condition: str) -> Json:
    return read(answer, {key: slider_field() for key in SLIDERS[condition]})
