from collections.abc import Iterable
from typing import Any

from django.db import transaction

from experiments.design.presets import condition_of, furnish
from experiments.models import Condition
from experiments.tasks.rating import wording
from experiments.tasks.rating.models import RatingStudy
from games.catalogue import CATALOGUE, TIC_TAC_TOE
from games.models import Game

PRESETS = {
    Condition.OUTCOME.value: "Outcome rating: who wins, and how likely is a draw?",
    Condition.FUN.value: "Funness rating: how fun is the game?",
    "both": "Both, with each person in one of the two",
}


@transaction.atomic
def create_study(preset: str, *, games: Iterable[Game] | None = None, **fields: Any) -> RatingStudy:
    """A draft with the paper's design, on the paper's games unless others are given."""
    chosen = Game.objects.filter(code__in=CATALOGUE) if games is None else games
    pool = [game for game in chosen if game.code != TIC_TAC_TOE]
    study = RatingStudy(kind="rating", condition=condition_of(preset), **fields)
    study.games_per_person = min(study.games_per_person, len(pool))
    furnish(study, wording.QUIZ, wording.SURVEY)
    study.games.set(pool)
    return study
