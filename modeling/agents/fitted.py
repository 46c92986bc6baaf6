import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from games import Rules, format_code
from modeling.agents.base import BadAgent
from modeling.agents.compiled import CompiledAgent
from modeling.kernels.features import FEATURES

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record

LAPSE = "lapse"
SIMULATED = "simulated-"
MEANINGS = FEATURES | {LAPSE: "The chance of a move at random"}


class Policy(NamedTuple):
    """With no weights, every cell has the same chance."""

    weights: tuple[tuple[str, float], ...] = ()  # by feature, for those that were chosen
    lapse: float = 0.5


AT_RANDOM = Policy()


@dataclass(frozen=True)
class Weights:
    usual: Policy = AT_RANDOM
    misere: Policy = AT_RANDOM
    simulated: bool = False  # whether the moves were those of simulated participants

    def __str__(self) -> str:
        """A hash, so that stored predictions never pass for those of other weights."""
        digest = hashlib.sha256(json.dumps(self.as_json(), sort_keys=True).encode()).hexdigest()
        prefix = SIMULATED if self.simulated else ""
        return prefix + digest[:12]

    def as_json(self) -> dict[str, dict[str, float]]:
        policies = {"usual": self.usual, "misere": self.misere}
        return {
            name: {**dict(policy.weights), LAPSE: policy.lapse} for name, policy in policies.items()
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Mapping[str, float]], key: str = "") -> "Weights":
        def policy(numbers: Mapping[str, float]) -> Policy:
            weights = tuple((name, numbers[name]) for name in FEATURES if name in numbers)
            return Policy(weights, numbers[LAPSE])

        return cls(policy(stored["usual"]), policy(stored["misere"]), key.startswith(SIMULATED))


# Functions that find a fit by its hash, or the newest fit for "". Without Django there is none.
STORES: list[Callable[[str], Weights | None]] = []


def find_weights(key: str) -> Weights:
    if not STORES:
        raise BadAgent("Fits are stored in the database. Use firstplay shell, or HeldOutGamer.")
    for store in STORES:
        weights = store(key)
        if weights:
            return weights
    lacking = "No such fit" if key else "No fit to people's moves"
    raise BadAgent(f"{lacking} is stored here. Run: firstplay fit_agent STUDY")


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
        player["kind"] = FITTED
        player["gamer"]["temperature"] = 1
        player["policy"]["weights"] = [dict(policy.weights).get(name, 0) for name in FEATURES]
        player["policy"]["lapse"] = policy.lapse


@dataclass(frozen=True)
class HeldOutGamer(FittedGamer):
    """Plays each game by weights that were fitted without it. An analysis fills them in."""

    folds: tuple[tuple[frozenset[str], Weights], ...] = ()  # `fit` is for the games in none

    def __str__(self) -> str:
        return self.kind

    def player(self, rules: Rules) -> np.ndarray:
        code = format_code(rules)
        for games, weights in self.folds:
            if code in games:
                return FittedGamer(weights).player(rules)
        return FittedGamer(self.fit).player(rules)
