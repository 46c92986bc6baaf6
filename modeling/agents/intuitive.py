from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from games import Position
from modeling.agents.base import Agent, BadAgent, Evaluation

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record

MAX_PARAMETER = 1_000_000


@dataclass(frozen=True)
class IntuitiveGamer(Agent):
    """Looks one move ahead, and likes the centre, longer lines of its own and blocking."""

    kind = "intuitive"
    version = 1

    temperature: float = 1.0
    w_centre: float = 1.0
    w_connect: float = 1.0
    w_block: float = 1.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= MAX_PARAMETER:
                raise BadAgent(f"{name} must be from 0 to {MAX_PARAMETER:,}, not {value:g}.")

    def _evaluate(self, position: Position) -> Evaluation:
        from modeling.kernels.intuitive import score_values, soften
        from modeling.kernels.scratch import Scratch

        scratch = Scratch(position)
        gamer, cells = self.player(position.rules)["gamer"], scratch.empty_cells
        scores = gamer["scores"][: len(cells)]
        score_values(scratch.game, scratch.board, gamer)
        values = dict(zip(cells, scores.tolist(), strict=True))
        soften(scratch.board, gamer)
        return Evaluation.of(position, values, dict(zip(cells, scores.tolist(), strict=True)))

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.intuitive import make_gamer
        from modeling.kernels.matches import INTUITIVE

        player["kind"] = INTUITIVE
        player["gamer"] = make_gamer(game, **asdict(self))
