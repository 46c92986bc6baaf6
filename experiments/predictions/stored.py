"""Reading the model's self-play of a study's games."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from experiments.models import Prediction, Study
from games.models import Game
from modeling import FunnessFeatures, Simulations, pools
from modeling.models import Pool

_ROLES = ("self_play", "as_first", "as_second")


@dataclass(frozen=True)
class Predicted:
    pool: Pool
    games: Simulations
    features: FunnessFeatures


def pinned_predictions(study: Study) -> QuerySet[Prediction]:
    # One query that joined the pools three times has taken PostgreSQL many minutes.
    return study.predictions.select_related("game").prefetch_related(*_ROLES)


def stored_predictions(study: Study) -> dict[Game, Predicted]:
    """The games whose simulations are all there."""
    predicted = {}
    with_batches = [f"{role}__batches" for role in _ROLES]
    for prediction in pinned_predictions(study).prefetch_related(*with_batches):
        found = predicted_from(prediction.pools)
        if found:
            predicted[prediction.game] = found
    return predicted


def predicted_from(sized_pools: Sequence[tuple[Pool | None, int]]) -> Predicted | None:
    """From self-play, and then the games against `random` in each seat. None until all are full."""
    stored = [pools.stored_simulations(pool, size) if pool else None for pool, size in sized_pools]
    self_play, as_first, as_second = stored
    pool, _ = sized_pools[0]
    if not (pool and self_play and as_first and as_second):
        return None
    return Predicted(pool, self_play, FunnessFeatures.of(self_play, as_first, as_second))
