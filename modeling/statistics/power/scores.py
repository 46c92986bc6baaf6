"""How agents would score the model's moves and clicks: each score's mean and variance."""

from collections.abc import Iterable, Sequence
from random import Random

import numpy as np

from games import Position, parse_code
from modeling import Agent, IntuitiveGamer, RandomGamer
from modeling.mixtures import parse_mixture
from modeling.statistics.moves import log_likelihoods
from modeling.statistics.predictions import Boards, View

# A tally is a sum over choices: their number, two means (gain and lead), and their variances.
COUNT = 0
MEANS = slice(1, 3)
VARIANCES = slice(3, 5)


class Scorer:
    def __init__(self, truth: Agent, rival: Agent, seed: int) -> None:
        self.truth = truth
        self.rival = rival
        self.seed = seed

    def tally_of_clicks(self, boards: Boards) -> np.ndarray:
        """Of one click at each of a match's stops."""
        views = [self.truth.evaluate(position, seed=self.seed) for position in boards.positions]
        return self._tally(zip(boards.positions, views, strict=True))

    def tallies_of_a_match(
        self, game: str, ladder: Sequence[str], rng: np.random.Generator
    ) -> np.ndarray:
        """For each seat. Against a model, both hold the person's, whose seat is drawn."""
        players = {1: self.truth, 2: self.truth}
        opponent = parse_mixture(str(rng.choice(ladder))) if ladder else None
        opponents_seat = int(rng.integers(1, 3)) if opponent else 0
        seen: dict[int, list[tuple[Position, View]]] = {1: [], 2: []}
        position = Position.start(parse_code(game))
        while not position.outcome:
            if opponent and position.seat == opponents_seat:
                players[position.seat] = opponent.draw(Random(rng.random()))
            cell, view = players[position.seat].choose(position, rng)
            seen[position.seat].append((position, view))
            position = position.play(cell)
        if opponent:
            return np.tile(self._tally(seen[3 - opponents_seat]), (2, 1))
        return np.array([self._tally(seen[1]), self._tally(seen[2])])

    def _tally(self, seen: Iterable[tuple[Position, View]]) -> np.ndarray:
        """Over every cell that might be chosen. The one that was chosen would add its luck."""
        tally = np.zeros(5)
        for position, view in seen:
            gain = self._gains(IntuitiveGamer(), position, view)
            scores = np.array([gain, gain - self._gains(self.rival, position, view)])
            chances = np.array(view.probabilities)
            means = scores @ chances
            tally[COUNT] += 1
            tally[MEANS] += means
            tally[VARIANCES] += (scores - means[:, None]) ** 2 @ chances
        return tally

    def _gains(self, agent: Agent, position: Position, true_view: View) -> np.ndarray:
        """By cell, its log-likelihood over chance."""
        if isinstance(agent, RandomGamer):
            return np.zeros(position.rules.cells)
        view = true_view if agent == self.truth else agent.evaluate(position, seed=self.seed)
        legal_moves = np.array(len(position.legal_moves))
        scores = log_likelihoods(np.array(view.probabilities), legal_moves).mean(0)
        return np.asarray(scores + np.log(legal_moves))
