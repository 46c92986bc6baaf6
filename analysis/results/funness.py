"""The funness regression that the explorer and the search predict with."""

from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import Exists, OuterRef, QuerySet

from analysis.results.by_game import judgements_by, r_squared, results_by_game
from experiments.blocks.registry import tasks_of
from experiments.blocks.task import Games
from experiments.models import Block, Participant, Study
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
    """Of one block: zero-shot ratings before others, and then the block that has the most games."""
    suitable = studies.filter(agent=str(IntuitiveGamer()))
    fun_ratings = judgements_by(Participant.Kind.HUMAN, suitable).exclude(fun=None)
    is_rated = Exists(fun_ratings.filter(trial__block=OuterRef("pk")))
    blocks = Block.objects.filter(is_rated, study__in=suitable).order_by("study_id", "order")
    fits = filter(None, map(_remembered_fit, blocks))
    return max(fits, key=lambda fit: (fit.zero_shot, fit.games), default=None)


def _remembered_fit(block: Block) -> FunnessFit | None:
    key = f"funness:{block.pk}"
    fit: FunnessFit | None = cache.get(key)
    if not fit:
        fit = _fit(block)
        cache.set(key, fit, _REMEMBERED_SECONDS)
    return fit


def _fit(block: Block) -> FunnessFit | None:
    features = []
    mean_fun = []
    for result in results_by_game(block, Participant.Kind.HUMAN):
        if result.predicted and "fun" in result.means and not result.game.rules.infinite:
            features.append(result.predicted.features)
            mean_fun.append(result.means["fun"])
    if len(features) < FEWEST_GAMES:
        return None
    model = FunnessModel.fit(features, mean_fun)
    explained = r_squared(list(zip(map(model.predict, features), mean_fun, strict=True)))
    return FunnessFit(model, block.study.slug, _is_zero_shot(block), len(features), explained or 0)


def _is_zero_shot(block: Block) -> bool:
    """Whether people rate games there before they have met any in the study."""
    with_games = [task.block for task in tasks_of(block.study) if task.games != Games.NONE]
    return block.task == "rating" and with_games[:1] == [block]
