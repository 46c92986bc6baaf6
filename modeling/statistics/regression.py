"""Least squares of the games' mean judgements on their features, for games like these."""

import math

import numpy as np
from scipy import optimize, special

from modeling.statistics.clustered import FEWEST_ITEMS, Estimate
from modeling.statistics.game_means import GameMeans
from modeling.statistics.jackknife import NORMAL_QUANTILE, Jackknife, Score, t_quantile

_TINY = 1e-9


def fisher_z(r: np.ndarray) -> np.ndarray:
    return np.asarray(np.arctanh(np.clip(r, _TINY - 1, 1 - _TINY)))


class GameRegression:
    """`features` has a row a game. An intercept comes first."""

    def __init__(self, judged: GameMeans, features: np.ndarray) -> None:
        self._judged = judged
        design = np.column_stack([np.ones(len(judged)), features])
        self._predictors = int(np.linalg.matrix_rank(design)) - 1
        self._degrees = len(judged) - self._predictors - 1
        self.is_collinear = self._predictors < features.shape[1]
        self._weights = np.linalg.pinv(design, rtol=_TINY)  # of each game in each coefficient
        self._unexplained = np.eye(len(judged)) - design @ self._weights
        self._residuals = self._unexplained @ judged.means
        self._centred = judged.means - judged.means.mean()
        # One less a game's leverage. It is NaN for a game that alone decides some coefficient.
        slack = self._unexplained.diagonal()
        self._slack = np.where(slack > _TINY, slack, np.nan)
        self.fitted = judged.means - self._residuals

    def coefficients(self) -> list[Estimate]:
        """With Bell and McCaffrey's intervals, which allow each game its own variance."""
        return [self._coefficient(weights) for weights in self._weights]

    def _coefficient(self, weights: np.ndarray) -> Estimate:
        value = float(weights @ self._judged.means)
        if len(self._judged) < FEWEST_ITEMS or np.isnan(self._slack).any():
            return Estimate(value)
        stretched = weights**2 / self._slack
        error = math.sqrt(stretched @ self._residuals**2)
        degrees = np.sum(weights**2) ** 2 / (stretched @ self._unexplained**2 @ stretched)
        left_out = value - weights * self._residuals / self._slack
        jackknife = Jackknife(self._judged, value, left_out, weights)
        margin = jackknife.with_people(t_quantile(degrees) * error)
        return Estimate(value, value - margin, value + margin)

    def held_out_r2(self) -> float:
        """1 - SSE/SST, with each game predicted by a fit to the others. It can be negative."""
        return float(1 - np.sum((self._residuals / self._slack) ** 2) / np.sum(self._centred**2))

    def score(self) -> Score:
        """The R² of the best coefficients in the population, which the fit's own overstates."""
        games = len(self._judged)
        jackknife = self._jackknife()
        normal_margin = NORMAL_QUANTILE / math.sqrt(max(self._degrees - 2, 1))
        # The limits are for normal data. They move out by what the jackknife shows beyond.
        widening = jackknife.margin(normal_margin) - normal_margin
        adjusted = 1 - (1 - math.tanh(jackknife.value) ** 2) * (games - 1) / self._degrees
        value = max(adjusted, 0)
        if math.isnan(widening):
            return Score(Estimate(value), jackknife)
        low = self._limit(max(jackknife.value - widening, 0), 0.975)
        high = self._limit(jackknife.value + widening, 0.025)
        # A fit that is worse than chance usually gives would otherwise get no width at all.
        high = max(high, math.tanh(normal_margin) ** 2)
        return Score(Estimate(value, min(low, value), high), jackknife)

    def _jackknife(self) -> Jackknife:
        """Of Fisher's z of the correlation between the means and the fit."""
        games = len(self._judged)
        sse = np.sum(self._residuals**2)
        sst = np.sum(self._centred**2)
        sse_without = sse - np.nan_to_num(self._residuals**2 / self._slack)
        sst_without = sst - self._centred**2 * games / (games - 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            left_out = fisher_z(np.sqrt(np.maximum(1 - sse_without / sst_without, 0)))
            r = np.sqrt(np.maximum(1 - sse / sst, 0))
            gradient = (self._centred / sst - self._residuals / sse) / r
        return Jackknife(self._judged, float(fisher_z(r)), left_out, gradient)

    def _limit(self, z: float, probability: float) -> float:
        """The population's R² under which a fit's z is at most this with that probability.

        The explained sum of squares is taken for a scaled chi-square with its mean and variance.
        """
        odds = math.sinh(z) ** 2  # R² / (1 - R²)

        def excess(r2: float) -> float:
            signal = (len(self._judged) - 1) * r2 / (1 - r2)
            scale = signal + self._predictors
            degrees = scale**2 / (signal * (2 + r2 / (1 - r2)) + self._predictors)
            below = special.fdtr(degrees, self._degrees, odds * self._degrees / scale)
            return float(below - probability)

        if excess(0) <= 0:
            return 0
        return 1 if excess(1 - _TINY) >= 0 else float(optimize.brentq(excess, 0, 1 - _TINY))
