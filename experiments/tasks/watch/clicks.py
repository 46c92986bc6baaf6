"""The log of clicks and resets, at a stop or on the practice board."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import read
from experiments.blocks.task import Json, block_of
from experiments.models import Step
from experiments.participation.events import record_batch
from experiments.tasks.watch.models import ClickEvent
from experiments.tasks.watch.settings import settings_of
from experiments.tasks.watch.steps import stop_at
from games import Position, parse_code
from groundwork.errors import InputError, quoted

_PRACTICE = Position.start(parse_code("4x5, 4"), [7, 12, 8, 6])  # a game that is in no preset


def position_at(step: Step) -> Position:
    if step.name not in ("instructions", "suggest") or block_of(step).task != "watch":
        raise InputError(gettext("Step %(number)s takes no clicks.") % {"number": step.number})
    return stop_at(step).position if step.trial else _PRACTICE


def require_empty(position: Position, cells: Iterable[int | None]) -> None:
    for cell in cells:
        if cell not in position.legal_moves:
            raise InputError(
                gettext("%(cell)s is not an empty cell of this board.") % {"cell": quoted(cell)}
            )


def show_clicks(step: Step) -> Json:
    """With the clicks since the last reset, so that a reload or another device shows them."""
    count = settings_of(block_of(step)).clicks
    clicked: list[int] = []
    for cell in step.clicks.values_list("cell", flat=True):
        clicked = [] if cell is None else [*clicked, cell][:count]
    return {"clicks": count, "clicked": clicked}


def record_clicks(token: str, data: Any) -> None:
    record_batch(token, data, _build)


def _build(step: Step, sent: Json) -> ClickEvent:
    fields: dict[str, serializers.Field] = {
        "action": serializers.ChoiceField(ClickEvent.Action.values),
        "cell": serializers.IntegerField(allow_null=True, default=None),
    }
    event = ClickEvent(step=step, **read(sent, fields))
    position = position_at(step)
    if event.action == ClickEvent.Action.CLICK:
        require_empty(position, [event.cell])
    elif event.cell is not None:
        raise InputError(gettext("A reset has no cell."))
    return event
