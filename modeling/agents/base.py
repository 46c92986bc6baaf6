from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from games import InputError, Position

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

    @abstractmethod
    def fill(self, player: "Record", game: "Record") -> None:
        """Set up a compiled player to play `game` as this agent."""
