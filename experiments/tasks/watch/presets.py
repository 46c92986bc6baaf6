from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.db import transaction

from experiments.design.presets import add_sets, condition_of, furnish
from experiments.models import Condition
from experiments.tasks.play.models import PlayStudy
from experiments.tasks.watch import wording
from experiments.tasks.watch.models import WatchStudy
from experiments.tasks.watch.sampling import sample
from games.catalogue import WATCH_SETS

PRESETS = {
    "both": "Watch and predict, with each person judging either outcomes or fun",
    Condition.OUTCOME.value: "Watch and predict, then: who wins, and how likely is a draw?",
    Condition.FUN.value: "Watch and predict, then: how fun is the game?",
}


@transaction.atomic
def create_study(
    preset: str, *, sets: Iterable[Iterable[str]] | None = None, **fields: Any
) -> WatchStudy:
    """A draft with the paper's design. With no `source`, a job fills it with self-play."""
    study = WatchStudy(kind="watch", condition=condition_of(preset), **fields)
    furnish(study, wording.QUIZ, wording.SURVEY)
    add_sets(study, _default_sets(study.source) if sets is None else sets)
    sample(study)
    return study


def _default_sets(source: PlayStudy | None) -> Iterable[Iterable[str]]:
    """The paper's, unless the source is about other games."""
    if not source or {game.code for game in source.all_games}.issuperset(chain(*WATCH_SETS)):
        return WATCH_SETS
    return [[game.code for game in own.games.all()] for own in source.sets.all()]
