from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from games import InputError, Position, Rules

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record


class BadAgent(InputError):
    """A specification that names no agent."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """An agent's view of each cell. An occupied cell has no value, and probability 0."""

    values: tuple[float | None, ...]
    probabilities: tuple[float, ...]

    @classmethod
    def of(cls, position: Position, values: Mapping[int, float], odds: Mapping[int, float]) -> Self:
        cells, total = range(position.rules.cells), sum(odds.values())
        return cls(
            tuple(values.get(cell) for cell in cells),
            tuple(odds.get(cell, 0.0) / total for cell in cells),
        )

    def sample(self, rng: np.random.Generator) -> int:
        return int(rng.choice(len(self.probabilities), p=self.probabilities))


@dataclass(frozen=True)
class Agent(ABC):
    """An immutable specification: the class is the kind, its fields are the parameters."""

    kind: ClassVar[str]
    version: ClassVar[int]  # raise it whenever the agent's results change

    def __str__(self) -> str:
        """The canonical form: parameters in alphabetical order, defaults left out."""
        changed = sorted(
            f"{field.name}={repr(float(value) + 0.0).removesuffix('.0')}"  # + 0.0 turns -0 into 0
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        )
        return f"{self.kind}:{','.join(changed)}" if changed else self.kind

    def evaluate(self, position: Position) -> Evaluation:
        if position.outcome:
            raise InputError("The game is over, so there is no move to predict.")
        return self._evaluate(position)

    @abstractmethod
    def _evaluate(self, position: Position) -> Evaluation: ...

    def player(self, rules: Rules) -> "Record":
        """This agent as a compiled player of one game: a record that the caller owns."""
        return _player(self, rules).copy()

    @abstractmethod
    def _fill(self, player: "Record", game: "Record") -> None: ...


@lru_cache(maxsize=64)
def _player(agent: Agent, rules: Rules) -> "Record":
    from modeling.kernels.matches import PLAYER
    from modeling.kernels.scratch import Scratch

    player = np.zeros(1, PLAYER)[0]
    agent._fill(player, Scratch(Position.start(rules)).game)
    return player
