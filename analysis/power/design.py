"""A study's design as power sees it."""

from collections import defaultdict

from experiments.blocks.factors import CONDITION, arms_of
from experiments.blocks.registry import task_of
from experiments.blocks.shuffling import balanced_orders, shuffle_names
from experiments.judging.task import BOTH, NOTHING
from experiments.models import Block, Study
from experiments.models.block import Levels
from experiments.tasks.play.assignment import OPPONENTS
from experiments.tasks.play.settings import Opponents
from experiments.tasks.rating.assignment import anchors_of, pool_of
from modeling.statistics.power.blueprint import Arm, Blueprint, Part
from modeling.statistics.predictions import Boards

TASKS = ("rating", "play", "watch")


def blueprint_of(study: Study) -> Blueprint:
    blocks = study.blocks_in_use
    arms = []
    for levels in list(arms_of(study).values()) or [{}]:
        versions = [block.as_in(levels) for block in blocks if block.task in TASKS]
        parts = [_part_of(version, levels) for version in versions if not version.skip]
        arms.append(Arm(levels, _with_games(parts)))
    orders = {
        name: balanced_orders([block.key for block in blocks if block.shuffle == name])
        for name in shuffle_names(study)
    }
    stimuli = defaultdict(list)
    for block in blocks:
        for stimulus in block.stimuli.select_related("game").prefetch_related("stops"):
            pieces = tuple(stop.move - 1 for stop in stimulus.stops.all())
            code = stimulus.game.code
            stimuli[block.key, code].append(Boards(code, tuple(stimulus.cells), pieces))
    return Blueprint(arms, orders, dict(stimuli))


def _with_games(parts: list[Part]) -> list[Part]:
    """Less those whose games come from a task that is not simulated."""
    kept: dict[str, Part] = {}
    for part in parts:
        if not part.games_from or part.games_from in kept:
            kept[part.key] = part
    return list(kept.values())


def _part_of(block: Block, levels: Levels) -> Part:
    settings = task_of(block).settings
    ask = levels[CONDITION] if settings.ask == BOTH else settings.ask
    lots = _lots_of(block)
    lots_each = 1
    rounds = 1
    ladder = []
    if block.task == "rating":
        lots_each = len(lots) if settings.games_per_person is None else settings.games_per_person
    if block.task == "play":
        rounds = settings.rounds
        opponents = settings.opponents
        if opponents == Opponents.BOTH:
            opponents = levels[OPPONENTS]
        if opponents == Opponents.MODEL:
            ladder = settings.ladder
    return Part(
        key=block.key,
        task=block.task,
        ask="" if ask == NOTHING else str(ask),
        levels=tuple(levels[factor] for factor in block.overrides),
        lots=lots,
        lots_each=lots_each,
        anchors=tuple(game.code for game in anchors_of(block)),
        games_from=block.games_from.key if block.games_from else "",
        rounds=rounds,
        opponents=tuple(ladder),
        clicks=settings.clicks if block.task == "watch" else 0,
    )


def _lots_of(block: Block) -> tuple[tuple[str, ...], ...]:
    if block.task == "rating":
        return tuple((code,) for code in sorted(game.code for game in pool_of(block)))
    anchors = set(anchors_of(block))
    return tuple(
        tuple(game.code for game in game_set.all_games if game not in anchors)
        for game_set in block.sets.all()
    )
