"""A study's whole design as plain values, and a new study from them."""

from typing import Any, BinaryIO

from django import forms
from django.apps import apps
from django.db import transaction

from experiments.blocks.task import KINDS, Json, kind_of
from experiments.blocks.texts import all_texts
from experiments.design.lifecycle import free_slug
from experiments.design.presets import add_exits
from experiments.models import ExitReason, Question, QuizItem, RuleText, Study, StudySet
from experiments.recruiting.recruiters import OTHER, recruiter_named_by, recruiter_of, renew_codes
from games.models import Game
from groundwork.errors import InputError, quoted
from groundwork.uploads.documents import (
    fill_row,
    list_in,
    mapping_in,
    read_document,
    value_in,
    write_document,
)
from modeling.agents.fitted import LAPSE, Weights
from modeling.fits import fits_named_in, store_fit

_FORMAT = {"firstplay_design": 1}  # it comes last, so a file that is cut off lacks it
_QUIZ = ("condition", "prompt", "options", "answer", "explanation")
_SURVEY = ("key", "kind", "condition", "prompt", "low", "middle", "high")
# No codes, so that sharing a design gives none away.
_EXITS = ("reason", "message", "amount", "earns_reward")
_PARTS = ("games", "anchors", "sets", "texts", "rule_texts", "quiz", "survey", "exits", "fits")


def _settings_of(model: type[Study]) -> list[str]:
    local = ("id", "status", "citation")
    fields = (own for own in model._meta.fields if own.editable and not own.is_relation)
    return [own.name for own in fields if own.name not in local]


def describe(study: Study) -> Json:
    own = study.specific
    return {
        "kind": study.kind,
        **{name: getattr(own, name) for name in _settings_of(type(own))},
        "games": [game.code for game in study.games.all()],
        "anchors": [game.code for game in study.anchors.all()],
        "sets": {one.name: [game.code for game in one.games.all()] for one in study.sets.all()},
        "texts": all_texts(study),
        "rule_texts": dict(study.rule_texts.order_by("pk").values_list("game__code", "text")),
        "quiz": list(study.quiz_items.values(*_QUIZ)),
        "survey": list(study.questions.values(*_SURVEY)),
        "exits": list(study.exits.values(*_EXITS)),
        "fits": fits_named_in(
            getattr(own, name) for name in _settings_of(type(own)) if name.endswith("agent")
        ),
    }


def write_design(study: Study) -> str:
    return write_document(describe(study) | kind_of(study).describe_parts(study) | _FORMAT)


@transaction.atomic
def import_design(file: BinaryIO, name: str, *, owner: Any) -> Study:
    """A draft, under the design's short name if that is free."""
    design = read_document(file, name)
    if not isinstance(design, dict) or not design.keys() >= _FORMAT.keys():
        raise InputError(f"{name} is not a Firstplay design file, or it is cut off.")
    if any(design.pop(key) != str(version) for key, version in _FORMAT.items()):
        raise InputError(f"{name} comes from a newer Firstplay. Upgrade this one first.")
    try:
        return _create(design, owner)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _create(design: Json, owner: Any) -> Study:
    kind = value_in(
        design.pop("kind", ""), "kind", forms.ChoiceField(choices=[(k, k) for k in KINDS])
    )
    model = apps.get_model(kind, f"{kind}study")
    names, study = _settings_of(model), model(kind=kind, owner=owner)
    own_parts = {key: design.pop(key) for key in kind_of(study).own_parts if key in design}
    design = _later_settings(design) | design
    mapping_in(design, "The design", [*names, *_PARTS])
    settings = {name: design[name] for name in names}
    for key, policies in mapping_in(design["fits"], "fits").items():
        _store_fit(key, policies)
    study.texts = _texts(study, design["texts"])
    fill_row(study, settings | {"slug": free_slug(value_in(design["slug"], "slug"))}, "settings")
    _check_recruiter(study)
    study.games.set(games_in(design["games"], "games"))
    study.anchors.set(games_in(design["anchors"], "anchors"))
    for name, codes in mapping_in(design["sets"], "sets").items():
        fill_row(own := StudySet(study=study), {"name": name}, "sets")
        own.games.set(games_in(codes, f"sets: {name}"))
    for code, text in mapping_in(design["rule_texts"], "rule_texts").items():
        fill_row(RuleText(study=study, game=Game.of(code)), {"text": text}, "rule_texts")
    for part, row, keys in (("quiz", QuizItem, _QUIZ), ("survey", Question, _SURVEY)):
        for order, item in enumerate(list_in(design[part], part), 1):
            where = f"{part}, item {order}"
            fill_row(row(study=study, order=order), mapping_in(item, where, keys), where)
    _add_exits(study, design["exits"])
    kind_of(study).restore_parts(
        study, mapping_in(own_parts, "The design", kind_of(study).own_parts)
    )
    return study  # type: ignore[no-any-return]


def games_in(codes: Any, where: str) -> list[Game]:
    games: list[Game] = []
    for code in list_in(codes, where):
        game = Game.of(value_in(code, where))
        if game in games:
            raise InputError(f"{where} names {game} more than once. Give each game once.")
        games.append(game)
    return games


def _later_settings(design: Json) -> Json:
    """The first files of format 1 lack these."""
    return {"spare_places": "0", "recruiter": recruiter_named_by(design.get("person_param"))}


def _check_recruiter(study: Study) -> None:
    recruiter = recruiter_of(study)
    expected = recruiter.params[0]
    if recruiter == OTHER and not study.person_param:
        raise InputError("settings: person_param is empty, so recruiter must be open.")
    if recruiter != OTHER and study.person_param != expected:
        raise InputError(
            f"settings: recruiter {study.recruiter} goes with the person_param {quoted(expected)}. "
            "For any other parameter, set recruiter to other."
        )


def _store_fit(key: str, given: Any) -> None:
    """The weights of a fitted agent that the design names."""
    where, policies = f"fits: {key}", {}
    for games, own in mapping_in(given, where, ("usual", "misere")).items():
        lapse = value_in(
            mapping_in(own, where).get(LAPSE), where, forms.FloatField(min_value=1e-9, max_value=1)
        )
        weight = forms.FloatField(min_value=-1000, max_value=1000)
        policies[games] = {name: value_in(text, where, weight) for name, text in own.items()} | {
            LAPSE: lapse
        }
    if str(weights := Weights.from_json(policies, key)) != key:
        raise InputError(f"{where}: the weights have been changed.")
    store_fit(weights, as_newest=False)


def _texts(study: Study, given: Any) -> dict[str, str]:
    texts = all_texts(study)
    for key, text in mapping_in(given, "texts").items():
        if key not in texts:
            raise InputError(f"texts has an unknown name, {quoted(key)}.")
        texts[key] = value_in(text, f"texts: {key}", forms.CharField(max_length=50_000))
    return texts


def _add_exits(study: Study, given: Any) -> None:
    add_exits(study)
    exits = {way_out.reason: way_out for way_out in study.exits.all()}
    for written in list_in(given, "exits"):
        completed = mapping_in(written, "exits").get("reason") == ExitReason.COMPLETED
        item = {"earns_reward": str(completed)} | written
        reason = value_in(mapping_in(item, "exits", _EXITS)["reason"], "exits: reason").lower()
        if reason not in exits:
            raise InputError(
                f"exits: {quoted(reason)} is given twice, or is not of this kind of study."
            )
        fill_row(exits.pop(reason), item, f"exits: {reason}")
    renew_codes(study)
