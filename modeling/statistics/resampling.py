"""Replicates, a row each, with a column for each game."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from modeling import Simulations
from modeling.reasoning import DEFAULT_K
from modeling.statistics.findings import CannotEstimate

REPLICATES = 1000
MODEL_PEOPLE = 20  # simulated participants in a prediction
FEWEST_GAMES = 3


def by_game(
    judgements: pd.DataFrame, column: str, fewest: int = FEWEST_GAMES
) -> dict[str, np.ndarray]:
    given = judgements.dropna(subset=[column]).groupby("game")[column]
    groups = {game: values.to_numpy(float) for game, values in given}
    if len(groups) < fewest:
        what = "outcome" if column == "payoff" else column
        raise CannotEstimate(
            f"It needs {what} judgements of {fewest} games, and has {len(groups)}."
        )
    if np.ptp(means_of(groups.values())) < 1e-12:
        raise CannotEstimate(
            "All games have the same mean judgement, so there is nothing to explain."
        )
    return groups


def means_of(groups: Iterable[np.ndarray]) -> np.ndarray:
    return np.array([group.mean() for group in groups])


def r_squared(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The squared correlation along the last axis; NaN if either side does not vary."""
    x = _centred(x)
    y = _centred(y)
    x_spread = (x**2).sum(-1)
    y_spread = (y**2).sum(-1)
    varies = (x_spread > 1e-18) & (y_spread > 1e-18) & (x.shape[-1] >= FEWEST_GAMES)
    return np.where(varies, (x * y).sum(-1) ** 2 / np.where(varies, x_spread * y_spread, 1), np.nan)


def pearson(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """As `r_squared`, but r itself."""
    return np.asarray(np.sign((_centred(x) * _centred(y)).sum(-1)) * np.sqrt(r_squared(x, y)))


def _centred(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.asarray(values, float) - np.mean(values, axis=-1, keepdims=True))


def resample_means(groups: Iterable[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    return np.transpose([rng.choice(group, (REPLICATES, len(group))).mean(1) for group in groups])


def interval_of_mean(values: np.ndarray, rng: np.random.Generator) -> np.ndarray | None:
    return resample_means([values], rng)[:, 0] if len(values) > 1 else None


def resample_pools(pools: Iterable[Simulations], rng: np.random.Generator) -> np.ndarray:
    """The mean payoff of 20 simulated participants, who imagine 6 games each."""
    return resample_alike([list(pools)], rng)[0]


def resample_alike(
    by_agent: Sequence[Sequence[Simulations]], rng: np.random.Generator
) -> list[np.ndarray]:
    """As `resample_pools` for each agent, with the same draws. A game's pools have one size."""
    imagined = MODEL_PEOPLE * DEFAULT_K
    sums = np.empty((len(by_agent), len(by_agent[0]), REPLICATES))
    for game, pools in enumerate(zip(*by_agent, strict=True)):
        outcomes = np.array([pool.outcomes for pool in pools], np.float32)  # their sums are exact
        size = outcomes.shape[1]
        drawn = rng.integers(size, size=(REPLICATES, imagined))
        drawn += size * np.arange(REPLICATES)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=REPLICATES * size).reshape(REPLICATES, size)
        sums[:, game] = np.einsum("as,rs->ar", outcomes, counts.astype(np.float32))
    return [of_agent.T / imagined for of_agent in sums]


def split_half(groups: Iterable[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """R² between the means of random halves, with no correction."""
    halves = []
    for group in groups:
        if len(group) > 1:
            shuffled = rng.permuted(np.tile(group, (REPLICATES, 1)), axis=1)
            middle = len(group) // 2
            halves.append([shuffled[:, :middle].mean(1), shuffled[:, middle:].mean(1)])
    if not halves:
        return np.array([np.nan])
    first, second = np.transpose(halves, (1, 2, 0))
    return r_squared(first, second)


def paired_test(higher: np.ndarray, lower: np.ndarray) -> tuple[float, float]:
    """t and the one-sided p; NaN if the differences do not vary."""
    if len(higher) < 2 or np.ptp(np.subtract(higher, lower)) < 1e-12:
        return np.nan, np.nan
    test = stats.ttest_rel(higher, lower, alternative="greater")
    return test.statistic, test.pvalue
