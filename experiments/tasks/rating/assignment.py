"""Who rates which games: always those that are furthest from the target."""

import math
from collections import Counter, defaultdict
from random import Random

from django.db.models import Count

from experiments.blocks.trials import create_trials
from experiments.models import Participant, Step, Study, Trial
from games.models import Game


def problems(study: Study) -> list[str]:
    wanted, pool = study.ratingstudy.games_per_person, _pool(study)
    if wanted > len(pool):
        return [f"Each person is to get {wanted} games, but there are {len(pool)} to choose from."]
    if pool and not wanted:
        return ["Nobody would rate the chosen games: set games per person to at least 1."]
    return [] if pool or study.anchors.exists() else ["It has no games."]


def has_room(study: Study) -> bool:
    return bool(_conditions_with_room(study, _coverage(study, Participant.Kind.HUMAN)))


def places(study: Study) -> int:
    judgements = study.target * len(_pool(study))
    for_the_pool = math.ceil(judgements / (study.ratingstudy.games_per_person or 1))
    return max(study.target, for_the_pool) * len(study.conditions)


def assign(participant: Participant, rng: Random) -> list[Step]:
    study, design = participant.study, participant.study.ratingstudy
    coverage = _coverage(study, participant.kind)
    if not participant.condition:
        conditions = _conditions_with_room(study, coverage) or study.conditions
        participant.condition = min(conditions, key=lambda c: (coverage[c].total(), rng.random()))
    participant.save()

    judged = coverage[participant.condition]
    neediest = sorted(_pool(study), key=lambda game: (judged[game.pk], rng.random()))
    games = [*neediest[: design.games_per_person], *study.anchors.all()]
    rng.shuffle(games)
    steps = []
    for trial in create_trials(participant, games):
        steps += [
            Step(name="think", trial=trial, wait_seconds=design.think_seconds),
            Step(name="rate", trial=trial),
        ]
    if design.create_game:
        steps += [Step(name="create", wait_seconds=design.create_seconds), Step(name="rate_own")]
    return steps


def _pool(study: Study) -> list[Game]:
    return list(study.games.exclude(pk__in=study.anchors.all()))


def _coverage(study: Study, kind: str) -> dict[str, Counter[int]]:
    """Per condition and game id, the judgements given or promised by one kind of participant."""
    people = study.participants.filter(kind=kind).with_a_place()
    trials = Trial.objects.filter(participant__in=people.values("pk"))
    coverage: dict[str, Counter[int]] = defaultdict(Counter)
    for condition, game, count in trials.values_list("participant__condition", "game").annotate(
        Count("pk")
    ):
        coverage[condition][game] = count
    return coverage


def _conditions_with_room(study: Study, coverage: dict[str, Counter[int]]) -> list[str]:
    games = study.all_games
    return [
        condition
        for condition in study.conditions
        if any(coverage[condition][game.pk] < study.target for game in games)
    ]
