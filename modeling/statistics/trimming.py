"""What the outlier rule does to a game's judgements, for the estimators that must allow for it.

Dropping the farthest tenth hides about half of the noise in a mean, and a third of the spread.
"""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

# Two columns of the analysed judgements. A table without them counts as untrimmed.
SHARE = "outliers_per_kept"  # it adds up, over a game's rows, to the outliers that were dropped
DISTANCE = "outlier_distance"  # "sliders" or "payoff"
_RESAMPLED = 4000  # judgements, over all of a game's resamples
_BEYOND = 2  # times as far out as the farthest that remain, so that resamples mostly drop them too


def with_trimming(
    judgements: pd.DataFrame, is_outlier: pd.Series, *, by_authors: bool, distance: str
) -> pd.DataFrame:
    """One block's judgements, less the outliers, and with the two columns that tell of them."""
    peers = [judgements[name] for name in ("game", "condition", "round") if name in judgements]
    remaining = (~is_outlier).groupby(peers, dropna=False).transform("sum")
    dropped = is_outlier.groupby(peers, dropna=False).transform("sum")
    if by_authors:
        dropped = remaining // 9  # they dropped n // 10 of n, and did not publish those
    return judgements.assign(**{SHARE: dropped / remaining, DISTANCE: distance})[~is_outlier]


def kept(points: np.ndarray, dropped: int) -> np.ndarray:
    """The outlier rule, for many groups at once. The last two axes are people and sliders.

    Those who remain are in order, from the nearest to the mean to the farthest.
    """
    distances = np.abs(points - points.mean(-2, keepdims=True)).sum(-1)
    nearest = np.argsort(distances, axis=-1, kind="stable")[..., : points.shape[-2] - dropped]
    return np.take_along_axis(points, nearest[..., None], axis=-2)


def values_of(points: np.ndarray) -> np.ndarray:
    """A point is a value itself, or else the sliders for a win and a draw."""
    if points.shape[-1] == 1:
        return points[..., 0]
    return np.asarray((1 - points[..., 1] / 100) * (points[..., 0] / 50 - 1))


class Group(NamedTuple):
    """One game's analysed judgements, as the points by which outliers were found."""

    points: np.ndarray
    dropped: int
    limits: tuple[int, int]  # of a coordinate

    @property
    def size(self) -> int:
        """Before the trimming."""
        return len(self.points) + self.dropped

    def noise(self, rng: np.random.Generator) -> float:
        """The variance of its mean between groups of people; NaN from one judgement."""
        if len(self.points) < 2:
            return math.nan
        if not self.dropped:
            return float(values_of(self.points).var(ddof=1) / len(self.points))
        # Published data lack the outliers, so stand-ins are put beyond the farthest that remain.
        centre = self.points.mean(0)
        farthest = kept(self.points, 0)[-self.dropped :]
        stand_ins = (centre + _BEYOND * (farthest - centre)).clip(*self.limits)
        whole = np.concatenate([self.points, stand_ins])
        resamples = max(_RESAMPLED // self.size, 100)
        drawn = whole[rng.integers(len(whole), size=(resamples, len(whole)))]
        return float(values_of(kept(drawn, self.dropped)).mean(-1).var(ddof=1))


def groups_of(judgements: pd.DataFrame, column: str) -> dict[str, Group]:
    """By game, in sorted order."""
    given = judgements.dropna(subset=[column])
    has_sliders = column == "payoff" and {"win", "draw", DISTANCE} <= set(given)
    by_sliders = has_sliders and given[DISTANCE].eq("sliders").all()
    points = given[["win", "draw"] if by_sliders else [column]].to_numpy(float)
    limits = (-1, 1) if column == "payoff" and not by_sliders else (0, 100)
    shares = given[SHARE].fillna(0).to_numpy() if SHARE in given else np.zeros(len(given))
    return {
        str(game): Group(points[rows], round(shares[rows].sum()), limits)
        for game, rows in sorted(given.groupby("game").indices.items())
    }
