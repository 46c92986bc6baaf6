from collections.abc import Iterable
from typing import Any

from django.db import transaction

from experiments.lifecycle import furnish
from experiments.models import Condition, Question
from experiments.rating import wording
from experiments.rating.models import RatingStudy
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
    study = RatingStudy(kind="rating", condition="" if preset == "both" else preset, **fields)
    study.games_per_person = min(study.games_per_person, len(pool))
    furnish(study)
    study.games.set(pool)
    study.anchors.add(Game.objects.get_or_create(code=TIC_TAC_TOE)[0])
    for order, (condition, prompt, options, answer, explanation) in enumerate(wording.QUIZ, 1):
        study.quiz_items.create(
            order=order,
            condition=condition,
            prompt=prompt,
            options="\n".join(options),
            answer=answer,
            explanation=explanation,
        )
    for order, (key, condition, prompt, labels) in enumerate(wording.SURVEY, 1):
        study.questions.create(
            order=order,
            key=key,
            condition=condition,
            prompt=prompt,
            kind=Question.Kind.SLIDER if labels else Question.Kind.TEXT,
            **dict(zip(("low", "middle", "high"), labels, strict=False)),
        )
    return study
