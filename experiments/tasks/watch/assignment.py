"""Who watches what: the set, the condition and the matches that have the fewest watchers."""

from collections import Counter, defaultdict
from random import Random
from typing import Any

from experiments.blocks.games import create_trials
from experiments.blocks.tallies import People, Rows, count_arrivals
from experiments.judging.task import JudgingTask
from experiments.models import Block, Participant, Trial
from experiments.tasks.watch.models import Viewing
from games.models import Game


def sets_of(block: Block) -> dict[int, list[Game]]:
    """The games of each set, by its key."""

    def read() -> dict[int, list[Game]]:
        anchors = list(block.anchors.all())
        return {
            game_set.pk: sorted({*game_set.games.all(), *anchors}, key=lambda game: game.pk)
            for game_set in block.sets.prefetch_related("games")
        }

    return block.recall("games by set", read)


def _stimuli_of(block: Block) -> dict[int, list[int]]:
    """The keys of each game's stimuli, by the game's key."""

    def read() -> dict[int, list[int]]:
        by_game = defaultdict(list)
        for game_id, stimulus_id in block.stimuli.order_by("pk").values_list("game", "pk"):
            by_game[game_id].append(stimulus_id)
        return dict(by_game)

    return block.recall("stimuli by game", read)


def has_room(task: JudgingTask) -> bool:
    kind = Participant.Kind.HUMAN
    if count_arrivals(task.study, kind) < task.places():
        return True  # too few have come to meet the target
    watchers = _watchers(task, kind, task.cell_conditions)
    return any(count < task.settings.target for count in watchers.values())


def assign(task: JudgingTask, participant: Participant, rng: Random) -> None:
    watchers = _watchers(task, participant.kind, task.open_conditions(participant))
    condition, set_id = min(watchers, key=lambda cell: (watchers[cell], rng.random()))
    task.keep_condition(participant, condition)
    games = list(sets_of(task.block)[set_id])
    rng.shuffle(games)
    trials = create_trials(task.block, participant, games, condition)
    _choose_matches(task, trials, set_id, rng)


def assign_inherited(task: JudgingTask, participant: Participant) -> None:
    """When they reach a block that takes its games from an earlier one."""
    # A preview may bring a game that was edited out after it began, and so has no match.
    with_a_match = _stimuli_of(task.block)
    games = [game for game in task.take_inheritance(participant) if game.pk in with_a_match]
    trials = create_trials(task.block, participant, games, task.condition_for(participant))
    _choose_matches(task, trials, None, task.rng_for(participant))


def _choose_matches(
    task: JudgingTask, trials: list[Trial], set_id: int | None, rng: Random
) -> None:
    if not trials:
        return
    views = _count_trials(task, trials[0].participant.kind, "viewing__stimulus")
    condition = trials[0].condition
    stimuli = _stimuli_of(task.block)
    viewings = []
    for trial in trials:
        chosen = min(stimuli[trial.game_id], key=lambda pk: (views[condition, pk], rng.random()))
        viewings.append(Viewing(trial=trial, stimulus_id=chosen, game_set_id=set_id))
    Viewing.objects.bulk_create(viewings)


def _watchers(task: JudgingTask, kind: str, conditions: list[str]) -> dict[tuple[str, int], int]:
    """By condition and the key of a set."""
    counts = _count_trials(task, kind, "viewing__game_set", number=1)
    cells = [(condition, set_id) for condition in conditions for set_id in sets_of(task.block)]
    return {cell: counts[cell] for cell in cells}


def _count_trials(task: JudgingTask, kind: str, field: str, **only: int) -> Counter[Any]:
    """By condition and `field`, for those who have a place. The others' are given out again."""

    def trials(people: People) -> Rows:
        theirs = task.block.trials.filter(participant__in=people.values("pk"), **only)
        return theirs.values_list("condition", field)

    return task.tally(f"trials by {field} with {only}", kind, trials)
