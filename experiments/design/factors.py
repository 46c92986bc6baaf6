"""Editing a study's factors, and their place in a design file. Edits are made while `editing`."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from django import forms
from rest_framework import serializers

from experiments.blocks.factors import MAX_ARMS, MAX_FACTORS, MAX_LEVELS
from experiments.blocks.registry import task_of
from experiments.blocks.settings import settings_in, to_json
from experiments.blocks.task import Json
from experiments.design.block_files import texts_schema
from experiments.models import Block, Study
from experiments.researchers.making_way import remove_spoilt
from groundwork.errors import InputError, quoted
from groundwork.uploads.schemas import Names, Value, mapping_of, read_value, unknown_name

MAX_NAME_LENGTH = 30


def set_factor(study: Study, name: str, levels: list[str], *, replacing: str = "") -> None:
    """Add a factor, or give one another name and other levels."""
    factors = study.levels_by_factor
    if name != replacing and name in factors:
        raise InputError(f"Another factor is named {quoted(name)}.")
    if not 2 <= len(levels) <= MAX_LEVELS:
        raise InputError(f"A factor has from 2 to {MAX_LEVELS} levels.")
    if len(set(levels)) < len(levels):
        raise InputError("Give each level a name of its own.")
    place = list(factors).index(replacing) if replacing else len(factors)
    changed = list(study.factors)
    changed[place : place + 1] = [[name, levels]]
    if len(changed) > MAX_FACTORS:
        raise InputError(f"A study has at most {MAX_FACTORS} factors.")
    arms = math.prod(len(names) for _, names in changed)
    if arms > MAX_ARMS:
        raise InputError(f"That makes {arms} arms, and a study has at most {MAX_ARMS}.")
    study.factors = changed
    study.save(update_fields=["factors"])


def rename_levels(study: Study, factor: str, new_factor: str, names: Mapping[str, str]) -> None:
    """Keep what each level changes under its new name. A level that `names` lacks is removed."""
    is_the_same = all(names.get(level) == level for level in study.levels_by_factor[factor])
    if new_factor == factor and is_the_same:
        return
    remove_spoilt(study.participants.filter(drawn_levels__factor=factor))
    for block in study.blocks.all():
        by_level = block.overrides.pop(factor, {})
        kept = {names[level]: changes for level, changes in by_level.items() if level in names}
        if kept:
            block.overrides[new_factor] = kept
        block.save()


def remove_factor(study: Study, factor: str) -> None:
    rename_levels(study, factor, factor, {})
    study.factors = [[name, levels] for name, levels in study.factors if name != factor]
    study.save(update_fields=["factors"])


def override(block: Block, factor: str, level: str, changes: Json) -> None:
    """Replace all that a level changes in a block. `changes` are as a form has cleaned them."""
    task = task_of(block)
    settings = {name: value for name, value in changes.items() if name in vars(task.settings)}
    as_stored = to_json(dataclasses.replace(task.settings, **settings))
    stored = {name: as_stored[name] for name in settings}
    stored |= {name: changes[name] for name in ("skip", "texts") if changes.get(name)}
    by_level = block.overrides.pop(factor, {}) | {level: stored}
    by_level = {name: changed for name, changed in by_level.items() if changed}
    if by_level:
        block.overrides[factor] = by_level
    block.save()


def describe_factors(study: Study) -> Json:
    blocks = list(study.blocks.all())
    described: Json = {}
    for factor, levels in study.factors:
        described[factor] = {level: {} for level in levels}
        for block in blocks:
            for level, changes in block.overrides.get(factor, {}).items():
                described[factor][level][block.key] = _describe_changes(block, changes)
    return described


def _describe_changes(block: Block, changes: Json) -> Json:
    """In the order of the block's own description. An empty setting must not read as left out."""
    names = ["skip", *vars(task_of(block).settings), "texts"]
    return {
        name: "" if changes[name] is None else changes[name] for name in names if name in changes
    }


def restore_factors(study: Study, written: Mapping[str, Any]) -> None:
    """For a new study that already has its blocks."""
    blocks = {block.key: block for block in study.blocks.all()}
    for factor, written_levels in written.items():
        where = f"factors: {_read_name(factor, 'factors')}"
        levels = _read_mapping(written_levels, where)
        names = [_read_name(level, where) for level in levels]
        try:
            set_factor(study, factor, names)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        for level, by_block in levels.items():
            for key, changes in _read_mapping(by_block, f"{where}: {level}").items():
                if key not in blocks:
                    raise InputError(f"{where}: {level}: {unknown_name(key, blocks)}")
                given = _read_changes(
                    blocks[key], changes, f"{where}: {level}: block {quoted(key)}"
                )
                override(blocks[key], factor, level, given)


def _read_name(name: str, where: str) -> str:
    field = forms.SlugField(max_length=MAX_NAME_LENGTH, strip=False)
    return str(read_value(name, Value(field), f"{where}: {quoted(name)}"))


def _read_mapping(written: Any, where: str) -> Json:
    """A level that changes nothing may be written with no value."""
    return dict(read_value(written or {}, mapping_of(serializers.JSONField()), where))


def _read_changes(block: Block, written: Any, where: str) -> Json:
    task = task_of(block)
    fields: dict[str, serializers.Field] = {"skip": Value(forms.BooleanField(required=False))}
    for setting in settings_in(task.settings_class):
        if not setting.for_everybody:
            fields[setting.name] = Value(setting.form_field, as_lines=True)
    changes = _read_mapping(written, where)
    fixed = {*vars(task.settings), *task.part_fields(), "games", "sets", "anchors", "games_from"}
    for name in changes:
        if name in fixed and name not in fields:
            raise InputError(
                f"{where}: {name} cannot differ between arms. Use two blocks, and leave each out "
                "of some levels with skip."
            )
    return dict(read_value(changes, Names(fields | {"texts": texts_schema(block)}), where))
