"""Weights on agents, from 0 and with a sum of 1, whose mixture best fits people's choices."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from modeling.statistics.findings import CannotEstimate, Findings
from modeling.statistics.moves import TEMPERED
from modeling.statistics.resampling import interval_of_mean

FEWEST_CHOICES = 5
_BOOTSTRAPS = 40  # each is a fit at every temperature
TINY = 1e-12  # keeps the logarithm of an impossible choice finite


def fit_weights(cost: Callable[[np.ndarray], tuple[float, np.ndarray]], count: int) -> np.ndarray:
    """`cost` is convex, and also returns its gradient."""
    whole = {"type": "eq", "fun": lambda weights: weights.sum() - 1, "jac": np.ones_like}
    start, bounds = np.full(count, 1 / count), [(0, 1)] * count
    fit = minimize(
        cost, start, jac=True, method="SLSQP", bounds=bounds, constraints=whole, tol=1e-9
    )
    return np.asarray(fit.x.clip(0) / fit.x.clip(0).sum())


def most_likely(chances: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
    """From each choice's chance under each agent, and how often it was made."""
    shares = np.full(len(chances), 1 / len(chances)) if counts is None else counts / counts.sum()

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mixed = chances @ weights + TINY
        return -shares @ np.log(mixed), -(shares / mixed) @ chances

    return fit_weights(cost, chances.shape[1])


def add_weights(found: Findings, measure: str, table: pd.DataFrame, seed: int) -> None:
    """Each agent's mean over the table's rows, which are games or people."""
    for agent in table.columns:
        spread = interval_of_mean(table[agent].to_numpy(), np.random.default_rng(seed))
        found.add(agent, measure, table[agent].mean(), spread)


def move_admixture(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    agents, moves = list(scored), next(iter(scored.values()))
    chances = np.stack([own[TEMPERED].to_numpy().T for own in scored.values()], axis=-1)

    def fit(rows: np.ndarray) -> np.ndarray:
        return np.array([most_likely(own[rows]) for own in chances])  # by temperature

    def groups(column: str) -> dict[str, np.ndarray]:
        own = moves.groupby(column).indices
        return {key: rows for key, rows in own.items() if len(rows) >= FEWEST_CHOICES}

    if not (games := groups("game")):
        raise CannotEstimate(f"It needs a game with {FEWEST_CHOICES} moves.")
    found, rng = Findings(), np.random.default_rng(seed)
    fits = np.array([fit(rows) for rows in games.values()])
    by_game = pd.DataFrame(fits.mean(1), pd.Index(list(games), name="game"), agents)
    add_weights(found, "weight", by_game, seed)
    at_one = pd.DataFrame(fits[:, TEMPERED.index("p_at_1")], columns=agents)
    add_weights(found, "weight_at_temperature_1", at_one, seed)
    again = [
        [fit(rng.choice(rows, len(rows))).mean(0) for _ in range(_BOOTSTRAPS)]
        for rows in games.values()
    ]
    low, high = np.percentile(again, [2.5, 97.5], axis=1)
    found.tables["games"] = in_rows(by_game).assign(low=low.ravel(), high=high.ravel())
    if players := groups("participant"):
        weights = [fit(rows).mean(0) for rows in players.values()]
        by_player = pd.DataFrame(weights, pd.Index(list(players), name="participant"), agents)
        add_weights(found, "weight_by_person", by_player, seed)
        found.tables["people"] = in_rows(by_player)
    return found


def in_rows(weights: pd.DataFrame) -> pd.DataFrame:
    return weights.rename_axis(columns="agent").stack().rename("weight").reset_index()
