"""The paper's experiments, as lists of blocks."""

from collections.abc import Iterable
from dataclasses import fields
from decimal import Decimal
from itertools import chain
from typing import Any

from django.db import transaction

from experiments.blocks.registry import task_class
from experiments.blocks.texts import all_texts
from experiments.blocks.wording import Quiz, Survey
from experiments.design import stock
from experiments.design.editing import add_block, follow_blocks
from experiments.design.translating import translate_study
from experiments.models import Block, ExitReason, Study
from experiments.models.study import new_seed
from experiments.tasks.play import wording as play_wording
from experiments.tasks.play.settings import TO_THE_EXIT
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.rating import wording as rating_wording
from experiments.tasks.watch import wording as watch_wording
from experiments.tasks.watch.sampling import sample
from games.catalogue import CATALOGUE, PLAY_SETS, TIC_TAC_TOE, WATCH_SETS
from games.models import Game
from groundwork.languages.formats import ENGLISH

Sets = Iterable[Iterable[str]]  # of canonical codes
_GAMES_PER_RATER = 10
# At about the paper's rate: 25 minutes in all, of which the instructions take 2.
_PLAY_PAY = {"reward": Decimal("5.25"), "lobby_pay": Decimal("12.50")}
_FOR_INSTRUCTIONS = Decimal("0.45")


@transaction.atomic
def empty_study(**values: Any) -> Study:
    """A draft with no blocks, and with its own copy of all the default words."""
    study = Study(**values)
    study.texts = all_texts(study)
    study.save()
    follow_blocks(study)
    return study


@transaction.atomic
def rating_study(
    ask: str, *, games: Iterable[Game] | None = None, create_game: bool = True, **values: Any
) -> Study:
    """On the paper's games unless others are given. `values` are the study's or its blocks'."""
    chosen = Game.objects.filter(code__in=CATALOGUE) if games is None else games
    pool = [game for game in chosen if game.code != TIC_TAC_TOE]
    values["games_per_person"] = min(values.get("games_per_person", _GAMES_PER_RATER), len(pool))
    blocks = _build(["rating", "invent"], rating_wording, values | {"ask": ask})
    blocks["rating"].games.set(pool)
    blocks["invent"].skip = not create_game
    blocks["invent"].save()
    return blocks["rating"].study


@transaction.atomic
def play_study(ask: str, *, sets: Sets = PLAY_SETS, **values: Any) -> Study:
    values = {**_PLAY_PAY, "if_cut_short": TO_THE_EXIT, "ask": ask, **values}
    block = _build(["play"], play_wording, {"disclose_opponent": False, **values})["play"]
    add_sets(block, sets)
    block.study.exits.filter(reason=ExitReason.NO_PARTNER).update(amount=_FOR_INSTRUCTIONS)
    return block.study


@transaction.atomic
def watch_study(
    ask: str, *, sets: Sets | None = None, source: Study | None = None, **values: Any
) -> Study:
    """With no `source`, a job fills it with self-play."""
    values = {"sample_seed": new_seed(), "ask": ask, **values}
    block = _build(["watch"], watch_wording, values)["watch"]
    block.source = source
    block.save()
    add_sets(block, _sets_to_watch(source) if sets is None else sets)
    sample(block)
    return block.study


def add_sets(block: Block, sets: Sets) -> None:
    """Games that everybody gets are left out of them."""
    for number, codes in enumerate(sets, 1):
        games = set(Game.named(codes))
        block.sets.create(name=f"Set {number}").games.set(games - {*block.anchors.all()})


def _sets_to_watch(source: Study | None) -> Sets:
    """The paper's, unless the source is about other games."""
    if not source or {game.code for game in source.all_games}.issuperset(chain(*WATCH_SETS)):
        return WATCH_SETS
    played = source.blocks.filter(task="play", sets__isnull=False).first()
    game_sets = played.sets.all() if played else []
    return [[game.code for game in game_set.games.all()] for game_set in game_sets]


def _build(tasks: list[str], words: Any, values: dict[str, Any]) -> dict[str, Block]:
    """A quiz, the tasks and a survey. Each value goes to the blocks that have such a setting."""
    tasks = ["quiz", *tasks, "questionnaire"]
    values = {"after_early_end": True, **values}
    settings = {task: _settings_among(values, task) for task in tasks}
    of_blocks = set(chain(*settings.values()))
    study = empty_study(**{name: value for name, value in values.items() if name not in of_blocks})
    study.texts |= getattr(words, "STUDY_PAGES", {})
    study.save()
    blocks = {task: add_block(study, task, paper_key(task), **settings[task]) for task in tasks}
    for task in tasks:
        blocks[task].texts = stock.as_in_a_preset(task)
        blocks[task].save()
    blocks[tasks[1]].anchors.add(Game.of(TIC_TAC_TOE))
    _add_quiz(blocks["quiz"], words.QUIZ)
    _add_survey(blocks["questionnaire"], words.SURVEY)
    follow_blocks(study)
    if study.language != ENGLISH:
        translate_study(study, source=ENGLISH)
        for block in blocks.values():
            block.refresh_from_db(fields=["texts"])
    return blocks


def paper_key(task: str) -> str:
    return "survey" if task == "questionnaire" else task


def _settings_among(values: dict[str, Any], task: str) -> dict[str, Any]:
    names = {field.name for field in fields(task_class(task).settings_class)}
    return {name: value for name, value in values.items() if name in names}


def _add_quiz(block: Block, quiz: Quiz) -> None:
    for order, (condition, prompt, options, answer, explanation) in enumerate(quiz, 1):
        block.quiz_items.create(
            order=order,
            condition=condition,
            prompt=prompt,
            options="\n".join(options),
            answer=answer,
            explanation=explanation,
        )


def _add_survey(block: Block, survey: Survey) -> None:
    for order, (key, condition, prompt, labels) in enumerate(survey, 1):
        block.questions.create(
            order=order,
            key=key,
            condition=condition,
            prompt=prompt,
            kind=Question.Kind.SLIDER if labels else Question.Kind.TEXT,
            **dict(zip(("low", "middle", "high"), labels, strict=False)),
        )
