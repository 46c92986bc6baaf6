from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from games import Position, Rules
from modeling.agents.base import Evaluation
from modeling.agents.compiled import CompiledAgent

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


@dataclass(frozen=True)
class RandomGamer(CompiledAgent):
    """Plays any legal move with equal chance."""

    kind = "random"
    stochastic = False

    def think(self, position: Position, rng: np.random.Generator) -> Evaluation:
        return Evaluation.softmax(position, dict.fromkeys(position.legal_moves, 0), positions=0)

    def effort(self, rules: Rules) -> float:
        return 1e-7 * rules.cells

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.player import RANDOM

        player["kind"] = RANDOM
