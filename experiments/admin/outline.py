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
from experiments.blocks.rows import RowsField
from experiments.blocks.settings import Setting, settings_in
from experiments.blocks.task import Games, Json, Task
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
            is_drawn = isinstance(setting.form_field, RowsField)
            has_effect = value not in (None, "") and setting.name not in unused
            if setting.common and has_effect and not is_drawn:
                facts.append(_fact(self.task, setting))
        if self.task.source_label:
            source = self.block.source or self.task.without_a_source
            facts.append((self.task.source_label, str(source)))
        return facts

    def pictures(self) -> list[Any]:
        """Of the settings that are lists of rows, such as positions."""
        pictures = []
        for setting in settings_in(self.task.settings_class):
            if isinstance(setting.form_field, RowsField):
                pictures += setting.form_field.pictures(getattr(self.task.settings, setting.name))
        return pictures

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


def factor_outlines(study: Study) -> dict[str, dict[str, dict[Block, list[str]]]]:
    """By factor, level and block: what the level changes there, in words."""
    blocks = list(study.blocks.all())
    outlines: dict[str, dict[str, dict[Block, list[str]]]] = {}
    for factor, levels in study.factors:
        outlines[factor] = {level: {} for level in levels}
        for block in blocks:
            for level, changes in block.overrides.get(factor, {}).items():
                version = task_of(block.as_in({factor: level}))
                outlines[factor][level][block] = _changes_in_words(version, changes)
    return outlines


def _changes_in_words(version: Task, changes: Json) -> list[str]:
    if changes.get("skip"):
        return ["Left out"]
    changed = [
        setting for setting in settings_in(version.settings_class) if setting.name in changes
    ]
    words = [": ".join(_fact(version, setting)) for setting in changed]
    for key, text in changes.get("texts", {}).items():
        words.append(f"The text {key}: “{Truncator(text).chars(_LONGEST_VALUE)}”")
    return words


def _fact(task: Task, setting: Setting) -> tuple[str, str]:
    value = getattr(task.settings, setting.name)
    if isinstance(value, Decimal):
        value = f"{value:.2f} {task.study.currency}"
    if setting.name.endswith("_limit_seconds") and value == 0:
        value = "No limit"
    return str(setting.form_field.label or setting.name), in_words(setting.form_field, value)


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


def in_words(field: forms.Field, value: Any) -> str:
    if value in (None, ""):
        return "None"
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return f"{value:g}"
    labels = {str(stored): str(label) for stored, label in getattr(field, "choices", [])}
    values = value if isinstance(value, list | tuple) else [value]
    words = ", ".join(labels.get(str(part), str(part)) for part in values)
    return Truncator(words).chars(_LONGEST_VALUE)
