from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from games import Position, Rules
from modeling.agents.base import parameter
from modeling.agents.compiled import MAX_WEIGHT, CompiledAgent

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


@dataclass(frozen=True)
class IntuitiveGamer(CompiledAgent):
    """Looks one move ahead, and likes the centre, longer lines of its own and blocking."""

    kind = "intuitive"
    stochastic = False

    temperature: float = parameter(1.0, 0, MAX_WEIGHT)
    w_centre: float = parameter(1.0, 0, MAX_WEIGHT)
    w_connect: float = parameter(1.0, 0, MAX_WEIGHT)
    w_block: float = parameter(1.0, 0, MAX_WEIGHT)

    def effort(self, rules: Rules) -> float:
        return 1e-8 * rules.cells**2

    def terms(self, position: Position) -> dict[str, tuple[float | None, ...]]:
        """Each cell's centre, connect and block. They add up to V, before misère transforms it."""
        usual = Position.start(replace(position.rules, misere=False), position.moves)
        no_weights = IntuitiveGamer(w_centre=0, w_connect=0, w_block=0)
        agents = {
            "centre": replace(no_weights, w_centre=self.w_centre),
            "connect": replace(no_weights, w_connect=self.w_connect),
            "block": replace(no_weights, w_block=self.w_block),
        }
        return {name: agent.evaluate(usual).values for name, agent in agents.items()}

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.intuitive import make_gamer
        from modeling.kernels.player import INTUITIVE

        player["kind"] = INTUITIVE
        player["gamer"] = make_gamer(
            game,
            temperature=self.temperature,
            w_centre=self.w_centre,
            w_connect=self.w_connect,
            w_block=self.w_block,
        )


@dataclass(frozen=True)
class Depth3Gamer(IntuitiveGamer):
    """Adds half of the best value that is left to it after the opponent's best reply."""

    kind = "depth3"
    stochastic = True

    def effort(self, rules: Rules) -> float:
        return rules.cells * super().effort(rules)

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.player import DEPTH3

        super()._fill(player, game)
        player["kind"] = DEPTH3
