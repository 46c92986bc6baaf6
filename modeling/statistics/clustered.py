"""Linear estimates whose intervals allow for who answered and for what they met."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from statsmodels.regression.linear_model import WLS
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.sandwich_covariance import cov_cluster

FEWEST_CLUSTERS = 3
FEWEST_ITEMS = 5  # fewer games or positions are too few to stand for others


class Estimate(NamedTuple):
    """With its 95% interval and two-sided p, which are NaN if the data cannot give them."""

    value: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan

    def mapped(self, rising: Callable[[np.ndarray], np.ndarray]) -> "Estimate":
        value, low, high = rising(np.array([self.value, self.low, self.high])).tolist()
        return Estimate(value, low, high, self.p)

    def within(self, least: float, most: float) -> "Estimate":
        return self.mapped(lambda values: values.clip(least, most))


UNKNOWN = Estimate(math.nan)


def _numbered(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's cluster, item and cell, as numbers from 0. A cell is a cluster in an item."""
    clusters, _ = pd.factorize(table.cluster)
    items, names = pd.factorize(table.item)
    cells, _ = pd.factorize(clusters * len(names) + items)
    return clusters, items, cells


class Regression:
    """Weighted least squares, with errors from leaving out one cluster at a time.

    `table` has the columns `value`, `weight`, `cluster` (a person or a pair) and `item` (a game
    or a position). Enough items are treated as a sample too, crossed with the clusters.
    """

    def __init__(self, table: pd.DataFrame, design: np.ndarray) -> None:
        self._fit = WLS(table.value.to_numpy(float), design, table.weight.to_numpy(float)).fit()
        clusters, items, cells = _numbered(table)
        self._clusters = clusters.max() + 1
        self._items = items.max() + 1
        self._covariances: dict[str, np.ndarray] = {}
        if self._clusters < FEWEST_CLUSTERS or len(table) <= design.shape[1]:
            return
        cell_count = cells.max() + 1
        # If one of the two lies within the other, the larger units already hold its variation.
        if self._items < FEWEST_ITEMS or cell_count == self._items:
            self._add_covariance("cluster", clusters, "cluster-crv3")
        elif cell_count == self._clusters:
            self._add_covariance("item", items, "cluster-crv3")
        else:
            self._add_covariance("cluster", clusters, "cluster-crv3")
            self._add_covariance("item", items, "cluster-crv3")
            # There are too many cells to leave each one out.
            self._add_covariance("both", cells, "cluster")

    def _add_covariance(self, name: str, groups: np.ndarray, method: str) -> None:
        try:
            covariance = cov_cluster(self._fit, groups, crv_type=method)
        except ValueError:  # some coefficient rests on one group, which then cannot be left out
            covariance = cov_cluster(self._fit, groups)
        self._covariances[name] = np.atleast_2d(covariance)

    def estimate(self, contrast: np.ndarray) -> Estimate:
        """Of the coefficients' sum with these weights."""
        value = float(contrast @ self._fit.params)
        parts = {name: contrast @ matrix @ contrast for name, matrix in self._covariances.items()}
        of_clusters = parts.get("cluster", 0)
        of_items = parts.get("item", 0)
        # Both hold the noise of single cells, which must count only once.
        variance = max(of_clusters, of_items, of_clusters + of_items - parts.get("both", 0))
        if variance < 1e-18:
            return Estimate(value)
        # Satterthwaite's degrees of freedom.
        uncertainty = of_clusters**2 / (self._clusters - 1) + of_items**2 / max(1, self._items - 1)
        freedom = variance**2 / uncertainty
        error = math.sqrt(variance)
        margin = float(stats.t.ppf(0.975, freedom)) * error
        p = 2 * float(stats.t.sf(abs(value) / error, freedom))
        return Estimate(value, value - margin, value + margin, p)


def mean_of(table: pd.DataFrame) -> Estimate:
    """`table` is as for a `Regression`."""
    if table.empty:
        return UNKNOWN
    return Regression(table, np.ones((len(table), 1))).estimate(np.ones(1))


def mean_over_games(table: pd.DataFrame) -> Estimate:
    """Each game counts equally, however many rows it has.

    `table` has the columns `value`, `cluster` and `item`, which is the game. If it has a `count`,
    that weighs the rows within their game.
    """
    weights = weights_over_games(table)
    clusters, items, cells = _numbered(table)
    _, firsts = np.unique(cells, return_index=True)
    totals = np.bincount(cells, weights)
    means = np.bincount(cells, weights * table.value.to_numpy()) / totals
    by_cell = {"cluster": clusters[firsts], "item": items[firsts], "weight": totals, "value": means}
    return mean_of(pd.DataFrame(by_cell))


def weights_over_games(table: pd.DataFrame) -> np.ndarray:
    counts = table["count"].to_numpy() if "count" in table else np.ones(len(table))
    items, _ = pd.factorize(table.item)
    return np.asarray(counts / np.bincount(items, counts)[items])


def people_in(rows: pd.DataFrame) -> np.ndarray:
    """A number for each row's `participant`. A pseudonym is unique only in its study."""
    names = rows.filter(["study", "participant"])
    return np.asarray(names.groupby(list(names), dropna=False).ngroup())


def pairs_in(rows: pd.DataFrame) -> np.ndarray:
    """A cluster for each row, from its `participant` and `match`.

    Two people who met only each other are one cluster, and anybody else is their own. Joining
    all who met would make one cluster of a tournament. Its matches are still kept together,
    since each lies within one game.
    """
    people = people_in(rows)
    count = people.max() + 1
    matches = count + pd.factorize(rows.match)[0]
    size = matches.max() + 1
    met = coo_array((np.ones(len(rows)), (people, matches)), shape=(size, size))
    circles = connected_components(met, directed=False)[1][:count]
    is_pair = np.bincount(circles)[circles] == 2
    return np.asarray(np.where(is_pair, count + circles, np.arange(count))[people])


def caveats(table: pd.DataFrame, clusters: str) -> list[str]:
    """What a reader must know of intervals from this table. `clusters` is such as "watchers"."""
    if table.cluster.nunique() < FEWEST_CLUSTERS:
        return [f"An interval needs {FEWEST_CLUSTERS} {clusters}."]
    if table.item.nunique() < FEWEST_ITEMS:
        return [f"With fewer than {FEWEST_ITEMS} games, an interval holds for these games only."]
    return []


def share_of(table: pd.DataFrame, trials: float) -> Estimate:
    """A mean of values from 0 to 1, with Wilson's interval, which holds near either end too.

    Clustering lowers the number of `trials` to what the answers are worth.
    """
    mean = mean_of(table)
    if table.cluster.nunique() < FEWEST_CLUSTERS:
        return mean
    share = min(max(mean.value, 0), 1)
    if math.isnan(mean.low):  # all are alike, so nothing says that a cluster is more than one trial
        trials = table.cluster.nunique()
    else:
        error = (mean.high - mean.value) / stats.norm.ppf(0.975)
        trials = min(trials, share * (1 - share) / error**2)
    return Estimate(share, *proportion_confint(share * trials, trials, method="wilson"))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm's adjusted p. statsmodels' collects all garbage on each call, which takes longer."""
    given = np.asarray(p_values, float)
    order = np.argsort(given)
    adjusted = np.empty(len(given))
    adjusted[order] = np.maximum.accumulate(given[order] * np.arange(len(given), 0, -1))
    return adjusted.clip(max=1)
