"""The reasoning module: judge a game from a handful of imagined matches."""

from dataclasses import dataclass

import numpy as np

from groundwork.errors import InputError
from modeling.simulation import Simulations

DEFAULT_K = 6


@dataclass(frozen=True, slots=True)
class Estimate:
    """What one simulated participant reports."""

    win: float  # P(player 1 wins | no draw)
    draw: float
    payoff: float


def estimate(games: Simulations) -> Estimate:
    decided = games.p1_wins + games.p2_wins
    win = games.p1_wins / decided if decided else 0.5
    return Estimate(win=win, draw=games.draws / len(games), payoff=games.payoff)


def reason(
    pool: Simulations, *, participants: int = 20, k: int = DEFAULT_K, seed: int = 0
) -> list[Estimate]:
    """Simulated participants, who each draw `k` games from the pool, with replacement."""
    if participants < 1 or k < 1:
        raise InputError("Reasoning needs at least one participant and one game each.")
    draws = np.random.default_rng(seed).integers(len(pool), size=(participants, k))
    return [estimate(Simulations(pool.outcomes[drawn], pool.lengths[drawn])) for drawn in draws]
