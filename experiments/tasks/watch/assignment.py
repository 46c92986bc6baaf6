"""Who watches what: the set, the condition and the matches that have the fewest watchers."""

from collections import Counter
from random import Random

from django.db.models import Count, QuerySet

from experiments.blocks.games import create_trials
from experiments.judging.task import JudgingTask
from experiments.models import Participant, StudySet, Trial
from experiments.tasks.watch.models import Viewing


def has_room(task: JudgingTask) -> bool:
    watchers = _watchers(task, Participant.Kind.HUMAN, task.cell_conditions)
    return any(count < task.settings.target for count in watchers.values())


def assign(task: JudgingTask, participant: Participant, rng: Random) -> None:
    watchers = _watchers(task, participant.kind, task.open_conditions(participant))
    condition, game_set = min(watchers, key=lambda cell: (watchers[cell], rng.random()))
    task.keep_condition(participant, condition)
    games = game_set.all_games
    rng.shuffle(games)
    trials = create_trials(task.block, participant, games, condition)
    _choose_matches(task, trials, game_set, rng)


def assign_inherited(task: JudgingTask, participant: Participant) -> None:
    """When they reach a block that takes its games from an earlier one."""
    # A preview may bring a game that was edited out after it began, and so has no match.
    with_a_match = set(task.block.stimuli.values_list("game", flat=True))
    games = [game for game in task.take_inheritance(participant) if game.pk in with_a_match]
    trials = create_trials(task.block, participant, games, task.condition_for(participant))
    _choose_matches(task, trials, None, task.rng_for(participant))


def _choose_matches(
    task: JudgingTask, trials: list[Trial], game_set: StudySet | None, rng: Random
) -> None:
    if not trials:
        return
    viewings = _viewings(task, trials[0].participant.kind)
    alike = viewings.filter(trial__condition=trials[0].condition)
    views = Counter(dict(alike.values_list("stimulus").annotate(Count("pk"))))
    for trial in trials:
        stimuli = task.block.stimuli.filter(game=trial.game)
        stimulus = min(stimuli, key=lambda candidate: (views[candidate.pk], rng.random()))
        Viewing.objects.create(trial=trial, stimulus=stimulus, game_set=game_set)


def _viewings(task: JudgingTask, kind: str) -> QuerySet[Viewing]:
    """Of those who have a place: the others' are given out again."""
    people = task.placed(kind)
    return Viewing.objects.filter(
        trial__block=task.block, trial__participant__in=people.values("pk")
    )


def _watchers(
    task: JudgingTask, kind: str, conditions: list[str]
) -> dict[tuple[str, StudySet], int]:
    firsts = _viewings(task, kind).filter(trial__number=1)
    counted = firsts.values_list("trial__condition", "game_set").annotate(Count("pk"))
    counts = Counter({(condition, set_id): count for condition, set_id, count in counted})
    game_sets = list(task.block.sets.all())
    return {
        (condition, game_set): counts[condition, game_set.pk]
        for condition in conditions
        for game_set in game_sets
    }
