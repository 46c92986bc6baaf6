"""Nothing of the right answer is shown before the feedback, which follows the stored answer."""

from typing import Any

from django.utils.translation import gettext, ngettext
from rest_framework import serializers

from experiments.tasks.positions.block import PositionsBlock
from experiments.tasks.positions.models import PositionAnswer
from firstplay.tasks import (
    Screen,
    Step,
    Verdict,
    page_html,
    pay_bonus,
    read,
    show_game,
    show_position,
    show_scratchpad,
)
from games import InputError

Json = dict[str, Any]


def task_and_answer(step: Step) -> tuple[PositionsBlock, PositionAnswer]:
    assert step.block
    return PositionsBlock(step.block), PositionAnswer.objects.get(trial=step.trial)


def _show_instructions(step: Step) -> Json:
    assert step.block
    task = PositionsBlock(step.block)
    settings = task.settings
    pages = [f"instructions.{settings.response}"]
    if settings.think_limit_seconds:
        pages.append("instructions.limit")
    if settings.bonus:
        pages += [f"right.{settings.response}", "instructions.bonus"]
    on_the_games = page_html(step.block, "instructions") + task.exceptions_html()
    return {"html": on_the_games + "".join(page_html(step.block, key) for key in pages)}


def _show_board(step: Step, task: PositionsBlock, answer: PositionAnswer) -> Json:
    listed = task.listed_for(answer)
    # In the board's order, since a researcher tends to list the right one first.
    choices = sorted(listed.choices) if answer.response == "choice" else []
    asked = {"response": answer.response, "choices": choices, "clicks": answer.clicks_allowed}
    return show_game(step) | show_position(listed.position) | asked


def _show_position(step: Step) -> Json:
    task, answer = task_and_answer(step)
    return _show_board(step, task, answer) | {"scratchpad": show_scratchpad(step)}


def _save_position(step: Step, sent: Json) -> Verdict:
    task, answer = task_and_answer(step)
    key = task.key_for(answer)
    if answer.response == "ahead":
        slider = serializers.IntegerField(min_value=0, max_value=100, **_if_time_ran_out(step))
        answer.ahead = read(sent, {"ahead": slider})["ahead"]
    elif answer.response == "clicks":
        answer.clicks = _read_cells(step, sent, key.offered, answer.clicks_allowed)
    else:
        cells = _read_cells(step, sent, key.offered, 1)
        answer.cell = cells[0] if cells else None
    if key.is_right(answer):
        answer.bonus = task.settings.bonus
        pay_bonus(step, answer.bonus)
    answer.save()
    return Verdict.NEXT


def _if_time_ran_out(step: Step) -> dict[str, Any]:
    """The options of a field that may then be left unanswered."""
    return {"allow_null": True, "default": None} if step.timed_out else {}


def _read_cells(step: Step, sent: Json, offered: tuple[int, ...], count: int) -> list[int]:
    field = serializers.ListField(child=serializers.IntegerField(), **_if_time_ran_out(step))
    cells: list[int] = read(sent, {"cells": field})["cells"] or []
    if len(cells) > count or (len(cells) < count and not step.timed_out):
        words = ngettext("Give exactly %(count)d cell.", "Give exactly %(count)d cells.", count)
        raise InputError(words % {"count": count})
    if not set(cells) <= set(offered):
        raise InputError(gettext("That cell cannot be chosen here."))
    return cells


def _show_feedback(step: Step) -> Json:
    task, answer = task_and_answer(step)
    key = task.key_for(answer)
    return _show_board(step, task, answer) | {
        "chosen": answer.clicks if answer.cell is None else [answer.cell],
        "ahead": answer.ahead,
        "right": key.is_right(answer),
        "best": [] if answer.response == "ahead" else key.best_moves or [],
        "payoff": key.payoff if answer.response == "ahead" else None,
        "earned": answer.bonus > 0,
    }


SCREENS = {
    "instructions": Screen(_show_instructions),
    "position": Screen(_show_position, _save_position),
    "feedback": Screen(_show_feedback),
}
