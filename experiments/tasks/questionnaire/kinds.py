"""What differs between the kinds of question: their settings, their answers, and what is right.

A value is what an answer means: a number, a text, or a list of options.
"""

from random import Random
from typing import TYPE_CHECKING, Any, ClassVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import MAX_TEXT_LENGTH, slider_field, text_field
from experiments.blocks.task import Json
from experiments.blocks.texts import texts_of
from experiments.tasks.questionnaire.numbers import LARGEST, MAX_TYPED_LENGTH, read_number
from experiments.tasks.questionnaire.options import (
    Option,
    check_options,
    find_option,
    keys_of,
    lines_in,
    options_in,
)
from experiments.tasks.questionnaire.wording import AGREEMENT
from groundwork import numbers
from groundwork.errors import quoted
from groundwork.languages.formats import format_number

if TYPE_CHECKING:
    from experiments.tasks.questionnaire.models import Question

MAX_OPTIONS = 100
MAX_POINTS = 11
MAX_STATEMENTS = 30
_SIMULATED_SPAN = 100  # of a number that lacks a bound


class Kind:
    settings: ClassVar[tuple[str, ...]] = ()  # the fields of a question that not all kinds use

    def __init__(self, question: "Question") -> None:
        self.question = question

    def options(self) -> list[Option]:
        return options_in(self.question.options)

    def check(self) -> None:
        """Refuse a question that could not be asked, naming the field at fault."""

    def clean_answer(self, lines: list[str]) -> list[str]:
        """Refuse a right answer that nobody could give, or return it as it is to be stored."""
        return lines

    def right_answer(self, statement: Option | None) -> list[str]:
        """Its lines. There are none if nothing is checked."""
        return lines_in(self.question.answer)

    def show(self) -> Json:
        return {}

    def field(self) -> serializers.Field:
        """It turns what a browser sends into a value."""
        raise NotImplementedError

    def columns(self, value: Any) -> Json:
        """Of the stored answer."""
        raise NotImplementedError

    def is_right(self, value: Any, right: list[str]) -> bool:
        raise NotImplementedError

    def simulate(self, right: list[str], rng: Random) -> Any:
        """As a browser would send it."""
        raise NotImplementedError


class Text(Kind):
    def show(self) -> Json:
        return {"max_length": MAX_TEXT_LENGTH}

    def field(self) -> serializers.Field:
        return text_field(self.question.prompt, required=False)

    def columns(self, value: str) -> Json:
        return {"text": value}

    def is_right(self, value: str, right: list[str]) -> bool:
        return " ".join(value.split()).casefold() in [line.casefold() for line in right]

    def simulate(self, right: list[str], rng: Random) -> str:
        return right[0] if right else "(simulated)"


def _range_in(lines: list[str]) -> tuple[float, float]:
    """The right answer of a slider or a number: `7`, or `0 to 10`."""
    ends = [numbers.FloatField().clean(end) for end in lines[0].split(" to ", 1)]
    if len(lines) > 1 or ends[0] > ends[-1]:
        raise ValidationError("Give one number, or one range such as 0 to 10.")
    return ends[0], ends[-1]


class Slider(Kind):
    settings = ("low", "middle", "high")

    def check(self) -> None:
        if not all(self._anchors()):
            raise ValidationError("A slider needs its three labels.")

    def clean_answer(self, lines: list[str]) -> list[str]:
        if not all(end in range(101) for end in _range_in(lines)):
            raise ValidationError("A slider gives whole numbers from 0 to 100.")
        return lines

    def show(self) -> Json:
        return {"anchors": self._anchors()}

    def field(self) -> serializers.Field:
        return slider_field(self.question.prompt)

    def columns(self, value: int) -> Json:
        return {"value": value}

    def is_right(self, value: int, right: list[str]) -> bool:
        low, high = _range_in(right)
        return low <= value <= high

    def simulate(self, right: list[str], rng: Random) -> int:
        low, high = _range_in(right) if right else (0, 100)
        return rng.randint(int(low), int(high))

    def _anchors(self) -> list[str]:
        return [self.question.low, self.question.middle, self.question.high]


class _NumberField(serializers.Field):
    def __init__(self, bounds: tuple[float, float], language: str, label: str) -> None:
        super().__init__(label=label)
        self.least, self.most = bounds
        self.language = language

    def to_internal_value(self, data: Any) -> float:
        number = None
        if isinstance(data, str) and len(data) <= MAX_TYPED_LENGTH:
            number = read_number(data, self.language)
        elif type(data) in (int, float):
            number = data
        if number is None:
            raise self._refusal(gettext("Please enter a number, such as %(number)s."), 2.5)
        if number > self.most:
            raise self._refusal(gettext("Please enter no more than %(number)s."), self.most)
        if not number >= self.least:  # which refuses NaN too
            raise self._refusal(gettext("Please enter no less than %(number)s."), self.least)
        return float(number)

    def _refusal(self, message: str, number: float) -> serializers.ValidationError:
        shown = format_number(number, self.language)
        return serializers.ValidationError(message % {"number": shown})


class Number(Kind):
    settings = ("least", "most")

    def check(self) -> None:
        least, most = self._bounds()
        if least > most:
            raise ValidationError({"most": f"{most:g} is below the least number, {least:g}."})

    def clean_answer(self, lines: list[str]) -> list[str]:
        least, most = self._bounds()
        if not all(least <= end <= most for end in _range_in(lines)):
            raise ValidationError("This is outside the numbers that people can enter.")
        return lines

    def show(self) -> Json:
        question = self.question
        return {"least": question.least, "most": question.most, "max_length": MAX_TYPED_LENGTH}

    def field(self) -> serializers.Field:
        return _NumberField(self._bounds(), self.question.study.language, self.question.prompt)

    def columns(self, value: float) -> Json:
        return {"number": value}

    def is_right(self, value: float, right: list[str]) -> bool:
        low, high = _range_in(right)
        return low <= value <= high

    def simulate(self, right: list[str], rng: Random) -> float:
        low, high = _range_in(right) if right else self._bounds()
        if low == -LARGEST:
            low = min(0, high)
        if high == LARGEST:
            high = min(low + _SIMULATED_SPAN, LARGEST)
        return max(low, min(round(rng.uniform(low, high)), high))

    def _bounds(self) -> tuple[float, float]:
        least = -LARGEST if self.question.least is None else self.question.least
        most = LARGEST if self.question.most is None else self.question.most
        return least, most


def _check_list(name: str, options: list[Option], *, least: int, most: int) -> None:
    try:
        check_options(options, least=least, most=most)
    except ValidationError as error:
        raise ValidationError({name: error}) from None


class _OptionsField(serializers.Field):
    """A browser knows an option by its number, since a key could give the right one away."""

    def __init__(self, options: list[Option], label: str, *, several: bool) -> None:
        super().__init__(label=label)
        self.options = options
        self.several = several

    def to_internal_value(self, data: Any) -> list[Option]:
        sent = data if self.several and isinstance(data, list) else [data]
        chosen = [option for option in self.options if option.number in sent]
        if len(chosen) != len(sent) or not all(type(number) is int for number in sent):
            raise serializers.ValidationError(gettext("Please choose among the options shown."))
        return chosen


class Choice(Kind):
    settings: ClassVar[tuple[str, ...]] = ("options", "shuffle")

    def check(self) -> None:
        _check_list("options", self.options(), least=2, most=MAX_OPTIONS)

    def clean_answer(self, lines: list[str]) -> list[str]:
        """As keys, since the words of the default scale can change after this."""
        return [option.key for option in self._named(lines)]

    def field(self) -> serializers.Field:
        return _OptionsField(self.options(), self.question.prompt, several=False)

    def columns(self, value: list[Option]) -> Json:
        return {"choice": value[0].key, "choice_number": value[0].number}

    def is_right(self, value: list[Option], right: list[str]) -> bool:
        return value[0] in self._named(right)

    def simulate(self, right: list[str], rng: Random) -> Any:
        return rng.choice(self._named(right) or self.options()).number

    def _named(self, names: list[str]) -> list[Option]:
        return [find_option(name, self.options()) for name in names]


class Choices(Choice):
    def field(self) -> serializers.Field:
        return _OptionsField(self.options(), self.question.prompt, several=True)

    def columns(self, value: list[Option]) -> Json:
        return {"choice": keys_of(value)}

    def is_right(self, value: list[Option], right: list[str]) -> bool:
        return set(value) == set(self._named(right))

    def simulate(self, right: list[str], rng: Random) -> list[int]:
        options = self.options()
        chosen = self._named(right) or rng.sample(options, rng.randint(1, len(options)))
        return sorted({option.number for option in chosen})


class Likert(Choice):
    settings = ("options", "statements", "shuffle")

    def options(self) -> list[Option]:
        """By default, five points of agreement."""
        if self.question.options.strip():
            return super().options()
        labels = texts_of(self.question.block, AGREEMENT).values()
        return [Option(point, str(point), words) for point, words in enumerate(labels, 1)]

    def check(self) -> None:
        statements = options_in(self.question.statements)
        _check_list("options", self.options(), least=2, most=MAX_POINTS)
        _check_list("statements", statements, least=0, most=MAX_STATEMENTS)
        if self.question.shuffle and not statements:
            message = "A scale keeps its order, and this one has no statements to shuffle."
            raise ValidationError({"shuffle": message})

    def clean_answer(self, lines: list[str]) -> list[str]:
        statements = options_in(self.question.statements)
        if not statements:
            return super().clean_answer(lines)
        for line in lines:
            if "|" not in line:
                raise ValidationError(f"Say which statement {quoted(line)} is the answer to.")
        scale = self.options()
        return [
            f"{find_option(pair.key, statements).key} | {find_option(pair.words, scale).key}"
            for pair in options_in(self.question.answer)
        ]

    def right_answer(self, statement: Option | None) -> list[str]:
        if not statement:
            return super().right_answer(statement)
        pairs = options_in(self.question.answer)
        return [pair.words for pair in pairs if pair.key == statement.key]


KINDS: dict[str, type[Kind]] = {
    "slider": Slider,
    "text": Text,
    "number": Number,
    "choice": Choice,
    "choices": Choices,
    "likert": Likert,
}
SETTINGS = list(dict.fromkeys(name for kind in KINDS.values() for name in kind.settings))
