"""Weights on agents, from 0 and with a sum of 1, whose mixture best fits people's choices."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

TINY = 1e-12  # keeps the logarithm of an impossible choice finite
_TOLERANCE = 1e-11
_MOST_STEPS = 200  # about 15 are usual


def least_costly(cost: Callable[[np.ndarray], tuple[float, np.ndarray]], count: int) -> np.ndarray:
    """`cost` is convex, and also returns its gradient."""
    sum_is_one = {"type": "eq", "fun": lambda weights: weights.sum() - 1, "jac": np.ones_like}
    fit = minimize(
        cost,
        np.full(count, 1 / count),
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints=sum_is_one,
        tol=1e-9,
    )
    weights = fit.x.clip(0)
    return np.asarray(weights / weights.sum())


def most_likely(chances: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
    """From each choice's chance under each agent, and how often it was made."""
    shares = np.full(len(chances), 1 / len(chances)) if counts is None else counts / counts.sum()

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mixed = chances @ weights + TINY
        return -shares @ np.log(mixed), -(shares / mixed) @ chances

    return least_costly(cost, chances.shape[1])


def most_likely_in_each_sample(chances: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Weights by sample and agent, from chances by choice and agent, and each sample's counts.

    `chances` may have more axes in front, which the weights then have too. A bootstrap needs
    thousands of fits, and SciPy makes one at a time, so this is Newton's method on all at once
    (primal-dual interior point). It minimises the sum of the weights less the mean
    log-likelihood, which is least where that sum is 1.
    """
    chances = chances + TINY
    agents = chances.shape[-1]
    shares = counts / counts.sum(-1, keepdims=True)
    by_agent = chances.swapaxes(-1, -2).copy()
    products = (chances[..., None] * chances[..., None, :]).reshape(*chances.shape[:-1], -1)
    weights = np.full((*chances.shape[:-2], len(shares), agents), 1 / agents)
    multipliers = np.ones_like(weights)  # Lagrange's, which keep the weights above 0
    for _ in range(_MOST_STEPS):
        mixed = weights @ by_agent
        pull = shares / mixed
        gradient = 1 - pull @ chances
        gap = (weights * multipliers).mean(-1, keepdims=True)
        if max(gap.max(), np.abs(gradient - multipliers).max()) < _TOLERANCE:
            break
        barrier = np.maximum(gap, _TOLERANCE) / 10 / weights
        stiffness = multipliers / weights
        hessian = ((pull / mixed) @ products).reshape(*weights.shape, agents)
        hessian += stiffness[..., None] * np.eye(agents)
        step = np.linalg.solve(hessian, (barrier - gradient)[..., None])[..., 0]
        multipliers = _kept_positive(multipliers, barrier - multipliers - stiffness * step)
        weights = _kept_positive(weights, step)
    weights[weights < multipliers] = 0  # of each pair, one is all but 0
    return np.asarray(weights / weights.sum(-1, keepdims=True))


def _kept_positive(values: np.ndarray, step: np.ndarray) -> np.ndarray:
    """After as much of the step as leaves each of them a twentieth of itself."""
    steepest_fall = (-step / values).max(-1, keepdims=True)
    return np.asarray(values + step / np.maximum(1, steepest_fall / 0.95))
