"""The three features from which the paper predicts how fun a game is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from games import Rules
from modeling.agents import Agent, RandomGamer
from modeling.simulation import DEFAULT_POOL_SIZE, Simulations, simulate

GAMES_AGAINST_RANDOM = 120  # in each seat
FEWEST_GAMES = 8  # for a fit of five coefficients


@dataclass(frozen=True, slots=True)
class FunnessFeatures:
    balance: float
    length: float
    reward_for_thinking: float

    @classmethod
    def of(cls, self_play: Simulations, as_first: Simulations, as_second: Simulations) -> Self:
        """From self-play, and from the agent's games against `random` in each seat."""
        wins = as_first.p1_wins / len(as_first) + as_second.p2_wins / len(as_second)
        return cls(balance(self_play), self_play.mean_length, wins / 2)


@dataclass(frozen=True)
class FunnessModel:
    """The paper's regression of mean fun on balance, reward for thinking, length and its square."""

    coefficients: Sequence[float]
    longest: float  # of the games that it was fitted to; the square is unreliable beyond it

    @classmethod
    def fit(cls, features: Sequence[FunnessFeatures], fun: Sequence[float]) -> Self:
        coefficients = np.linalg.lstsq(list(map(_terms, features)), fun)[0]
        return cls(coefficients.tolist(), max(game.length for game in features))

    def predict(self, features: FunnessFeatures) -> float:
        """On the slider's scale. A longer game than it knows counts as the longest."""
        terms = _terms(replace(features, length=min(features.length, self.longest)))
        return float(np.clip(np.dot(self.coefficients, terms), 0, 100))


def _terms(features: FunnessFeatures) -> list[float]:
    return [1, features.balance, features.reward_for_thinking, features.length, features.length**2]


def balance(games: Simulations) -> float:
    """0 if each player wins half the games, down to -1."""
    return 0.0 - abs(games.p1_wins / len(games) - 0.5) - abs(games.p2_wins / len(games) - 0.5)


def funness_features(
    rules: Rules, agent: Agent, *, n: int = DEFAULT_POOL_SIZE, seed: int = 0
) -> FunnessFeatures:
    return FunnessFeatures.of(
        simulate(rules, agent, n=n, seed=seed),
        simulate(rules, agent, opponent=RandomGamer(), n=GAMES_AGAINST_RANDOM, seed=seed),
        simulate(rules, RandomGamer(), opponent=agent, n=GAMES_AGAINST_RANDOM, seed=seed),
    )
