"""A question as it stands in a design file."""

import re
from typing import Any

from django import forms
from rest_framework import serializers

from experiments.blocks.task import Json
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.questionnaire.options import KEY, lines_in, options_in
from groundwork import numbers
from groundwork.errors import InputError, quoted
from groundwork.uploads.schemas import Value, columns_of

_ALWAYS_WRITTEN = ("key", "kind", "condition", "prompt")
_ANCHORS = ("low", "middle", "high")  # released files give them for texts too
_LISTS = ("options", "statements")


class _Lines(Value):
    """A text, a list of texts, or keys with their words."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = [_keyed_line(key, words) for key, words in data.items()]
        if isinstance(data, list):
            data = "\n".join(map(_one_line, data))
        return super().to_internal_value(data)


def _keyed_line(key: str, words: Any) -> str:
    if not re.fullmatch(KEY, key):
        raise serializers.ValidationError(f"The key {quoted(key)} must have no space and no |.")
    return f"{key} | {_one_line(words)}"


def _one_line(words: Any) -> str:
    if not isinstance(words, str):
        raise serializers.ValidationError(
            "Give texts, as in [Left, Right], or keys with texts, as in {l: Left, r: Right}."
        )
    return " ".join(words.split())


def question_fields() -> dict[str, serializers.Field]:
    fields = columns_of(Question, [*_ALWAYS_WRITTEN, *_ANCHORS, "shuffle", "prefer_not_to_say"])
    fields["required"] = Value(forms.BooleanField(required=False))
    for name in ("least", "most"):
        fields[name] = Value(numbers.FloatField(required=False))
    for name in (*_LISTS, "answer"):
        column: Any = Question._meta.get_field(name)
        fields[name] = _Lines(column.formfield())
    return fields


def refuse_unused_settings(values: Json, where: str) -> None:
    """Such as the options of an item whose `kind` was forgotten."""
    question = Question(**values)
    for name in question.unused_settings:
        is_released = question.kind == Question.Kind.TEXT and name in _ANCHORS
        if getattr(question, name) != getattr(Question(), name) and not is_released:
            raise InputError(f"{where}: {name}: An item of the kind {question.kind} has no {name}.")


def describe_question(question: Question) -> Json:
    settings = _ANCHORS if question.kind == Question.Kind.TEXT else question.of_its_kind.settings
    described = {name: getattr(question, name) for name in (*_ALWAYS_WRITTEN, *settings)}
    for name in _LISTS:
        if name in described:
            options = options_in(described[name])
            described[name] = {option.key: option.words for option in options}
    return described | {
        "required": question.needs_an_answer,
        "prefer_not_to_say": question.prefer_not_to_say,
        "answer": lines_in(question.answer),
    }
