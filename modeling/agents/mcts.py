import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from games import Position, Rules
from modeling.agents.base import Evaluation, parameter
from modeling.agents.compiled import CompiledAgent

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


@dataclass(frozen=True)
class MonteCarloGamer(CompiledAgent):
    """Monte Carlo tree search. A move's value is its visits, and the most visited is played."""

    kind = "mcts"

    iterations: int = parameter(10_000, 2, 100_000)  # the first one visits no move

    def think(self, position: Position, rng: np.random.Generator) -> Evaluation:
        view = super().think(position, rng)
        shares = tuple((visits or 0) / (self.iterations - 1) for visits in view.values)
        return replace(view, probabilities=shares, move=view.sample(rng))

    def effort(self, rules: Rules) -> float:
        return 4e-8 * self.iterations * rules.cells * math.sqrt(rules.cells)

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.player import MCTS

        player["kind"] = MCTS
        player["iterations"] = self.iterations
        player["gamer"]["temperature"] = 0
