"""What the Design page says about each block."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.utils.text import Truncator

from experiments.blocks.checks import problems_in, warnings_in
from experiments.blocks.factors import CONDITION, arms_of
from experiments.blocks.games import games_each
from experiments.blocks.registry import task_of
from experiments.blocks.settings import settings_in
from experiments.blocks.task import Games, Task
from experiments.models import Block, Study
from games.models import Game

Arms = dict[str, dict[str, str]]

_SHOWN_AT_ONCE = 12
_MOST_DRAWN = 200
_ROWS_AT_ONCE = 3
_LONGEST_VALUE = 160


@dataclass(frozen=True)
class GameRow:
    """Games under one heading. The first few are in view, and the others are folded away."""

    heading: str
    games: list[Game]

    @property
    def in_view(self) -> list[Game]:
        return self.games[:_SHOWN_AT_ONCE]

    @property
    def folded(self) -> list[Game]:
        return self.games[_SHOWN_AT_ONCE:_MOST_DRAWN]

    @property
    def undrawn(self) -> int:
        return max(0, len(self.games) - _MOST_DRAWN)


class Outline:
    def __init__(self, task: Task, arms: Arms) -> None:
        self.task = task
        self.block = task.block
        self.minutes = task.minutes()
        self.problems = problems_in(task)
        self.warnings = warnings_in(task)
        self.previews = _arms_to_preview(task, arms)

    def facts(self) -> list[tuple[str, str]]:
        """The common settings, each as its label and its value in words."""
        facts = []
        unused = self.task.unused_settings()
        for setting in settings_in(self.task.settings_class):
            value = getattr(self.task.settings, setting.name)
            if isinstance(value, Decimal):
                value = f"{value:.2f} {self.block.study.currency}"
            if setting.common and value not in (None, "") and setting.name not in unused:
                label = setting.form_field.label or setting.name
                facts.append((str(label), _in_words(setting.form_field, value)))
        if self.task.source_label:
            source = self.block.source or self.task.without_a_source
            facts.append((self.task.source_label, str(source)))
        return facts

    def items(self) -> list[Any]:
        model = self.task.item_model
        return list(model.objects.filter(block=self.block)) if model else []

    def games_each(self) -> int:
        return games_each(self.block)

    def rows_in_view(self) -> list[GameRow]:
        return self._game_rows[:_ROWS_AT_ONCE]

    def folded_rows(self) -> list[GameRow]:
        return self._game_rows[_ROWS_AT_ONCE:]

    @cached_property
    def _game_rows(self) -> list[GameRow]:
        if self.task.games == Games.NONE:
            return []
        return [row for row in _game_rows(self.block) if row.games]


def outlines_of(study: Study) -> list[Outline]:
    arms = arms_of(study)
    return [Outline(task_of(block), arms) for block in study.blocks.all()]


def _arms_to_preview(task: Task, arms: Arms) -> dict[str, str]:
    """An arm for each version of the block, by the levels that make it that version."""
    block = task.block
    factors = {*block.overrides, *task.own_factors}
    if not task.is_main:  # its items or the instructions that it shows may differ
        factors.add(CONDITION)
    previews: dict[str, str] = {}
    for arm, levels in arms.items():
        if block.skip or not block.as_in(levels).skip:
            version = "/".join(name for factor, name in levels.items() if factor in factors)
            previews.setdefault(version, arm)
    return previews or {"": ""}


def _game_rows(block: Block) -> list[GameRow]:
    if block.games_from:
        return [GameRow(f"The games that the person had in “{block.games_from}”", block.all_games)]
    rows = [
        GameRow("For everybody", list(block.anchors.all())),
        GameRow("Games", list(block.games.all())),
    ]
    for game_set in block.sets.prefetch_related("games"):
        rows.append(GameRow(game_set.name, list(game_set.games.all())))
    return rows


def _in_words(field: forms.Field, value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return f"{value:g}"
    labels = {str(stored): str(label) for stored, label in getattr(field, "choices", [])}
    values = value if isinstance(value, list | tuple) else [value]
    words = ", ".join(labels.get(str(part), str(part)) for part in values)
    return Truncator(words).chars(_LONGEST_VALUE)
