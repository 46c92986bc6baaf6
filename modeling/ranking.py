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
        seatings = [(self.agent, self.agent)]
        if self.criterion == "funness":
            seatings += [(self.agent, RandomGamer()), (RandomGamer(), self.agent)]
        elif self.criterion == "disagreement":
            seatings.append((self.rival, self.rival))
        return seatings

    def effort(self, rules: Rules, n: int) -> float:
        return n * sum(
            max(first.effort(rules), second.effort(rules)) for first, second in self.seatings
        )

    def play(self, rules: Rules, *, n: int, seed: int) -> list[Simulations]:
        return [
            simulate(rules, first, opponent=second, n=n, seed=seed)
            for first, second in self.seatings
        ]

    def score(self, pools: list[Simulations]) -> float:
        if self.funness:
            return self.funness.predict(FunnessFeatures.of(*pools))
        if self.criterion == "disagreement":
            return abs(pools[0].payoff - pools[1].payoff)
        return balance(pools[0])

    def interval(self, pools: list[Simulations]) -> list[float]:
        """The middle 95% of resampled scores, stretched to hold the score.

        Without that, a perfectly fair game would lie outside its interval, since resampling can
        only make it less fair.
        """
        rng = np.random.default_rng(0)
        scores = [self.score([pool.resampled(rng) for pool in pools]) for _ in range(_REPLICATES)]
        low, high = np.percentile(scores, [2.5, 97.5]).tolist()
        score = self.score(pools)
        return [min(low, score), max(high, score)]
