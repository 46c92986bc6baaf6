from collections.abc import Sequence
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import Reader
from experiments.blocks.registry import task_of
from experiments.blocks.task import Json, Task, block_of
from experiments.models import Step
from experiments.participation.events import record_batch
from experiments.tasks.rating.models import ScratchpadEvent
from games.drawing import shape_of
from games.modifiers import modifiers_in
from games.rules import MAX_SIDE, Rules
from groundwork.errors import InputError
from groundwork.queries import prepared

_EVENT = Reader(
    {
        "action": serializers.ChoiceField(ScratchpadEvent.Action.values),
        "cell": serializers.IntegerField(min_value=0, allow_null=True, default=None),
        "colour": serializers.ChoiceField(["", *ScratchpadEvent.Colour.values], default=""),
        "rows": serializers.IntegerField(min_value=1, max_value=MAX_SIDE),
        "cols": serializers.IntegerField(min_value=1, max_value=MAX_SIDE),
    }
)


class ScratchpadTask(Task):
    """Its settings include `practice_side`, for the scratchpads that belong to no game."""

    scratchpad_steps: ClassVar[Sequence[str]]
    is_resizable: ClassVar[bool] = False

    def has_scratchpad(self, step: Step) -> bool:
        return step.name in self.scratchpad_steps


def first_size(step: Step) -> tuple[int, int]:
    if step.trial:
        return step.trial.game.rules.shown_size
    side = task_of(block_of(step)).settings.practice_side
    return side, side


def _task_with_scratchpad(step: Step) -> ScratchpadTask | None:
    task = task_of(step.block) if step.block else None
    return task if isinstance(task, ScratchpadTask) and task.has_scratchpad(step) else None


def show_scratchpad(step: Step) -> Json | None:
    """The browser replays the log, so a reload or another device shows the same pieces."""
    if not _task_with_scratchpad(step):
        return None
    rows, cols = first_size(step)
    of_the_game = _rules_on_a_scratchpad(step.trial.game.rules) if step.trial else {}
    return {"infinite": False, **of_the_game, "rows": rows, "cols": cols, "log": _log(step.pk)}


def _rules_on_a_scratchpad(rules: Rules) -> Json:
    """In the paper's games the colours alternate, as they did there, even in an opening of two."""
    if "turn" not in modifiers_in(rules):
        return shape_of(rules)
    players = rules.first, rules.second
    turns = [{"first": player.first_turn, "later": player.turn} for player in players]
    return shape_of(rules) | {"turns": turns}


@prepared
def _log(step_id: int) -> QuerySet[Any, Any]:
    events = ScratchpadEvent.objects.filter(step=step_id)
    return events.values("action", "cell", "colour", "rows", "cols")


def record_scratchpad(token: str, data: Any) -> None:
    record_batch(token, data, _build)


def _build(step: Step, sent: Json) -> ScratchpadEvent:
    event = ScratchpadEvent(step=step, **_EVENT.read(sent))
    task = _task_with_scratchpad(step)
    if not task:
        raise InputError(gettext("Step %(number)s has no scratchpad.") % {"number": step.number})
    if not task.is_resizable and (event.rows, event.cols) != first_size(step):
        message = gettext("The scratchpad of step %(number)s has another size.")
        raise InputError(message % {"number": step.number})
    if event.action == ScratchpadEvent.Action.PLACE and (event.cell is None or not event.colour):
        raise InputError(gettext("A placed piece needs a cell and a colour."))
    if event.cell is not None and event.cell >= event.rows * event.cols:
        message = gettext("The cell is off the %(rows)sx%(cols)s board.")
        raise InputError(message % {"rows": event.rows, "cols": event.cols})
    if step.trial and event.cell in step.trial.game.rules.blocked:
        raise InputError(gettext("No piece can go in that cell."))
    return event
