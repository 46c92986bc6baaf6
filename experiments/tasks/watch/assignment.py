"""Who watches what: the set, the condition and the matches that have the fewest watchers."""

import math
from collections import Counter
from random import Random

from django.db.models import Count, QuerySet

from experiments.blocks.games import set_problems
from experiments.blocks.trials import create_trials
from experiments.models import Participant, Step, Study, StudySet, Trial
from experiments.tasks.play.models.pair import BY_PEOPLE
from experiments.tasks.watch.models import Stimulus, Viewing, WatchStudy
from experiments.tasks.watch.sampling import is_sampling, shortages, stopped_self_play, why_no_match
from experiments.tasks.watch.sources import spoilt_pairs
from experiments.tasks.watch.steps import stretches


def problems(study: Study) -> list[str]:
    found = set_problems(study)
    design = WatchStudy.objects.get(pk=study.pk)
    if lacking := [game.code for game, count in shortages(design).items() if not count]:
        found.append(why_no_match(design, lacking))
    elif is_sampling(study) and study.status != Study.Status.OPEN:
        found.append("A worker is still playing its matches.")
    return found


def warnings(study: Study) -> list[str]:
    design, found = WatchStudy.objects.get(pk=study.pk), []
    few = [f"{game} has {count}" for game, count in shortages(design).items() if count]
    if few and not is_sampling(study) and not stopped_self_play(design):
        asked = design.matches_per_game
        found.append(f"Some games have fewer than {asked} eligible matches: {'; '.join(few)}.")
    if spoilt := study.stimuli.filter(match__pair__in=spoilt_pairs(design)):
        names = ", ".join(map(str, spoilt))
        found.append(f"A player has since withdrawn or been excluded, in: {names}.")
    if study.stimuli.exclude(played_by=BY_PEOPLE).exists():
        found.append("It shows matches that were not played by people, and tells watchers so.")
    return found


def has_room(study: Study) -> bool:
    watchers = _watchers(study, Participant.Kind.HUMAN, study.conditions)
    return min(watchers.values(), default=study.target) < study.target


def places(study: Study) -> int:
    return study.target * len(study.conditions) * study.sets.count()


def assign(participant: Participant, rng: Random) -> list[Step]:
    """A preview keeps the condition that it asked for."""
    study, kind = participant.study, participant.kind
    conditions = [participant.condition] if participant.condition else study.conditions
    watchers = _watchers(study, kind, conditions)
    participant.condition, game_set = min(watchers, key=lambda cell: (watchers[cell], rng.random()))
    participant.save()

    own = _viewings(study, kind).filter(trial__participant__condition=participant.condition)
    views = Counter(dict(own.values_list("stimulus").annotate(Count("pk"))))
    games, steps = game_set.all_games, []
    rng.shuffle(games)
    for trial in create_trials(participant, games):
        pool = study.stimuli.filter(game=trial.game)
        stimulus = min(pool, key=lambda one: (views[one.pk], rng.random()))
        Viewing.objects.create(trial=trial, stimulus=stimulus, game_set=game_set)
        steps += _steps(study.watchstudy, trial, stimulus)
    return steps


def _steps(design: WatchStudy, trial: Trial, stimulus: Stimulus) -> list[Step]:
    """A stretch's wait is how the server holds the pace."""
    waits = [("read", design.read_seconds)]
    for start, end in stretches(stimulus):
        waits += [("watch", math.ceil((end - start) * design.move_seconds))]
        waits += [("suggest", design.suggest_seconds) if end < len(stimulus.cells) else ("rate", 0)]
    return [Step(name=name, trial=trial, wait_seconds=seconds) for name, seconds in waits]


def _viewings(study: Study, kind: str) -> QuerySet[Viewing]:
    """Of those who have a place: the others' are given out again."""
    people = study.participants.filter(kind=kind).with_a_place()
    return Viewing.objects.filter(trial__participant__in=people.values("pk"))


def _watchers(study: Study, kind: str, conditions: list[str]) -> dict[tuple[str, StudySet], int]:
    firsts = _viewings(study, kind).filter(trial__number=1)
    counted = firsts.values_list("trial__participant__condition", "game_set").annotate(Count("pk"))
    counts = {(condition, game_set): count for condition, game_set, count in counted}
    sets = list(study.sets.all())
    return {(one, own): counts.get((one, own.pk), 0) for one in conditions for own in sets}
