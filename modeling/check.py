"""The forward-model check: no state is shared, and the kernels follow the plain rules."""

import copy
import pickle
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

import numpy as np

from games import Position, Rules, format_code
from modeling.agents import Evaluation

if TYPE_CHECKING:
    from modeling.kernels.scratch import Scratch


class Evaluator(Protocol):
    def evaluate(self, position: Position) -> Evaluation: ...


class ModelCheckFailed(AssertionError):
    pass


def check_model(start: Rules | Position, agent: Evaluator, *, games: int = 5, seed: int = 0) -> int:
    """Play whole games, checking every move. Return how many moves were checked."""
    position = start if isinstance(start, Position) else Position.start(start)
    return sum(_check_game(position, agent, seed + index) for index in range(games))


def _check_game(position: Position, agent: Evaluator, seed: int) -> int:
    from modeling.kernels.scratch import Scratch

    rng = np.random.default_rng(seed)
    scratch = Scratch(position)
    code = format_code(position.rules)
    moves = list(position.moves)
    history: list[tuple[Position, Position]] = []  # each position, with a copy made at the time

    def require(holds: bool, problem: str) -> None:
        if not holds:
            raise ModelCheckFailed(f"Game '{code}', seed {seed}, moves {moves}: {problem}.")

    while True:
        saved = pickle.loads(pickle.dumps(position))  # shares nothing, whatever __copy__ does
        for twin in (saved, copy.copy(position)):
            require(twin == position, "a copy differs from its original")
            require(hash(twin) == hash(position), "a copy hashes unlike its original")
        for what, plain, compiled in _comparisons(position, scratch):
            require(plain == compiled, f"{what}: the rules say {plain}, the kernel {compiled}")
        if position.outcome:
            return len(history)
        history.append((position, saved))
        cell = agent.evaluate(position).sample(rng)
        require(position == saved, "the agent changed its input")
        require(cell in position.legal_moves, f"the agent chose the illegal move {cell}")
        moves.append(cell)
        position = position.play(cell)
        scratch.play(cell)
        require(position != saved, "the move did not change the position")
        require(all(now == then for now, then in history), "an earlier position changed")


def _comparisons(position: Position, scratch: "Scratch") -> Iterator[tuple[str, object, object]]:
    yield "result", position.outcome.payoff if position.outcome else None, scratch.payoff
    if not position.outcome:
        yield "side to move", position.seat, scratch.seat
        yield "legal moves", list(position.legal_moves), sorted(scratch.legal_moves)
