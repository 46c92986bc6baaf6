from dataclasses import dataclass
from typing import TYPE_CHECKING

from games import Position
from modeling.agents.base import Agent, Evaluation

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


@dataclass(frozen=True)
class RandomGamer(Agent):
    """Plays any empty cell with equal chance."""

    kind = "random"
    version = 1

    def _evaluate(self, position: Position) -> Evaluation:
        cells = position.legal_moves
        return Evaluation.of(position, dict.fromkeys(cells, 0.0), dict.fromkeys(cells, 1.0))

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.matches import RANDOM

        player["kind"] = RANDOM
