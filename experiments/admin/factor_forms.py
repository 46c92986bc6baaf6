"""The forms for a factor's levels, and for what one level changes in one block."""

from typing import Any

from django import forms

from experiments.admin.outline import in_words
from experiments.admin.texts import TextsForm
from experiments.blocks.factors import MAX_LEVELS
from experiments.blocks.registry import task_of
from experiments.blocks.settings import settings_in
from experiments.blocks.task import Json
from experiments.blocks.texts import all_texts
from experiments.design.factors import MAX_NAME_LENGTH, rename_levels, set_factor
from experiments.models import Block, Study
from experiments.researchers.amounts import QueriesAmounts

_SPARE_LEVELS = 4


def _name_field(label: str, **options: Any) -> forms.SlugField:
    invalid = "Use only the letters a to z, digits, hyphens and underscores, with no spaces."
    return forms.SlugField(
        label=label, max_length=MAX_NAME_LENGTH, error_messages={"invalid": invalid}, **options
    )


class FactorForm(forms.Form):
    """A level keeps what it changes when it is renamed, so each has a box of its own."""

    name = _name_field(
        "Name of the factor",
        help_text="One word, such as pace. The export has it as the column factor_pace.",
    )
    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, study: Study, factor: str) -> None:
        super().__init__(data, label_suffix="")
        self.study = study
        self.factor = factor
        self.levels = study.levels_by_factor.get(factor, [])
        self.initial = {"name": factor, "shown": " ".join(self.levels)}
        for number in range(1, MAX_LEVELS + 1):
            self.fields[f"level_{number}"] = _name_field(f"Level {number}", required=False)
        for number, level in enumerate(self.levels, 1):
            self.initial[f"level_{number}"] = level

    def _level_fields(self) -> list[forms.BoundField]:
        return [self[f"level_{number}"] for number in range(1, MAX_LEVELS + 1)]

    def levels_in_view(self) -> list[forms.BoundField]:
        return self._level_fields()[: max(len(self.levels) + 1, _SPARE_LEVELS)]

    def folded_levels(self) -> list[forms.BoundField]:
        return self._level_fields()[len(self.levels_in_view()) :]

    def has_a_folded_level(self) -> bool:
        return any(field.value() for field in self.folded_levels())

    def clean_shown(self) -> None:
        if self.cleaned_data["shown"] != self.initial["shown"]:
            self.add_error(
                None,
                f"Somebody changed the levels to {', '.join(self.levels)} after you opened the "
                "page. Go back to Design, and open the factor again.",
            )

    def save(self) -> str:
        """Call it while `editing`. Return the factor in words."""
        name = self.cleaned_data["name"]
        typed = [self.cleaned_data[field.name] for field in self._level_fields()]
        levels = [level for level in typed if level]
        if self.factor:
            rename_levels(self.study, self.factor, name, self._new_names(typed))
        set_factor(self.study, name, levels, replacing=self.factor)
        return f"“{name}”, with the levels {', '.join(levels)}"

    def _new_names(self, typed: list[str]) -> dict[str, str]:
        """A name that moves to another box is the same level, or it would take on another's."""
        names = {}
        for old, in_its_box in zip(self.levels, typed, strict=False):
            if old in typed:
                names[old] = old
            elif in_its_box and in_its_box not in self.levels:
                names[old] = in_its_box
        return names


class LevelForm(QueriesAmounts, forms.Form):
    """A block as one level has it. Whatever differs from the block itself is the level's."""

    skip = forms.BooleanField(label="Leave the block out at this level", required=False)

    def __init__(self, data: Any, block: Block, factor: str, level: str) -> None:
        super().__init__(data, label_suffix="")
        self.block = block
        self.stored = block.overrides.get(factor, {}).get(level, {})
        self.own_values = vars(task_of(block).settings)
        version = block.as_in({factor: level})
        task = task_of(version)
        self.texts = TextsForm(data, version, prefix="texts")
        self.initial = vars(task.settings) | {"skip": self.stored.get("skip", False)}
        all_settings = settings_in(task.settings_class)
        self.settings = [setting for setting in all_settings if not setting.for_everybody]
        for setting in self.settings:
            field = setting.form_field
            self.fields[setting.name] = field
            if setting.name in self.stored:
                own_value = in_words(field, self.own_values[setting.name])
                field.help_text = f"This level changes it. The block has: {own_value}."

    def _is_in_view(self, setting: Any) -> bool:
        return bool(setting.common or setting.name in self.stored or self[setting.name].errors)

    def settings_in_view(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in self.settings if self._is_in_view(setting)]

    def folded_settings(self) -> list[forms.BoundField]:
        return [self[setting.name] for setting in self.settings if not self._is_in_view(setting)]

    def changes(self) -> Json:
        """A stored change that was left alone stays, even if the block has that value too."""
        changes = {"skip": self.cleaned_data["skip"]}
        for setting in self.settings:
            name = setting.name
            was_left = name in self.stored and name not in self.changed_data
            if was_left or self.cleaned_data[name] != self.own_values[name]:
                changes[name] = self.cleaned_data[name]
        own_texts = all_texts(self.block)
        texts = dict(self.stored.get("texts", {}))
        for key in self.texts.changed_data:
            texts[key] = self.texts.cleaned_data[key]
        changes["texts"] = {key: text for key, text in texts.items() if text != own_texts[key]}
        return changes
