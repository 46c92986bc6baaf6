"""The funness regression that the explorer and the search predict with."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import QuerySet

from analysis.results.by_game import judgements_by, r_squared, results_by_game
from experiments.models import Participant, Study
from modeling import IntuitiveGamer
from modeling.funness import FEWEST_GAMES, FunnessModel

_REMEMBERED_SECONDS = 60
NO_FIT = (
    f"Predicted funness needs people's fun ratings of {FEWEST_GAMES} finite games, in a study of "
    "yours whose model is the Intuitive Gamer. The published ratings will do."
)


@dataclass(frozen=True)
class FunnessFit:
    model: FunnessModel
    study: str
    zero_shot: bool
    games: int
    r_squared: float


def best_fit(studies: QuerySet[Study]) -> FunnessFit | None:
    """Zero-shot ratings before others, and then the study that has the most games."""
    fits = map(_remembered_fit, studies.filter(agent=str(IntuitiveGamer())).order_by("pk"))
    return max(filter(None, fits), key=lambda fit: (fit.zero_shot, fit.games), default=None)


def _remembered_fit(study: Study) -> FunnessFit | None:
    fit: FunnessFit | None = cache.get(key := f"funness:{study.pk}")
    rated = judgements_by(Participant.Kind.HUMAN, [study]).exclude(fun=None)
    if not fit and rated.exists() and (fit := _fit(study)):
        cache.set(key, fit, _REMEMBERED_SECONDS)
    return fit


def _fit(study: Study) -> FunnessFit | None:
    rated = [
        (result.predicted.features, result.means["fun"])
        for result in results_by_game(study, Participant.Kind.HUMAN)
        if result.predicted and "fun" in result.means and not result.game.rules.infinite
    ]
    if len(rated) < FEWEST_GAMES:
        return None
    model = FunnessModel.fit([own for own, _ in rated], [fun for _, fun in rated])
    explained = r_squared([(model.predict(own), fun) for own, fun in rated])
    return FunnessFit(model, study.slug, study.kind == "rating", len(rated), explained or 0)
