"""What a kind of study adds to the common flow. Each kind registers itself in its `ready`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from random import Random
from typing import Any

from experiments.models import Participant, Step, Study
from groundwork.jobs.models import Job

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
    places: Callable[[Study], int]  # how many people must complete to meet the target
    # Save the participant with a condition and trials; return the steps between quiz and survey.
    assign: Callable[[Participant, Random], list[Step]]
    # What a simulated participant answers at one of this kind's own steps; None means not yet.
    # It is also given the party: all `party_size` of those who are simulated together.
    simulate: Callable[[Step, Random, list[Participant]], Json | None]
    party_size: int = 1
    exits: Mapping[str, str] = field(default_factory=dict)  # default messages, besides the common
    warnings: Callable[[Study], list[str]] = lambda study: []  # of what does not stop it running
    # After each action: bring a locked participant's steps in line with what others have done.
    follow: Callable[[Participant], None] = lambda participant: None
    # After erasure: remove the times from the rows of theirs that must stay.
    forget_times: Callable[[Participant], None] = lambda participant: None
    # HTML that the debrief and every exit must show.
    disclosure: Callable[[Participant], str] = lambda participant: ""
    # Queue the predictions that this kind needs besides self-play; return the jobs to wait for.
    queue_predictions: Callable[[Study], list[Job]] = lambda study: []
    # Give a clone, the second study, the rows that only this kind has.
    copy_parts: Callable[[Study, Study], None] = lambda original, clone: None
    # The same rows in a design file: their keys, writing them, and reading them into a new study.
    own_parts: tuple[str, ...] = ()
    describe_parts: Callable[[Study], Json] = lambda study: {}
    restore_parts: Callable[[Study, Json], None] = lambda study, parts: None
    tabs: tuple[str, ...] = ()  # the titles of more admin pages; in lower case, their URL names


KINDS: dict[str, StudyKind] = {}


def kind_of(study: Study) -> StudyKind:
    return KINDS[study.kind]
