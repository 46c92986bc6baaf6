"""How far a few watchers' mean clicks lie from the mean of all such watchers, which is the truth.

No model can be expected to come closer than the truth does. Resampling the watchers would
understate that distance, since most cells get few clicks or none. So this is empirical Bayes:
a board's truth has a Dirichlet prior around the best mixture of agents.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import betainc

from modeling.statistics.mixing import TINY

_LEAST_SPREAD = 1e-6  # keeps the parameters finite


def likely_truths(shares: Sequence[np.ndarray], mixtures: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Each board's posterior Dirichlet parameters. They are NaN if no board has two watchers.

    A board's `shares` are by watcher and cell. The method of moments gives what a watcher's
    answer is worth in independent clicks, and what the prior is worth.
    """
    sums = []
    for of_board, mixture in zip(shares, mixtures, strict=True):
        if len(of_board) > 1:
            mean = of_board.mean(0)
            between_watchers = of_board.var(0, ddof=1).sum()
            noise = between_watchers / len(of_board)
            off_mixture = np.sum((mean - mixture) ** 2) - noise
            # One click's variance, under the truth and under the mixture.
            of_truth = 1 - mean @ mean + noise
            sums.append([between_watchers, of_truth, off_mixture, 1 - mixture @ mixture])
    if not sums:
        return [np.full_like(mixture, np.nan) for mixture in mixtures]
    between_watchers, of_truth, off_mixture, of_mixture = np.sum(sums, axis=0)
    answer_worth = 1 / _spread(between_watchers, of_truth)
    prior_worth = 1 / _spread(off_mixture, of_mixture) - 1
    return [
        prior_worth * mixture + answer_worth * of_board.sum(0) + TINY
        for of_board, mixture in zip(shares, mixtures, strict=True)
    ]


def _spread(variance: float, of_one_click: float) -> float:
    return float(np.clip(variance / max(of_one_click, TINY), _LEAST_SPREAD, 1))


def distance_from_truth(shares: np.ndarray, truth: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """By alpha, the expected total variation from alpha * truth + (1 - alpha) / cells.

    `truth` holds Dirichlet parameters, so each cell's share has a beta distribution.
    """
    rest = truth.sum() - truth + TINY
    mean = truth / truth.sum()
    matching = (shares - (1 - alphas[:, None]) / len(shares)) / alphas[:, None]
    bound = matching.clip(0, 1)
    chance_below = betainc(truth, rest, bound)
    mass_below = mean * betainc(truth + 1, rest, bound)
    gaps = matching * (2 * chance_below - 1) + mean - 2 * mass_below
    return np.asarray(alphas * gaps.sum(1) / 2)
