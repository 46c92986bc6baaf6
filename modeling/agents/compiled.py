"""Agents whose moves, and whole games against each other, run in the kernels."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from games import Position, Rules
from modeling.agents.base import Agent, Evaluation

if TYPE_CHECKING:
    from modeling.kernels.compiler import Record

MAX_WEIGHT = 1_000_000


@dataclass(frozen=True)
class CompiledAgent(Agent):
    knows = frozenset({"exact", "gravity", "turn", "blocked"})

    def player(self, rules: Rules) -> np.ndarray:
        """This agent as the player of one game: an array of one record, which the caller owns."""
        from modeling.kernels.compiler import copy_of

        return copy_of(_player(self, rules))

    @abstractmethod
    def _fill(self, player: "Record", game: "Record") -> None: ...

    def think(self, position: Position, rng: np.random.Generator) -> Evaluation:
        from modeling.kernels.compiler import timed
        from modeling.kernels.generator import GENERATOR
        from modeling.kernels.matches import score_moves
        from modeling.kernels.player import make_memory
        from modeling.kernels.scratch import Scratch

        scratch = Scratch(position)
        players = self.player(position.rules)
        generator = np.array([(rng.integers(2**63),)], GENERATOR)[0]
        memory = make_memory(players, position.rules.cells)
        seconds = timed(score_moves, scratch.game, scratch.board, players[0], memory, generator)
        gamer = players[0]["gamer"]
        values = dict(zip(scratch.legal_moves, gamer["scores"].tolist(), strict=False))
        view = Evaluation.softmax(position, values, temperature=float(gamer["temperature"]))
        return replace(view, positions=int(players[0]["positions"]), seconds=seconds)


@lru_cache(maxsize=64)
def _player(agent: CompiledAgent, rules: Rules) -> np.ndarray:
    from modeling.kernels.player import PLAYER
    from modeling.kernels.scratch import Scratch

    players = np.zeros(1, PLAYER)
    agent._fill(players[0], Scratch(Position.start(rules)).game)
    return players
