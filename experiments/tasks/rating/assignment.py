"""Who rates which games: always those that are furthest from the target."""

from collections import Counter, defaultdict
from random import Random

from experiments.blocks.games import create_trials
from experiments.blocks.tallies import People, Rows, count_arrivals
from experiments.judging.task import JudgingTask
from experiments.models import Block, Participant
from games.models import Game

Coverage = dict[str, Counter[int]]  # by condition and game id, the judgements given or promised


def pool_of(block: Block) -> list[Game]:
    """The games that are shared out, which those for everybody are not."""
    return list(block.recall("pool", lambda: list(block.games.exclude(pk__in=block.anchors.all()))))


def anchors_of(block: Block) -> list[Game]:
    return list(block.recall("anchors", lambda: list(block.anchors.all())))


def has_room(task: JudgingTask) -> bool:
    kind = Participant.Kind.HUMAN
    if count_arrivals(task.study, kind) < task.places():
        return True  # too few have come to meet the target, which spares a launch the counting
    return bool(_conditions_with_room(task, _coverage(task, kind)))


def assign(task: JudgingTask, participant: Participant, rng: Random) -> None:
    coverage = _coverage(task, participant.kind)
    conditions = task.open_conditions(participant)
    with_room = _conditions_with_room(task, coverage)
    candidates = [condition for condition in conditions if condition in with_room] or conditions
    condition = min(candidates, key=lambda candidate: (coverage[candidate].total(), rng.random()))
    task.keep_condition(participant, condition)
    judged = coverage[condition]
    neediest = sorted(pool_of(task.block), key=lambda game: (judged[game.pk], rng.random()))
    games = [*neediest[: task.settings.games_per_person], *anchors_of(task.block)]
    rng.shuffle(games)
    create_trials(task.block, participant, games, condition)


def _coverage(task: JudgingTask, kind: str) -> Coverage:
    def trials(people: People) -> Rows:
        theirs = task.block.trials.filter(participant__in=people.values("pk"))
        return theirs.values_list("condition", "game")

    coverage: Coverage = defaultdict(Counter)
    for (condition, game_id), count in task.tally("trials", kind, trials).items():
        coverage[condition][game_id] = count
    return coverage


def _conditions_with_room(task: JudgingTask, coverage: Coverage) -> list[str]:
    games = task.block.all_games
    return [
        condition
        for condition in task.conditions
        if any(coverage[condition][game.pk] < task.settings.target for game in games)
    ]
