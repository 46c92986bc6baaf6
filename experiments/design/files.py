"""A study's whole design as plain values, and a new study from them."""

import math
from collections.abc import Callable
from typing import Any, BinaryIO

from django import forms
from django.db import transaction
from django.utils.text import slugify
from rest_framework import serializers

from experiments.blocks.factors import minutes_by_arm, versions_of
from experiments.blocks.registry import task_of
from experiments.blocks.settings import AgentField, settings_in
from experiments.blocks.task import Json
from experiments.blocks.texts import all_texts
from experiments.design import format1
from experiments.design.block_files import create_block, describe_block, texts_schema
from experiments.design.editing import follow_blocks, free_slug
from experiments.design.factors import describe_factors, restore_factors
from experiments.design.plans import describe_plan, read_plan
from experiments.design.unfinished import building
from experiments.models import Exit, RuleText, Study
from experiments.models.block import MAX_BLOCKS
from experiments.models.study import MAX_MINUTES, UNFINISHED
from experiments.recruiting.recruiters import OTHER, recruiter_named_by, recruiter_of
from experiments.tasks.play.ladder import LadderField
from games.codes import format_code, parse_code
from games.models import Game
from groundwork.errors import InputError, quoted
from groundwork.portions import create_in_portions
from groundwork.uploads.documents import read_document, write_document
from groundwork.uploads.schemas import (
    Names,
    Value,
    check_row,
    columns_of,
    list_of,
    mapping_of,
    read_value,
    save_row,
)
from modeling.agents.fitted import LAPSE, Weights
from modeling.fits import fits_named_in, store_fit

Finish = Callable[[Study], None]  # adds to a new study before anybody sees it, or refuses it
_MINUTES_FOR_CONSENT = 1
_FORMAT = "firstplay_design"
_PARAMS = ("person_param", "study_param", "submission_param")
_SETTINGS = (
    *("title", "slug", "contact", "people", "spare_places", "seed", "idle_minutes", "recruiter"),
    *("language", *_PARAMS),
    *("currency", "reward", "bonus_cap", "expected_minutes", "agent", "pool_size", "model_seed"),
)
# No codes, so that sharing a design gives none away.
_EXITS = ("reason", "message", "amount", "earns_reward")


def describe(study: Study) -> Json:
    return {
        **{name: getattr(study, name) for name in _SETTINGS},
        "link_params": study.link_names,
        "factors": describe_factors(study),
        "blocks": [describe_block(block) for block in study.blocks.all()],
        "plan": describe_plan(study),
        "texts": all_texts(study),
        "rule_texts": dict(study.rule_texts.order_by("pk").values_list("game__code", "text")),
        "exits": list(study.exits.values(*_EXITS)),
        "fits": fits_named_in(_agents_of(study)),
    }


def _agents_of(study: Study) -> list[str]:
    agents = [study.agent, *study.plan.get("agents", ())]
    blocks = list(study.blocks.all())
    versions = [version for block in blocks for version in versions_of(block)]
    for task in [*map(task_of, blocks), *versions]:
        for setting in settings_in(task.settings_class):
            if isinstance(setting.form_field, AgentField | LadderField):
                value = getattr(task.settings, setting.name)
                agents += value if isinstance(value, list) else [value]
    return agents


def write_design(study: Study) -> str:
    """The format comes last, so a file that is cut off lacks it."""
    return write_document(describe(study) | {_FORMAT: 2})


def import_design(
    file: BinaryIO, name: str, *, owner: Any, finish: Finish = lambda study: None
) -> Study:
    """A draft, under the design's short name if that is free."""
    design = read_document(file, name, nulls_are_empty_in="factors")
    if not isinstance(design, dict) or _FORMAT not in design:
        raise InputError(
            f"{name} is not a Firstplay design file, or it is cut off: it lacks {_FORMAT}: 2."
        )
    version = design.pop(_FORMAT)
    if version not in ("1", "2"):
        raise InputError(f"{name} comes from a newer Firstplay. Upgrade this one first.")
    try:
        current = format1.upgrade(design) if version == "1" else design
        return create_study(current, owner=owner, finish=finish)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def create_study(design: Json, *, owner: Any, finish: Finish = lambda study: None) -> Study:
    """From a design as it is read, with every value as text. It needs no transaction."""
    study = Study()
    given = read_value(design, _schema(study))
    with building(study, owner=owner):
        _build(study, given, owner)
        finish(study)
    return study


def _build(study: Study, given: Json, owner: Any) -> None:
    for key, policies in given.get("fits", {}).items():
        _store_fit(key, policies)
    _set_up(study, given)
    for number, written in enumerate(given.get("blocks", []), 1):
        try:
            create_block(study, written, user=owner)
        except InputError as error:
            raise InputError(f"block {_name_of(written, number)}: {error}") from None
    restore_factors(study, given.get("factors", {}))
    follow_blocks(study)
    if "expected_minutes" not in given:
        _estimate_minutes(study)
    _add_rule_texts(study, given.get("rule_texts", {}))
    _change_exits(study, given.get("exits", []))


def _schema(study: Study) -> Names:
    weights = mapping_of(Value(forms.FloatField(min_value=-1000, max_value=1000)))
    exit_fields = columns_of(Exit, _EXITS)
    exit_fields["reason"].required = True
    return Names(
        {
            **columns_of(Study, _SETTINGS),
            **columns_of(Study, ["link_params"], as_lines=["link_params"]),
            "factors": mapping_of(serializers.JSONField()),
            # Each is checked by itself, once its task is known.
            "blocks": list_of(mapping_of(serializers.JSONField()), most=MAX_BLOCKS),
            "plan": mapping_of(serializers.JSONField()),  # checked once its agents' fits are stored
            "texts": texts_schema(study),
            "rule_texts": mapping_of(Value(forms.CharField())),
            "exits": list_of(Names(exit_fields), most=50),
            "fits": mapping_of(mapping_of(weights)),
        }
    )


def _name_of(written: Json, number: int) -> str:
    key = written.get("key")
    return quoted(key) if isinstance(key, str) else str(number)


def _set_up(study: Study, given: Json) -> None:
    """The recruiter and its link parameters each follow from the other, if one is left out."""
    study.recruiter = given.get("recruiter") or recruiter_named_by(given.get("person_param", ""))
    defaults = dict(zip(_PARAMS, recruiter_of(study).params, strict=True))
    for name, value in (defaults | given).items():
        if name in _SETTINGS:
            setattr(study, name, value)
    study.link_params = given.get("link_params", "")
    study.texts = all_texts(study) | given.get("texts", {})
    if "plan" in given:
        study.plan = read_plan(given["plan"]).as_json()
    study.status = UNFINISHED
    with transaction.atomic():
        study.slug = free_slug(study.slug or slugify(study.title)[:50] or "study")
        check_row(study, but=["status"])
        study.save()
    _check_recruiter(study)


def _estimate_minutes(study: Study) -> None:
    """The consent form promises this time, so a fixed default could be far off."""
    in_blocks = max(minutes_by_arm(study))
    study.expected_minutes = min(math.ceil(in_blocks) + _MINUTES_FOR_CONSENT, MAX_MINUTES)
    study.save(update_fields=["expected_minutes"])


def _check_recruiter(study: Study) -> None:
    recruiter = recruiter_of(study)
    expected = recruiter.params[0]
    if recruiter == OTHER and not study.person_param:
        raise InputError("person_param is empty, so recruiter must be open.")
    if recruiter != OTHER and study.person_param != expected:
        raise InputError(
            f"recruiter {study.recruiter} goes with the person_param {quoted(expected)}. "
            "For any other parameter, set recruiter to other."
        )


def _store_fit(key: str, policies: dict[str, dict[str, float]]) -> None:
    """The weights of a fitted agent that the design names."""
    is_whole = policies.keys() == {"usual", "misere"} and all(
        0 < policy.get(LAPSE, 0) <= 1 for policy in policies.values()
    )
    if not is_whole or str(Weights.from_json(policies, key)) != key:
        raise InputError(f"fits: {key}: the weights have been changed.")
    store_fit(Weights.from_json(policies, key), as_newest=False)


def _add_rule_texts(study: Study, written: dict[str, str]) -> None:
    by_code: dict[str, RuleText] = {}
    for typed, text in written.items():
        code = format_code(parse_code(typed))
        if code in by_code:
            raise InputError(f"rule_texts names {code} more than once. Give each game once.")
        by_code[code] = RuleText(study=study, text=text)
        check_row(by_code[code], "rule_texts", but=["study", "game"])
    for game in Game.named(by_code):
        by_code[game.code].game = game
    create_in_portions(by_code.values())


def _change_exits(study: Study, written: list[Json]) -> None:
    exits = {way_out.reason: way_out for way_out in study.exits.all()}
    for values in written:
        way_out = exits.pop(values["reason"], None)
        if not way_out:
            raise InputError(
                f"exits: {quoted(values['reason'])} is given twice, or no block leads to it."
            )
        for name, value in values.items():
            setattr(way_out, name, value)
        save_row(way_out, f"exits: {way_out.reason}")
