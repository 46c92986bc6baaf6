"""Tidy tables. Each declares its columns once, for the CSV file, the API and the codebook."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from django.db.models import QuerySet

from experiments.models import Block, Participant, Study

Row = dict[str, Any]
CHUNK = 500  # rows in memory at a time


class Column(NamedTuple):
    name: str
    type: Literal["string", "integer", "number", "boolean", "datetime"]
    about: str


@dataclass(frozen=True)
class Table:
    name: str
    about: str
    rows: Callable[[Study], Iterable[Row]]
    columns: tuple[Column, ...]
    # The columns that name the people whose exclusion leaves a row out of analyses.
    whose: tuple[str, ...] = ("participant",)
    key: str = ""  # the column that identifies a row
    references: Mapping[str, str] = field(default_factory=dict)  # by column, whose key it holds
    describes_people: bool = False  # then it gains the tasks' `person_columns`
    # If it is given, a participant's page shows these rows under the block.
    rows_in_block: Callable[[Participant, Block], Iterable[Row]] | None = None


def free_text(name: str, about: str) -> Column:
    """A column that holds what somebody has written."""
    guard = "In CSV, text that starts with =, +, - or @ has an apostrophe put before it."
    return Column(name, "string", f"{about} {guard}")


def browser_time(name: str, about: str) -> Column:
    """A duration in milliseconds."""
    caveat = "Empty if the device slept or its clock jumped ahead meanwhile."
    return Column(name, "integer", f"{about}, by the browser's clock. {caveat}")


PERSON = (
    Column("participant", "string", "The participant's pseudonym."),
    Column("participant_kind", "string", "human, preview or simulated. Only humans are data."),
)
BLOCK = Column("block", "string", "The block's key, as in study.json.")
ROUND = Column("round", "integer", "Which meeting with this game in this block, from 1.")
GAME = Column("game", "string", "The game's canonical code.")
CONDITION = Column(
    "condition",
    "string",
    "outcome or fun. It is empty until it is drawn, and where nothing is judged. For a whole "
    "person, it is also empty if their blocks ask different things.",
)
STATUS = Column(
    "status",
    "string",
    "in_progress; dropped_out, after the study's idle minutes of silence at any step; or how the "
    "participant left: completed, withdrew, failed_quiz, inactive, no_partner, partner_left or "
    "technical_fault. The last two also go to those who closed the tab after a pair was cut short.",
)
SLIDERS = (
    Column("win", "integer", "Chance, 0 to 100, that player 1 wins if there is no draw."),
    Column("draw", "integer", "Chance, 0 to 100, of a draw."),
    Column("fun", "integer", "How fun the game is, 0 to 100."),
    Column("payoff", "number", "(1 - draw/100) * (2 * win/100 - 1): player 1's expected payoff."),
)
STEP = (
    Column("step", "integer", "The step's number for this participant, as in steps.csv."),
    Column("step_name", "string", "The kind of screen."),
    Column("game", "string", "The step's game, if it has one."),
)
EVENT_TIMES = (
    browser_time("elapsed_ms", "Since the step was first shown"),
    Column("received_at", "datetime", "When the server stored it."),
)


def select(queryset: QuerySet, *same: str, **renamed: str) -> Iterator[Row]:
    """Stream rows with the fields `same`, and with the lookups in `renamed` under new names."""
    names = [*same, *renamed]
    for values in queryset.values_list(*same, *renamed.values()).iterator(CHUNK):
        yield dict(zip(names, values, strict=True))


def statuses_in(study: Study) -> dict[str, str]:
    people = select(study.participants.with_status(), "pseudonym", "status")
    return {row["pseudonym"]: sys.intern(row["status"]) for row in people}


def person_at(path: str) -> dict[str, str]:
    """The lookups for the PERSON columns."""
    return {"participant": f"{path}__pseudonym", "participant_kind": f"{path}__kind"}


STEP_LOOKUPS = {
    **person_at("step__participant"),
    "block": "step__block__key",
    "step": "step__number",
    "step_name": "step__name",
    "game": "step__trial__game__code",
}
