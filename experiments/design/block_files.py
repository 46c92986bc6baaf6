"""One block as it stands in a design file."""

from collections import Counter
from typing import Any

from django import forms
from rest_framework import serializers

from experiments.blocks.registry import installed_tasks, task_of
from experiments.blocks.settings import settings_in
from experiments.blocks.task import Games, Json, Task
from experiments.blocks.texts import all_texts
from experiments.design.editing import add_block, free_key, move_block
from experiments.models import Block, Study, StudySet
from experiments.researchers.access import readable_studies
from games.codes import format_code, parse_code
from games.lists import MAX_GAMES
from games.models import Game
from groundwork.errors import InputError, quoted
from groundwork.uploads.documents import as_read
from groundwork.uploads.schemas import (
    Names,
    Value,
    columns_of,
    list_of,
    mapping_of,
    read_value,
    save_row,
)

MAX_TEXT_LENGTH = 50_000


def describe_block(block: Block) -> Json:
    task = task_of(block)
    described = {"key": block.key, "task": block.task, "skip": block.skip}
    described["shuffle"] = block.shuffle
    described |= vars(task.settings)
    if block.games_from:
        described["games_from"] = block.games_from.key
    elif task.games == Games.LIST:
        described |= {"games": _codes(block.games), "anchors": _codes(block.anchors)}
    elif task.games == Games.SETS:
        sets = {game_set.name: _codes(game_set.games) for game_set in block.sets.all()}
        described |= {"sets": sets, "anchors": _codes(block.anchors)}
    if task.source_label:
        described["source"] = block.source and block.source.slug
    return described | task.describe_parts() | {"texts": all_texts(block)}


def _codes(games: Any) -> list[str]:
    return list(games.values_list("code", flat=True))


def copy_block(block: Block, *, user: Any) -> Block:
    """The copy follows the original. Call it while `editing`."""
    described = describe_block(block) | {"key": free_key(block.study, block.key)}
    copy = create_block(block.study, as_read(described), user=user)
    copy.overrides = block.overrides
    copy.save()
    move_block(copy, block.order + 1)
    return copy


def create_block(study: Study, written: Json, *, user: Any) -> Block:
    """At the end of the study. Its source must be a study that `user`, if any, may see."""
    names = forms.ChoiceField(choices=[(name, name) for name in installed_tasks()])
    name = read_value(written.get("task", ""), Value(names), "task")
    block = add_block(study, name)
    task = task_of(block)
    given = read_value(written, _schema_of(task))
    block.key = given.get("key", block.key)
    block.skip = given.get("skip", False)
    block.shuffle = given.get("shuffle", "")
    block.texts |= given.get("texts", {})
    if "games_from" in given:
        block.games_from = _earlier_block(block, given)
    if given.get("source"):
        block.source = _source(task, given, user)
    if study.blocks.filter(key=block.key).exclude(pk=block.pk).exists():
        raise InputError(f"key: Another block is named {quoted(block.key)}.")
    task.change_settings(**{name: given[name] for name in vars(task.settings) if name in given})
    _add_games(task, given)
    task.restore_parts(given)
    return block


def texts_schema(owner: Study | Block) -> Names:
    return Names(
        {key: Value(forms.CharField(max_length=MAX_TEXT_LENGTH)) for key in all_texts(owner)}
    )


def _schema_of(task: Task) -> Names:
    fields = columns_of(Block, ["key", "skip", "shuffle"])
    fields["task"] = _word()
    for setting in settings_in(task.settings_class):
        fields[setting.name] = Value(setting.form_field)
    if task.games != Games.NONE:
        fields |= {"games": _game_list(), "anchors": _game_list(), "games_from": _word()}
    if task.games == Games.SETS:
        fields["sets"] = mapping_of(_game_list())
    if task.source_label:
        fields["source"] = Value(forms.CharField(required=False))
    return Names(fields | task.part_fields() | {"texts": texts_schema(task.block)})


def _word() -> Value:
    return Value(forms.CharField())


def _game_list() -> serializers.Field:
    return list_of(_word(), most=MAX_GAMES)


def _earlier_block(block: Block, given: Json) -> Block:
    if any(given.get(name) for name in ("games", "anchors", "sets")):
        raise InputError("games_from: The block names games too. Give one or the other.")
    earlier = block.study.blocks.exclude(pk=block.pk)
    with_games = {other.key: other for other in earlier if task_of(other).games != Games.NONE}
    if given["games_from"] not in with_games:
        raise InputError(
            f"games_from: {quoted(given['games_from'])} is not an earlier block with games. "
            f"Those are: {', '.join(with_games) or 'none'}."
        )
    return with_games[given["games_from"]]


def _source(task: Task, given: Json, user: Any) -> Study | None:
    """Another lab lacks the source. That is no loss if the file holds what was taken from it."""
    studies = readable_studies(user) if user else Study.objects.all()
    source: Study | None = task.sources(studies).filter(slug=given["source"]).first()
    if not source and not any(name in given for name in task.part_fields()):
        raise InputError(f"source: You have no study {quoted(given['source'])} that it can show.")
    return source


def _add_games(task: Task, given: Json) -> None:
    block = task.block
    block.anchors.set(_games(given.get("anchors", []), "anchors"))
    if task.games == Games.LIST:
        block.games.set(_games(given.get("games", []), "games"))
        return
    if given.get("games") and given.get("sets"):
        raise InputError("sets: The block has games too, which are one set. Give one or the other.")
    sets = {"Set 1": given["games"]} if given.get("games") else given.get("sets", {})
    for name, codes in sets.items():
        game_set = StudySet(block=block, name=read_value(name, _word(), "sets"))
        save_row(game_set, "sets")
        game_set.games.set(_games(codes, f"sets: {name}"))


def _games(codes: list[str], where: str) -> list[Game]:
    named = Counter(format_code(parse_code(code)) for code in codes)
    for code, times in named.items():
        if times > 1:
            raise InputError(f"{where} names {code} more than once. Give each game once.")
    return Game.named(named)
