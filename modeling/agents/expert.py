from dataclasses import dataclass
from typing import TYPE_CHECKING

from games import Rules
from modeling.agents.base import parameter
from modeling.agents.compiled import MAX_WEIGHT, CompiledAgent

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


@dataclass(frozen=True)
class ExpertGamer(CompiledAgent):
    """Searches best-first with minimax, on much the same values as the Intuitive Gamer."""

    kind = "expert"

    iterations: int = parameter(636, 1, 10_000)
    exploration: float = parameter(0.0001, 0, 1)
    temperature: float = parameter(1.0, 0, MAX_WEIGHT)

    def effort(self, rules: Rules) -> float:
        return 4e-9 * self.iterations * rules.cells**2

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.intuitive import make_gamer
        from modeling.kernels.player import EXPERT

        player["kind"] = EXPERT
        player["gamer"] = make_gamer(game, temperature=self.temperature)
        player["iterations"] = self.iterations
        player["exploration"] = self.exploration
