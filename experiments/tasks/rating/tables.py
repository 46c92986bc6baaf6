"""Judgements and scratchpads."""

from collections.abc import Iterator
from itertools import groupby

from django.db.models import Q

from experiments.blocks.tables import (
    BLOCK,
    EVENT_TIMES,
    PERSON,
    ROUND,
    STEP,
    STEP_LOOKUPS,
    Column,
    Row,
    Table,
    select,
)
from experiments.judging.table import JUDGEMENT_COLUMNS, judgements_of, of_step
from experiments.models import Study
from experiments.tasks.rating.models import ScratchpadEvent

_ENDS_AN_ATTEMPT = (ScratchpadEvent.Action.CLEAR, ScratchpadEvent.Action.RESIZE)


def _scratchpad_events(study: Study) -> Iterator[Row]:
    events = ScratchpadEvent.objects.filter(step__participant__study=study)
    fields = ("action", "cell", "colour", "rows", "cols", "elapsed_ms", "received_at")
    rows = select(events.order_by("step_id", "pk"), *fields, **STEP_LOOKUPS)
    for _, in_step in groupby(rows, key=lambda row: (row["participant"], row["step"])):
        attempt = 1
        for number, row in enumerate(in_step, 1):
            yield row | {"event": number, "attempt": attempt}
            attempt += row["action"] in _ENDS_AN_ATTEMPT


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
    _scratchpad_events,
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
