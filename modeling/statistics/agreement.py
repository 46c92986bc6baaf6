"""How well a prediction that was fitted to nothing agrees with the games' mean judgements.

Each interval is for the figure in the population of games like these, each judged by as many
people as here. It needs five games.
"""

import math

import numpy as np

from modeling.statistics.clustered import UNKNOWN, Estimate
from modeling.statistics.findings import Findings
from modeling.statistics.game_means import GameMeans
from modeling.statistics.jackknife import NORMAL_QUANTILE, Jackknife, Score
from modeling.statistics.regression import GameRegression, fisher_z
from modeling.statistics.resampling import pearson


def correlation(judged: GameMeans, predicted: np.ndarray) -> Estimate:
    return _correlation(judged, predicted)[0]


def r2_over_games(judged: GameMeans, predicted: np.ndarray) -> Estimate:
    r = correlation(judged, predicted)
    if r.low < 0 < r.high:
        return Estimate(r.value**2, 0, max(r.low**2, r.high**2))
    return Estimate(r.value**2, *sorted([r.low**2, r.high**2]))


def score(judged: GameMeans, predicted: np.ndarray) -> Score:
    """R² with the sign of r, so that a prediction which is the wrong way round never wins."""
    r, jackknife = _correlation(judged, predicted)
    return Score(r.mapped(lambda values: values * np.abs(values)), jackknife)


def r2_difference(judged: GameMeans, first: np.ndarray, second: np.ndarray) -> Estimate:
    return score(judged, first).less(score(judged, second))


def slope(judged: GameMeans, predicted: np.ndarray) -> Estimate:
    """Of the judged means on the prediction."""
    if math.isnan(pearson(judged.means, predicted)):
        return UNKNOWN
    return GameRegression(judged, predicted[:, None]).coefficients()[1]


def rmse(judged: GameMeans, predicted: np.ndarray) -> Estimate:
    """Of the prediction as it stands, with no line fitted."""
    if np.allclose(judged.means, predicted):
        return Estimate(0)
    jackknife = Jackknife.of(judged, _log_rmse, predicted)
    margin = jackknife.margin(NORMAL_QUANTILE / math.sqrt(2 * len(judged)))
    return _around(jackknife.value, margin).mapped(np.exp)


def add_agreement(found: Findings, name: object, judged: GameMeans, predicted: np.ndarray) -> None:
    measures = {"r2_over_games": r2_over_games, "r": correlation, "slope": slope, "rmse": rmse}
    for measure, estimator in measures.items():
        found.add_estimate(name, measure, estimator(judged, predicted))


def _correlation(judged: GameMeans, predicted: np.ndarray) -> tuple[Estimate, Jackknife]:
    jackknife = Jackknife.of(judged, lambda x, y: fisher_z(pearson(x, y)), predicted)
    margin = jackknife.margin(NORMAL_QUANTILE / math.sqrt(max(len(judged) - 3, 1)))
    return _around(jackknife.value, margin).mapped(np.tanh), jackknife


def _log_rmse(means: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(np.mean((means - predicted) ** 2, axis=-1)) / 2)


def _around(value: float, margin: float) -> Estimate:
    return Estimate(value, value - margin, value + margin)
