"""The interface between a study and the task that a block runs."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from enum import Enum, auto
from functools import partial
from random import Random
from typing import Any, ClassVar

from rest_framework import serializers

from experiments.blocks.settings import from_json, settings_in, to_json
from experiments.blocks.tables import Column, Row, Table
from experiments.blocks.tallies import People, Rows, tally_rows
from experiments.models import Block, Participant, Step, StepEvent, Study
from experiments.models.study import FROZEN_MESSAGE
from groundwork.errors import Refused
from groundwork.jobs.models import Job
from groundwork.languages.formats import format_money

Json = dict[str, Any]


class Verdict(Enum):
    """What follows an answer."""

    NEXT = auto()
    AGAIN = auto()  # the same step, drawn afresh
    FAILED = auto()  # the exit for a failed quiz


@dataclasses.dataclass(frozen=True)
class Plan:
    """What a simulated participant will do at a step."""

    answer: Json = dataclasses.field(default_factory=dict)
    events: Sequence[StepEvent] = ()  # not yet saved


def block_of(step: Step) -> Block:
    """Of any step that a task draws."""
    assert step.block
    return step.block


def _nothing_to_save(step: Step, answer: Json) -> Verdict:
    return Verdict.NEXT


@dataclasses.dataclass(frozen=True)
class Screen:
    """The server's half of a step. The browser's half has its name, in static/screens/TASK.js.

    `save` runs once for an answer, in a transaction. It refuses one by raising an `InputError`.
    """

    show: Callable[[Step], Json]
    save: Callable[[Step, Json], Verdict] = _nothing_to_save


class Games(Enum):
    """How a block of a task names its games. Unless NONE, it may instead take an earlier one's."""

    NONE = auto()
    LIST = auto()
    SETS = auto()  # each person gets one of the sets


@dataclasses.dataclass(frozen=True)
class Tab:
    """An admin page that a task adds to its studies."""

    title: str
    group: str  # design, run or analyse
    url: Callable[[Study], str]
    permission: str = ""


@dataclasses.dataclass(frozen=True)
class NoSettings:
    pass


class Task:
    """What one block does. A subclass needs only `title`, `screens` and `steps`."""

    title: ClassVar[str]
    about: ClassVar[str] = ""  # a sentence, for researchers
    settings_class: ClassVar[type] = NoSettings
    games: ClassVar[Games] = Games.NONE
    pages: ClassVar[Mapping[str, str]] = {}  # default texts in Markdown, by key
    labels: ClassVar[Mapping[str, str]] = {}  # default plain texts, which the browser gets too
    screens: ClassVar[Mapping[str, Screen]]  # by the name of the step
    tables: ClassVar[Sequence[Table]] = ()

    def __init__(self, block: Block) -> None:
        self.block = block
        self.settings: Any = from_json(self.settings_class, block.settings)

    @property
    def study(self) -> Study:
        return self.block.study

    def rng_for(self, participant: Participant) -> Random:
        """Seeded by the study, the block and the person's place in the order of arrival."""
        earlier = self.study.participants.filter(kind=participant.kind, pk__lt=participant.pk)
        return Random(f"{self.study.seed}|{self.block.key}|{participant.kind}|{earlier.count()}")

    def steps(self, participant: Participant) -> list[Step]:
        """Unsaved steps, for somebody who has just reached the block. With none, they skip it."""
        raise NotImplementedError

    def simulate(self, step: Step, rng: Random) -> Json | None:
        """A simulated participant's answer. None means that they must wait for somebody else."""
        return {}

    def minutes(self) -> float:
        """How long the block is expected to take."""
        return 1

    def problems(self) -> list[str]:
        """Why the block cannot run as it is set up, in sentences."""
        lacks_games = self.games != Games.NONE and not self.block.all_games
        return ["It has no games."] if lacks_games else []

    def warnings(self) -> list[str]:
        """What does not stop it from running, but should be looked at before launch."""
        return []

    def notes(self) -> list[str]:
        """What is good to know before launch, and needs no action."""
        return []

    def placeholders(self) -> dict[str, object]:
        """What each `{name}` stands for in texts. By default, the numbers among the settings."""
        found: dict[str, object] = {}
        for name, value in vars(self.settings).items():
            if isinstance(value, Decimal):
                found[name] = format_money(value, self.study.currency, self.study.language)
            elif type(value) in (int, float):
                found[name] = value
        return found

    def most_earned(self) -> Decimal:
        """The most that one person can earn in the block."""
        return Decimal(0)

    # What follows is used by the built-in tasks, and is not part of the public interface.

    is_main: ClassVar[bool] = True  # or else it has no say in the study's kind
    exits: ClassVar[Mapping[str, str]] = {}  # default messages, besides the common ones
    jobs: ClassVar[Mapping[str, Callable[..., None]]] = {}  # their runners, by kind
    tabs: ClassVar[Sequence[Tab]] = ()
    party_size: ClassVar[int] = 1  # how many participants are simulated together
    person_columns: ClassVar[Sequence[Column]] = ()  # for the tables that describe people
    draws_condition_late: ClassVar[bool] = False  # not before the block's own steps have begun
    item_model: ClassVar[Any] = None  # the rows that a researcher lists on the block's form
    source_label: ClassVar[str] = ""  # if the block can show another study's data
    without_a_source: ClassVar[str] = "No other study"  # what it shows if none is chosen

    def change_editable_settings(self, **changes: Any) -> None:
        """Those that stay editable in a frozen study, which the caller has locked."""
        editable = [
            setting.name for setting in settings_in(self.settings_class) if setting.stays_editable
        ]
        if changes.keys() - editable:
            raise Refused(FROZEN_MESSAGE)
        self.settings = dataclasses.replace(self.settings, **changes)
        self.block.settings = to_json(self.settings)
        Block.objects.filter(pk=self.block.pk).update(settings=self.block.settings)

    def change_settings(self, **changes: Any) -> None:
        self.settings = dataclasses.replace(self.settings, **changes)
        self.block.settings = to_json(self.settings)
        self.block.save()

    @property
    def conditions(self) -> list[str]:
        """Those in which people judge games here."""
        return []

    @property
    def own_factors(self) -> dict[str, list[str]]:
        """The levels of those that a setting such as `ask: both` makes. The task draws them."""
        return {}

    @property
    def trial_name(self) -> str:
        """What researchers' pages call one of the block's trials."""
        return "game"

    @property
    def follows_an_early_end(self) -> bool:
        """Whether people get the block after an earlier one has sent them towards an exit."""
        return False

    def plan(self, step: Step, rng: Random) -> Plan | None:
        """Instead of `simulate`, if the steps before this one have no bearing on it.

        It writes nothing, and its screen must go on to the next step. Plans are stored together.
        """
        return None

    def is_preparing(self) -> bool:
        """Whether its problems will pass by themselves, once a worker has finished."""
        return False

    def unused_settings(self) -> list[str]:
        """The names of those that have no effect, as the block is set up."""
        return ["target"] if self.block.games_from_id else []

    def games_each(self) -> int:
        """How many games a person meets, if the block names its own."""
        first_set = self.block.sets.first()
        return len(first_set.all_games if first_set else self.block.all_games)

    def target(self) -> int | None:
        """The judgements wanted for each game and condition."""
        return None

    def places(self) -> int:
        """How many people must complete to meet the target."""
        return 0

    def has_room(self) -> bool:
        """Whether the target needs one more person."""
        return False

    def group_size(self) -> int:
        """How many people need each other to go through the block."""
        return 1

    def lacks_a_partner(self) -> bool:
        """Whether somebody is waiting whom only a newcomer could join."""
        return False

    def assign(self, participant: Participant, rng: Random) -> None:
        """With the study locked: hold a newcomer's place in the target.

        That is at consent, unless the block differs by arm. Then it is when they reach it.
        """

    def assign_condition(self, participant: Participant) -> None:
        """At consent, in place of an `assign` that must wait."""

    def placed(self, kind: str, now: datetime | None = None) -> Any:
        """The participants who hold a place in this version of the block."""
        people = self.study.participants.filter(kind=kind).with_levels(self._own_levels())
        return people.with_a_place([self.block], now)

    def tally(self, name: str, kind: str, rows: Callable[[People], Rows]) -> Counter[Any]:
        """The same as `Counter(rows(self.placed(kind)))`, but quick however many have left."""
        full_name = (name, kind, self.block.pk, frozenset(self._own_levels().items()))
        return tally_rows(self.study, full_name, partial(self.placed, kind), rows)

    def _own_levels(self) -> dict[str, str]:
        levels = self.block.levels.items()
        return {factor: name for factor, name in levels if factor in self.block.overrides}

    def unpaired(self, people: Any) -> Any:
        """Those of a queryset of participants who are yet to be given a partner here."""
        return people.none()

    def is_paired(self, participant: Participant) -> bool:
        """Whether they are in a pair that has not ended, with a person or a model."""
        return False

    def before_pairing(self, participant: Participant) -> object:
        """What somebody meets here alone. A factor that leaves it the same is drawn for a pair."""
        return self.block.settings, self.block.texts

    def instructions_html(self, participant: Participant) -> str:
        return ""

    def instruction_steps(self, participant: Participant) -> list[Step]:
        """Those that they have not had yet. A quiz may show them ahead of the block."""
        return []

    def has_to_follow(self, participant: Participant) -> bool:
        """Whether `follow` may have anything to do. If not, reading a snapshot takes no lock."""
        return True

    def follow(self, participant: Participant) -> None:
        """After each action: bring a locked participant's steps in line with what others did.

        It is called only if `party_size` is over 1.
        """

    def disclosure(self, participant: Participant) -> str:
        """HTML that the debrief and every exit must show."""
        return ""

    def forget_times(self, participant: Participant) -> None:
        """After erasure: remove the times from the rows of theirs that must stay."""

    def gather(self, party: Sequence[Participant]) -> None:
        """Bring together the simulated participants who are waiting for each other."""

    def person_rows(self) -> dict[str, Row]:
        """The values of `person_columns`, by pseudonym."""
        return {}

    def queue_predictions(self) -> list[Job]:
        """Queue what the block needs besides self-play, and return the jobs to wait for."""
        return []

    def follow_edit(self, before: "Task") -> None:
        """After any edit of the study's blocks: update what is derived from this one."""

    def sources(self, studies: Any) -> Any:
        """Those of a queryset of studies that the block could show."""
        return studies.none()

    def part_fields(self) -> dict[str, serializers.Field]:
        """What a design file may say of the block besides settings, texts and games."""
        return {}

    def describe_parts(self) -> Json:
        return {}

    def restore_parts(self, parts: Json) -> None:
        """Fill a new block, which already has its games, from what `part_fields` have read."""
