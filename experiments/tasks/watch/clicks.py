"""The log of clicks and resets, at a stop or on the practice board."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import Reader
from experiments.blocks.task import Json, block_of
from experiments.models import Step
from experiments.participation.events import record_batch
from experiments.tasks.watch.models import ClickEvent
from experiments.tasks.watch.settings import settings_of
from experiments.tasks.watch.steps import place_of
from games import Position, parse_code
from groundwork.errors import InputError, quoted
from groundwork.queries import prepared

_PRACTICE = Position.start(parse_code("4x5, 4"), [7, 12, 8, 6])  # a game that is in no preset
_EVENT = Reader(
    {
        "action": serializers.ChoiceField(ClickEvent.Action.values),
        "cell": serializers.IntegerField(allow_null=True, default=None),
    }
)


def position_at(step: Step) -> Position:
    if step.name not in ("instructions", "suggest") or block_of(step).task != "watch":
        raise InputError(gettext("Step %(number)s takes no clicks.") % {"number": step.number})
    return place_of(step).stop.position if step.trial_id else _PRACTICE


def require_legal(position: Position, cells: Iterable[int | None]) -> None:
    for cell in cells:
        if cell not in position.legal_moves:
            raise InputError(gettext("No piece can go in cell %(cell)s.") % {"cell": quoted(cell)})


def show_clicks(step: Step) -> Json:
    """With the clicks since the last reset, so that a reload or another device shows them."""
    count = settings_of(block_of(step)).clicks
    clicked: list[int] = []
    for cell in _cells_clicked(step.pk):
        clicked = [] if cell is None else [*clicked, cell][:count]
    return {"clicks": count, "clicked": clicked}


@prepared
def _cells_clicked(step_id: int) -> QuerySet[Any, int | None]:
    return ClickEvent.objects.filter(step=step_id).values_list("cell", flat=True)


def record_clicks(token: str, data: Any) -> None:
    record_batch(token, data, partial(_build, cache(position_at)))


def _build(position_of: Callable[[Step], Position], step: Step, sent: Json) -> ClickEvent:
    event = ClickEvent(step=step, **_EVENT.read(sent))
    position = position_of(step)
    if event.action == ClickEvent.Action.CLICK:
        require_legal(position, [event.cell])
    elif event.cell is not None:
        raise InputError(gettext("A reset has no cell."))
    return event
