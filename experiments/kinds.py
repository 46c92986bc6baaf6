"""What a kind of study adds to the common flow. Each kind registers itself in its `ready`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import Any

from experiments.models import Participant, Step, Study

Json = dict[str, Any]


class Verdict(Enum):
    NEXT = auto()
    AGAIN = auto()
    FAILED = auto()


def _nothing_to_save(step: Step, answer: Json) -> Verdict:
    return Verdict.NEXT


@dataclass(frozen=True)
class Screen:
    """The server's half of a step. The browser's half has the same name, in static/screens/."""

    show: Callable[[Step], Json]
    save: Callable[[Step, Json], Verdict] = _nothing_to_save


@dataclass(frozen=True)
class StudyKind:
    pages: Mapping[str, str]  # default texts in Markdown, by key
    labels: Mapping[str, str]  # default plain texts
    screens: Mapping[str, Screen]
    # Why the study cannot run as it is set up.
    problems: Callable[[Study], list[str]]
    has_room: Callable[[Study], bool]
    # Save the participant with a condition and trials; return the steps between quiz and survey.
    assign: Callable[[Participant, Random], list[Step]]
    # What a simulated participant does at one of this kind's own steps.
    simulate: Callable[[Step, Random], Json]


KINDS: dict[str, StudyKind] = {}


def kind_of(study: Study) -> StudyKind:
    return KINDS[study.kind]
