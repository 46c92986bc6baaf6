"""The two agents that are fitted to moves: `fitted`, and `flexible`, which adds a hidden layer."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from games import Rules, format_code
from modeling.agents.base import BadAgent
from modeling.agents.compiled import CompiledAgent
from modeling.agents.layer import Layer, read_layer
from modeling.kernels.features import FEATURES

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record

LAPSE = "lapse"
SIMULATED = "simulated-"
MEANINGS = FEATURES | {LAPSE: "The chance of a move at random"}


@dataclass(frozen=True)
class Policy:
    """With no weights, every cell has the same chance."""

    weights: tuple[tuple[str, float], ...] = ()  # by feature, for those that were chosen
    lapse: float = 0.5
    layer: Layer | None = field(default=None, repr=False)  # only the flexible agent has one

    def as_json(self) -> dict[str, float]:
        hidden = self.layer.as_json() if self.layer else {}
        return {**dict(self.weights), LAPSE: self.lapse, **hidden}

    @classmethod
    def from_json(cls, numbers: Mapping[str, float]) -> "Policy":
        weights = tuple((name, numbers[name]) for name in FEATURES if name in numbers)
        return cls(weights, numbers[LAPSE], read_layer(numbers))


AT_RANDOM = Policy()


@dataclass(frozen=True)
class Weights:
    usual: Policy = AT_RANDOM
    misere: Policy = AT_RANDOM
    simulated: bool = False  # whether the moves were those of simulated participants

    def __str__(self) -> str:
        """A hash, so that stored predictions never pass for those of other weights."""
        prefix = SIMULATED if self.simulated else ""
        return prefix + self._digest[:12]

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(json.dumps(self.as_json(), sort_keys=True).encode()).hexdigest()

    @property
    def kind(self) -> str:
        """Of the agent that plays by them."""
        return FlexibleGamer.kind if self.usual.layer or self.misere.layer else FittedGamer.kind

    def as_json(self) -> dict[str, dict[str, float]]:
        return {"usual": self.usual.as_json(), "misere": self.misere.as_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Mapping[str, float]], key: str = "") -> "Weights":
        usual = Policy.from_json(stored["usual"])
        misere = Policy.from_json(stored["misere"])
        return cls(usual, misere, key.startswith(SIMULATED))


# Functions that find a fit by its hash, or for "" the newest fit of a kind of agent.
# Without Django there is none.
STORES: list[Callable[[str, str], Weights | None]] = []


def find_weights(key: str, kind: str) -> Weights:
    if not STORES:
        held_out = type(HELD_OUT[kind]).__name__
        raise BadAgent(f"Fits are stored in the database. Use firstplay shell, or {held_out}.")
    for store in STORES:
        weights = store(key, kind)
        if weights and weights.kind != kind:
            raise BadAgent(f"That fit is another agent's. Name it {weights.kind}:fit={key}")
        if weights:
            return weights
    lacking = "No such fit" if key else "No fit to people's moves"
    flag = " --flexible" if kind == FlexibleGamer.kind else ""
    raise BadAgent(f"{lacking} is stored here. Run: firstplay fit_agent STUDY{flag}")


@dataclass(frozen=True)
class FittedGamer(CompiledAgent):
    """Does not search: a softmax over each cell's features, with weights fitted to moves."""

    kind = "fitted"
    stochastic = False

    fit: Weights = Weights()

    def effort(self, rules: Rules) -> float:
        return 1e-7 * rules.cells**2

    def _fill(self, player: "Record", game: "Record") -> None:
        from modeling.kernels.player import FITTED

        policy = self.fit.misere if game["misere"] else self.fit.usual
        units = policy.layer.units if policy.layer else ()
        player["kind"] = FITTED
        player["gamer"]["temperature"] = 1
        compiled = player["policy"]
        compiled["weights"] = [dict(policy.weights).get(name, 0) for name in FEATURES]
        compiled["lapse"] = policy.lapse
        compiled["units"] = len(units)
        for index, unit in enumerate(units):
            compiled["unit_weights"][:, index] = unit.weights
            compiled["biases"][index] = unit.bias
            compiled["outputs"][index] = unit.output


@dataclass(frozen=True)
class FlexibleGamer(FittedGamer):
    """Also passes the features, the stage, the board's size and K through a hidden layer."""

    kind = "flexible"

    def effort(self, rules: Rules) -> float:
        return 2 * super().effort(rules)


@dataclass(frozen=True)
class HeldOutGamer(FittedGamer):
    """Plays each game by weights that were fitted without it. An analysis fills them in."""

    folds: tuple[tuple[frozenset[str], Weights], ...] = ()  # `fit` is for the games in none

    def __str__(self) -> str:
        return self.kind

    def player(self, rules: Rules) -> np.ndarray:
        return FittedGamer(self.weights_for(format_code(rules))).player(rules)

    def weights_for(self, game: str) -> Weights:
        for games, weights in self.folds:
            if game in games:
                return weights
        return self.fit


@dataclass(frozen=True)
class HeldOutFlexibleGamer(HeldOutGamer, FlexibleGamer):
    """The flexible agent, fitted by an analysis in the same way."""

    kind = FlexibleGamer.kind


# What an analysis takes `fitted` and `flexible` to mean, before it has fitted them.
HELD_OUT = {agent.kind: agent for agent in (HeldOutGamer(), HeldOutFlexibleGamer())}
