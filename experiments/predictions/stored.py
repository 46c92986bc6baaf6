"""Reading the model's self-play of a study's games."""

from dataclasses import dataclass

from django.db.models import QuerySet

from experiments.models import Prediction, Study
from games.models import Game
from modeling import FunnessFeatures, Simulations, pools
from modeling.models import Pool


@dataclass(frozen=True)
class Predicted:
    pool: Pool
    games: Simulations
    features: FunnessFeatures


def pinned_predictions(study: Study) -> QuerySet[Prediction]:
    roles = ("self_play", "as_first", "as_second")
    pinned = study.predictions.select_related("game", *roles)
    return pinned.prefetch_related(*(f"{role}__batches" for role in roles))


def stored_predictions(study: Study) -> dict[Game, Predicted]:
    """The games whose simulations are all there."""
    predicted = {}
    for prediction in pinned_predictions(study):
        stored = [pools.stored_simulations(*pinned) for pinned in prediction.pools]
        self_play, as_first, as_second = stored
        if self_play and as_first and as_second:
            features = FunnessFeatures.of(self_play, as_first, as_second)
            predicted[prediction.game] = Predicted(prediction.self_play, self_play, features)
    return predicted
