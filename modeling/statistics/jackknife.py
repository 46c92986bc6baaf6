"""How far a statistic of games' means would move with other games and other people."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from modeling.statistics.clustered import FEWEST_ITEMS, Estimate
from modeling.statistics.game_means import GameMeans

NORMAL_QUANTILE = float(special.ndtri(0.975))
_STEP = 1e-6
_ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)


def t_quantile(degrees: float) -> float:
    return float(special.stdtrit(degrees, 0.975))


class Jackknife(NamedTuple):
    """A statistic, on a scale on which it is about normal."""

    judged: GameMeans
    value: float
    left_out: np.ndarray  # its value without each game
    gradient: np.ndarray  # its derivative by each game's mean

    @classmethod
    def of(
        cls, judged: GameMeans, statistic: Callable[..., np.ndarray], *others: np.ndarray
    ) -> "Jackknife":
        """`statistic` takes the means and the `others`, and works along their last axis."""
        columns = [judged.means, *others]
        places = np.arange(len(judged) - 1)
        remaining = places + (places >= np.arange(len(judged))[:, None])
        nudged = judged.means + _STEP * np.eye(len(judged))
        with np.errstate(divide="ignore", invalid="ignore"):  # what is undefined becomes NaN
            value = float(statistic(*columns))
            left_out = statistic(*(column[remaining] for column in columns))
            gradient = (statistic(nudged, *others) - value) / _STEP
        return cls(judged, value, left_out, gradient)

    @property
    def of_games(self) -> float:
        """The variance that leaving out games shows. It includes each mean's own noise."""
        if len(self.judged) < FEWEST_ITEMS or not np.isfinite(self.left_out).all():
            return math.nan
        return float((len(self.judged) - 1) * self.left_out.var())

    @property
    def of_people(self) -> float:
        """The variance that it does not show, because one person's errors in many games agree."""
        if not np.isfinite(self.gradient).all():
            return math.nan
        clustered = np.sum((self.judged.errors @ self.gradient) ** 2)
        return max(0.0, float(clustered - self.judged.scatter @ self.gradient**2))

    def margin(self, at_least: float = 0) -> float:
        """Half a 95% interval. `at_least` is that for normal data and independent means."""
        of_games = t_quantile(len(self.judged) - 1) * math.sqrt(self.of_games)
        return self.with_people(float(np.maximum(of_games, at_least)))

    def with_people(self, margin_of_games: float) -> float:
        degrees = max(len(self.judged.values) - 1, 1)
        return math.hypot(margin_of_games, t_quantile(degrees) * math.sqrt(self.of_people))


class Score(NamedTuple):
    """A model's R², with what it takes to compare it with another's on the same games."""

    estimate: Estimate
    jackknife: Jackknife

    def less(self, other: "Score") -> Estimate:
        """The paired difference, and its extremes on the ellipse that the two intervals span."""
        value = self.estimate.value - other.estimate.value
        correlation = _correlation(self.jackknife, other.jackknife)
        first = _along(self.estimate, np.cos(_ANGLES))
        second = _along(other.estimate, np.cos(_ANGLES + np.arccos(correlation)))
        differences = first - second
        return Estimate(value, float(differences.min()), float(differences.max()))


def _along(estimate: Estimate, places: np.ndarray) -> np.ndarray:
    """The low end is at -1, the value at 0 and the high end at 1."""
    return np.asarray(np.interp(places, [-1, 0, 1], [estimate.low, estimate.value, estimate.high]))


def _correlation(first: Jackknife, second: Jackknife) -> float:
    difference = first._replace(
        left_out=first.left_out - second.left_out, gradient=first.gradient - second.gradient
    )
    a, b, between = (part.of_games + part.of_people for part in (first, second, difference))
    if a * b == 0:
        return 0
    return float(np.clip((a + b - between) / (2 * math.sqrt(a * b)), -1, 1))
