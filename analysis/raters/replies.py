"""Reading the sliders out of a language model's reply. Whatever is in doubt is not read."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

_FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,3}(\.[0-9]+)?")


@dataclass(frozen=True)
class Reading:
    text: str = ""  # the model's message
    values: dict[str, float] = field(default_factory=dict)  # by slider
    problem: str = ""  # why there are none


def read_reply(body: str, sliders: Sequence[str]) -> Reading:
    try:
        choice = json.loads(body)["choices"][0]
        message = choice["message"]
        text = message.get("content") or ""
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        text = None
    if not isinstance(text, str):
        return Reading(problem="not a chat completion")
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        return Reading(text, problem="refused")
    if choice.get("finish_reason") == "length":  # it might have gone on to change its mind
        return Reading(text, problem="cut off")
    after_thinking = text.rpartition("</think>")[2]
    answers = list(_answers_in(after_thinking, sliders))
    if not answers:
        return Reading(text, problem="no answer in the form that was asked for")
    if any(answer != answers[0] for answer in answers):
        return Reading(text, problem="several different answers")
    if sorted(key for key, _ in answers[0]) != sorted(sliders):
        return Reading(text, problem="not one value for each question")
    if not all(_is_on_the_scale(value) for _, value in answers[0]):
        return Reading(text, problem="a value that is not on the scale")
    return Reading(text, {key: float(value) for key, value in answers[0]})


def _answers_in(text: str, sliders: Sequence[str]) -> Iterator[list[tuple[str, Any]]]:
    """The sliders of each JSON object that has any. As pairs, so that a repeated key is seen."""
    for found in _FLAT_OBJECT.finditer(text):
        try:
            pairs = json.loads(found[0], object_pairs_hook=list)
        except (ValueError, RecursionError):
            continue
        answer = [(key.lower(), value) for key, value in pairs if key.lower() in sliders]
        if answer:
            yield sorted(answer, key=lambda pair: pair[0])


def _is_on_the_scale(value: object) -> bool:
    """0.6 is not, since it may as well stand for 60."""
    if not _PLAIN_NUMBER.fullmatch(str(value)):
        return False
    number = float(str(value))
    return number == 0 or 1 <= number <= 100
