"""Weights on agents, from 0 and with a sum of 1, whose mixture best fits people's choices."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from modeling.statistics.findings import CannotEstimate, Findings
from modeling.statistics.moves import TEMPERED
from modeling.statistics.resampling import interval_of_mean

FEWEST_CHOICES = 5
_BOOTSTRAPS = 40  # few, since each needs a fit at every temperature
TINY = 1e-12  # keeps the logarithm of an impossible choice finite


def fit_weights(cost: Callable[[np.ndarray], tuple[float, np.ndarray]], count: int) -> np.ndarray:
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

    return fit_weights(cost, chances.shape[1])


def add_weights(found: Findings, measure: str, table: pd.DataFrame, seed: int) -> None:
    """Each agent's mean over the table's rows, which are games or people."""
    for agent in table.columns:
        spread = interval_of_mean(table[agent].to_numpy(), np.random.default_rng(seed))
        found.add(agent, measure, table[agent].mean(), spread)


def move_admixture(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    agents = list(scored)
    moves = scored[agents[0]]
    # By temperature, move and agent.
    chances = np.stack([table[TEMPERED].to_numpy().T for table in scored.values()], axis=-1)

    def fit(rows: np.ndarray) -> np.ndarray:
        """The weights for these moves, by temperature and agent."""
        return np.array([most_likely(at_temperature[rows]) for at_temperature in chances])

    games = _rows_by(moves, "game")
    if not games:
        raise CannotEstimate(f"It needs a game with {FEWEST_CHOICES} moves.")
    found = Findings()
    fits = np.array([fit(rows) for rows in games.values()])
    by_game = pd.DataFrame(fits.mean(1), pd.Index(list(games), name="game"), agents)
    add_weights(found, "weight", by_game, seed)
    at_temperature_1 = pd.DataFrame(fits[:, TEMPERED.index("p_at_1")], columns=agents)
    add_weights(found, "weight_at_temperature_1", at_temperature_1, seed)

    rng = np.random.default_rng(seed)
    refits = []
    for rows in games.values():
        refits.append([fit(rng.choice(rows, len(rows))).mean(0) for _ in range(_BOOTSTRAPS)])
    low, high = np.percentile(refits, [2.5, 97.5], axis=1)
    found.tables["games"] = in_rows(by_game).assign(low=low.ravel(), high=high.ravel())

    players = _rows_by(moves, "participant")
    if players:
        weights = [fit(rows).mean(0) for rows in players.values()]
        by_player = pd.DataFrame(weights, pd.Index(list(players), name="participant"), agents)
        add_weights(found, "weight_by_person", by_player, seed)
        found.tables["people"] = in_rows(by_player)
    return found


def _rows_by(moves: pd.DataFrame, column: str) -> dict[str, np.ndarray]:
    """The row numbers of each game or person that has enough moves for a fit."""
    groups = moves.groupby(column).indices
    return {key: rows for key, rows in groups.items() if len(rows) >= FEWEST_CHOICES}


def in_rows(weights: pd.DataFrame) -> pd.DataFrame:
    return weights.rename_axis(columns="agent").stack().rename("weight").reset_index()
