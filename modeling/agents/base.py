"""The one interface of all agents."""

import hashlib
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from games import Position, Rules, format_code
from games.codes import abridged
from games.display import paragraph, position_html, table
from games.modifiers import IN_THE_PAPER, modifiers_in
from groundwork.errors import InputError


class BadAgent(InputError):
    """A specification that names no agent, or an agent that breaks the interface."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """An agent's view of each cell. One that is no legal move has no value, and probability 0."""

    values: tuple[float | None, ...]
    probabilities: tuple[float, ...]
    positions: int = 0  # evaluated on the way
    move: int | None = None  # if the agent plays this, and not a draw from its probabilities
    seconds: float = field(default=0, compare=False)  # of CPU time
    position: Position | None = field(default=None, compare=False)  # to draw the numbers on

    @classmethod
    def of(
        cls,
        position: Position,
        values: Mapping[int, float],
        odds: Mapping[int, float],
        *,
        positions: int | None = None,
    ) -> Self:
        """From each legal move's value and odds. By default, a value counts as one position."""
        cells = range(position.rules.cells)
        legal = position.legal_moves
        total = sum(odds.values())
        if sorted(values) != list(legal) or not all(map(math.isfinite, values.values())):
            raise BadAgent("An agent must give a finite value to each legal move, and no other.")
        if not odds.keys() <= values.keys() or not 0 < total < math.inf or min(odds.values()) < 0:
            raise BadAgent("An agent's odds must be for legal moves, from 0, and not all 0.")
        return cls(
            tuple(float(values[cell]) if cell in values else None for cell in cells),
            tuple(float(odds.get(cell, 0) / total) for cell in cells),
            len(values) if positions is None else positions,
            position=position,
        )

    @classmethod
    def softmax(
        cls,
        position: Position,
        values: Mapping[int, float],
        *,
        temperature: float = 1,
        positions: int | None = None,
    ) -> Self:
        """At temperature 0, the best cells share all the probability."""
        best = max(values.values(), default=0)
        if temperature:
            odds = {cell: math.exp((value - best) / temperature) for cell, value in values.items()}
        else:  # equal sums of different terms can differ in their last bits
            odds = {
                cell: float(math.isclose(value, best, rel_tol=1e-14))
                for cell, value in values.items()
            }
        return cls.of(position, values, odds, positions=positions)

    def sample(self, rng: np.random.Generator) -> int:
        return int(rng.choice(len(self.probabilities), p=self.probabilities))

    def _likeliest_cells(self, count: int) -> list[int]:
        legal = [cell for cell, value in enumerate(self.values) if value is not None]
        return sorted(legal, key=lambda cell: -self.probabilities[cell])[:count]

    def __repr__(self) -> str:
        cells = self._likeliest_cells(3)
        chances = ", ".join(f"{cell} ({self.probabilities[cell]:.1%})" for cell in cells)
        return f"<Evaluation: the likeliest cells are {chances}>"

    def _repr_html_(self) -> str:
        rows = [
            (cell, f"{self.probabilities[cell]:.1%}", f"{self.values[cell]:,.2f}")
            for cell in self._likeliest_cells(5)
        ]
        html = table(["cell", "chance", "value"], rows)
        if self.move is not None:
            html += paragraph(f"The agent plays cell {self.move}.")
        if self.position is None:
            return html
        key = paragraph("A legal move shows its chance in percent. The likeliest are:")
        return position_html(self.position, heat=self.probabilities, more=key + html)


def parameter(default: float, low: float, high: float) -> Any:
    """An agent's field, with its limits. With a whole default, it takes only whole numbers."""
    return field(default=default, metadata={"limits": (low, high)})


def _written(value: Any) -> str:
    if not hasattr(value, "__float__"):
        return str(value)
    return repr(float(value) + 0.0).removesuffix(".0")  # adding 0 turns -0 into 0


def stream_of(position: Position, *names: object) -> int:
    """Each game has its own random numbers, so that sampling errors are independent."""
    name = "|".join(map(str, (format_code(position.rules), position.moves, *names)))
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8])


@dataclass(frozen=True)
class Agent(ABC):
    """An immutable specification: the class is the kind, its fields are the parameters."""

    kind: ClassVar[str]
    version: ClassVar[int] = 1  # raise it whenever the agent's results change
    stochastic: ClassVar[bool] = True  # whether `think` may use its random numbers
    # The modifiers that it can play beyond the paper's. It refuses a game with any other.
    knows: ClassVar[Set[str]] = frozenset()

    _: KW_ONLY
    partial: int = parameter(0, 0, 1)  # its simulations stop after a random number of pieces

    def __post_init__(self) -> None:
        for setting in fields(self):
            if not setting.metadata:
                continue
            value = getattr(self, setting.name)
            low, high = setting.metadata.get("limits", (0, 0))
            if not low <= value <= high:
                limits = f"from {low:,.10g} to {high:,.10g}"
                raise BadAgent(f"{setting.name} must be {limits}, not {value:,.10g}.")

    def __str__(self) -> str:
        """The canonical form: parameters in alphabetical order, defaults left out."""
        changed = []
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value != setting.default:
                changed.append(f"{setting.name}={_written(value)}")
        return f"{self.kind}:{','.join(sorted(changed))}" if changed else self.kind

    @abstractmethod
    def think(self, position: Position, rng: np.random.Generator) -> Evaluation:
        """Judge the moves of an unfinished game. All chance must come from `rng`."""

    def evaluate(self, position: Position, *, seed: int = 0) -> Evaluation:
        """For an agent that searches at random, each seed is another run."""
        if position.outcome:
            raise InputError("The game is over, so there is no move to predict.")
        require_to_know(self, position.rules)
        rng = np.random.default_rng(stream_of(position, self, seed))
        start = time.thread_time()
        view = self.think(position, rng)
        seconds = view.seconds or time.thread_time() - start
        return replace(view, seconds=seconds, position=position)

    def choose(self, position: Position, rng: np.random.Generator) -> tuple[int, Evaluation]:
        """The move that the agent plays, and the view behind it."""
        view = self.evaluate(position, seed=int(rng.integers(2**62)) if self.stochastic else 0)
        cell = view.sample(rng) if view.move is None else view.move
        return cell, view

    def effort(self, rules: Rules) -> float:
        """Roughly the seconds that one game takes. It sizes chunks and estimates, not results."""
        return 1e-4 * rules.cells**2


def unknown_to(agent: Agent, rules: Rules) -> list[str]:
    """The game's modifiers that the agent cannot play."""
    return sorted(modifiers_in(rules) - IN_THE_PAPER - set(agent.knows))


def require_to_know(agent: Agent, rules: Rules) -> None:
    unknown = unknown_to(agent, rules)
    if unknown:
        raise BadAgent(
            f"The agent {agent.kind} cannot play {abridged(format_code(rules))}: its class does "
            f"not have {' or '.join(map(repr, unknown))} in `knows`."
        )
