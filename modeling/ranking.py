"""Scoring a game as a stimulus. By each criterion, higher is better."""

from dataclasses import dataclass

import numpy as np

from games import Rules
from modeling.agents import Agent, RandomGamer
from modeling.funness import FunnessFeatures, FunnessModel, balance
from modeling.simulation import Simulations, simulate

CRITERIA = {
    "funness": "Predicted funness, from 0 to 100",
    "fairness": "Fairness: 0 if each player wins half of the games, down to -1",
    "disagreement": "Disagreement: how far apart two agents' payoffs are, from 0 to 2",
}
_REPLICATES = 200


@dataclass(frozen=True)
class Ranking:
    criterion: str
    agent: Agent
    rival: Agent  # for disagreement
    funness: FunnessModel | None = None

    @property
    def seatings(self) -> list[tuple[Agent, Agent]]:
        """Who plays whom in each pool that the score needs."""
        own, random = self.agent, RandomGamer()
        more = {
            "funness": [(own, random), (random, own)],
            "disagreement": [(self.rival, self.rival)],
        }
        return [(own, own), *more.get(self.criterion, [])]

    def effort(self, rules: Rules, n: int) -> float:
        return n * sum(max(one.effort(rules), other.effort(rules)) for one, other in self.seatings)

    def play(self, rules: Rules, *, n: int, seed: int) -> list[Simulations]:
        return [
            simulate(rules, one, opponent=other, n=n, seed=seed) for one, other in self.seatings
        ]

    def score(self, pools: list[Simulations]) -> float:
        if self.funness:
            return self.funness.predict(FunnessFeatures.of(*pools))
        if self.criterion == "disagreement":
            return abs(pools[0].payoff - pools[1].payoff)
        return balance(pools[0])

    def interval(self, pools: list[Simulations]) -> list[float]:
        """The middle 95% of resampled scores, stretched to hold the score.

        No resample of a perfectly fair game is quite as fair.
        """
        rng = np.random.default_rng(0)
        scores = [self.score([pool.resampled(rng) for pool in pools]) for _ in range(_REPLICATES)]
        (low, high), score = np.percentile(scores, [2.5, 97.5]).tolist(), self.score(pools)
        return [min(low, score), max(high, score)]
