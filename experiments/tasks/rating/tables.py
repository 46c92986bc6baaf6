"""Judgements and scratchpads."""

from collections.abc import Iterator

from django.db.models import Q

from experiments.blocks.runs import Run, Runs, runs_by_step
from experiments.blocks.tables import (
    BLOCK,
    EVENT_TIMES,
    PERSON,
    ROUND,
    STEP,
    Column,
    Row,
    Table,
)
from experiments.judging.table import JUDGEMENT_COLUMNS, judgements_of, of_step
from experiments.models import Study
from experiments.tasks.rating.models import ScratchpadEvent

_ENDS_AN_ATTEMPT = (ScratchpadEvent.Action.CLEAR, ScratchpadEvent.Action.RESIZE)
_OF_AN_EVENT = ("action", "cell", "colour", "rows", "cols", "elapsed_ms", "received_at")


def _scratchpad_events(study: Study) -> Iterator[Run]:
    for step, events in runs_by_step(ScratchpadEvent, study, _OF_AN_EVENT):
        attempt = 1
        rows = []
        for number, (action, *others) in enumerate(events, 1):
            rows.append((number, attempt, action, *others))
            attempt += action in _ENDS_AN_ATTEMPT
        yield step, rows


def _judgements(study: Study) -> Iterator[Row]:
    timed_out = of_step("timed_out", "think")
    return judgements_of(study, Q(trial__block__task="rating"), think_timed_out=timed_out)


JUDGEMENTS = Table(
    "judgements",
    "One row per participant, block and game, with the model's prediction beside it.",
    _judgements,
    (
        *JUDGEMENT_COLUMNS,
        BLOCK,
        ROUND,
        Column("think_timed_out", "boolean", "Whether the limit ended their time to think."),
    ),
)
SCRATCHPAD_EVENTS = Table(
    "scratchpad_events",
    "One row per action on a scratchpad. The published data have no swaps and no times.",
    lambda study: Runs(("event", "attempt", *_OF_AN_EVENT), _scratchpad_events(study)),
    (
        *PERSON,
        *STEP,
        Column("event", "integer", "Its place within the step, from 1."),
        Column("attempt", "integer", "From 1; a clear or a resize is an attempt's last event."),
        Column("action", "string", "place, swap, undo, clear or resize."),
        Column("cell", "integer", "row * cols + column, from 0: the piece placed or taken back."),
        Column("colour", "string", "blue or red: that piece's, or the next one's after a swap."),
        Column("rows", "integer", "Of the board shown; 13 for an infinite one."),
        Column("cols", "integer", "Of the board shown; 13 for an infinite one."),
        *EVENT_TIMES,
        BLOCK,
    ),
)
