"""Where the analyses get the models' predictions."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from games import Position, parse_code
from games.position import replay
from modeling import Agent, Simulations, simulate
from modeling.simulation import papers_pool_size
from modeling.solver import REPORT_POSITIONS, solve_within


class Games(NamedTuple):
    """A pool of simulations."""

    game: str
    agent: Agent
    opponent: Agent
    n: int
    moves: tuple[int, ...] = ()

    @property
    def start(self) -> Position:
        return Position.start(parse_code(self.game), self.moves)


class Boards(NamedTuple):
    """Some positions of one match: those with `pieces` pieces."""

    game: str
    cells: tuple[int, ...]
    pieces: tuple[int, ...]

    @property
    def positions(self) -> list[Position]:
        reached = replay(parse_code(self.game), self.cells)
        return [reached[count] for count in self.pieces]


class View(Protocol):
    @property
    def values(self) -> Sequence[float | None]: ...
    @property
    def probabilities(self) -> Sequence[float]: ...


def self_play(game: str, agent: Agent, n: int | None = None) -> Games:
    return Games(game, agent, agent, n or papers_pool_size(agent))


def cells_in(text: object) -> tuple[int, ...]:
    """A match with no moves has an empty cell, which pandas reads as NaN."""
    return tuple(map(int, text.split())) if isinstance(text, str) else ()


class Predictions:
    """Computed on the spot, as in a notebook. Stored ones with the same seed are identical."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._pools: dict[Games, Simulations] = {}

    def pool(self, games: Games) -> Simulations:
        if games not in self._pools:
            self._pools[games] = self._simulate(games)
        return self._pools[games]

    def _simulate(self, games: Games) -> Simulations:
        return simulate(
            games.start, games.agent, opponent=games.opponent, n=games.n, seed=self.seed
        )

    def views(self, boards: Boards, agent: Agent) -> Sequence[View]:
        return [agent.evaluate(position, seed=self.seed) for position in boards.positions]

    def values(self, games: Sequence[str]) -> dict[str, int]:
        """The game-theoretic values that the solver proves within a report's budget."""
        found = {game: solve_within(parse_code(game), REPORT_POSITIONS).value for game in games}
        return {game: value for game, value in found.items() if value is not None}
