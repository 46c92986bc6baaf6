"""Differences between groups of observations, with intervals that respect people and games.

The model is value = game + group, fitted by least squares. Its errors are clustered with Bell and
McCaffrey's correction for few clusters (CR2) and their degrees of freedom, which statsmodels lacks.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats

from modeling.statistics.clustered import FEWEST_ITEMS

_FEWEST_DEGREES = 1.5
_TINY = 1e-9


class Difference(NamedTuple):
    """With its 95% interval and its two-sided p."""

    estimate: float
    low: float
    high: float
    p: float
    games: int  # that bear on it


class _Variance(NamedTuple):
    value: float
    degrees: float


class GroupModel:
    """Each argument has an entry an observation. `groups` are numbered from 0."""

    def __init__(
        self, values: np.ndarray, groups: np.ndarray, clusters: np.ndarray, games: np.ndarray
    ) -> None:
        self._clusters = pd.factorize(clusters)[0]
        self._games = pd.factorize(games)[0]
        of_games = _indicators(self._games)
        self._game_basis = of_games @ sparse.diags_array(np.bincount(self._games) ** -0.5)
        design = self._within_games(_indicators(groups).toarray())
        basis, scales, directions = np.linalg.svd(design, full_matrices=False)
        kept = scales > _TINY
        self._group_basis = basis[:, kept]
        self._scales = scales[kept]
        self._directions = directions[kept]
        self._values = self._within_games(values)
        self._residuals = self._values - self._group_basis @ (self._group_basis.T @ self._values)
        self._game_shares = 1 / np.bincount(self._games)[self._games]
        self._of_clusters = list(self._corrections(self._clusters))
        self._of_games = list(self._corrections(self._games))

    def _within_games(self, values: np.ndarray) -> np.ndarray:
        return np.asarray(values - self._game_basis @ (self._game_basis.T @ values))

    def _corrections(self, units: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """A fit shrinks each unit's residuals along a few axes. These stretch them back."""
        for rows in pd.Series(units).groupby(units).indices.values():
            games = self._games[rows]
            of_games = (games[:, None] == np.unique(games)) * self._game_shares[rows, None] ** 0.5
            basis = np.hstack([of_games, self._group_basis[rows]])
            axes, scales, _ = np.linalg.svd(basis, full_matrices=False)
            yield rows, axes, _inverse_root(1 - scales**2) - 1

    def difference(self, weights: np.ndarray) -> Difference | None:
        """The groups' sum with these weights, which add up to 0.

        None if the groups share no games, have too few clusters, or do not vary.
        """
        along = self._directions @ weights
        if not np.allclose(self._directions.T @ along, weights):
            return None
        influence = self._group_basis @ (along / self._scales)
        estimate = float(influence @ self._values)
        games = len(np.unique(self._games[np.abs(influence) > _TINY]))
        variance = self._clustered(influence, self._clusters, self._of_clusters)
        if variance.degrees < _FEWEST_DEGREES:
            return None
        if games >= FEWEST_ITEMS:
            variance = self._with_games(variance, influence)
        if variance.value < _TINY**2:
            return None
        error = math.sqrt(variance.value)
        margin = float(stats.t.ppf(0.975, variance.degrees)) * error
        p = 2 * float(stats.t.sf(abs(estimate) / error, variance.degrees))
        return Difference(estimate, estimate - margin, estimate + margin, p, games)

    def _clustered(
        self, influence: np.ndarray, units: np.ndarray, corrections: list[tuple[np.ndarray, ...]]
    ) -> _Variance:
        stretched = influence.copy()
        for rows, axes, stretch in corrections:
            stretched[rows] += axes @ (stretch * (axes.T @ influence[rows]))
        by_unit = _indicators(units, stretched).T
        variance = float(np.sum((by_unit @ self._residuals) ** 2))
        # The degrees of freedom are trace(M)² / trace(M²) for M = diag(own) - fitted fitted'.
        own = np.bincount(units, stretched**2)
        fitted = np.hstack([(by_unit @ self._game_basis).toarray(), by_unit @ self._group_basis])
        lost = np.sum(fitted**2, axis=1)
        trace = np.sum(own - lost)
        if trace <= _TINY * np.sum(influence**2):
            return _Variance(0, 0)
        trace_of_square = np.sum(own**2 - 2 * own * lost) + np.sum((fitted.T @ fitted) ** 2)
        return _Variance(variance, float(trace**2 / trace_of_square))

    def _with_games(self, of_people: _Variance, influence: np.ndarray) -> _Variance:
        """Add how much the difference varies between games, beyond the noise already counted."""
        of_games = self._clustered(influence, self._games, self._of_games)
        leverage = self._game_shares + np.sum(self._group_basis**2, axis=1)
        scores = influence * self._residuals * _inverse_root(1 - leverage)
        cells = pd.factorize(self._clusters * len(self._of_games) + self._games)[0]
        noise = float(np.sum(np.bincount(cells, scores) ** 2))
        if of_games.value <= noise:
            return of_people
        total = of_people.value + of_games.value - noise
        # Satterthwaite's approximation.
        uncertainty = sum(part.value**2 / part.degrees for part in (of_people, of_games))
        fewest = min(of_people.degrees, of_games.degrees)
        return _Variance(total, max(total**2 / uncertainty, fewest))


def _indicators(codes: np.ndarray, entries: np.ndarray | None = None) -> sparse.csr_array:
    """A row an observation, and a column a code."""
    entries = np.ones(len(codes)) if entries is None else entries
    return sparse.csr_array((entries, (np.arange(len(codes)), codes)))


def _inverse_root(values: np.ndarray) -> np.ndarray:
    """0 where a fit leaves no residual to stretch."""
    return np.where(values > _TINY, np.maximum(values, _TINY) ** -0.5, 0)
