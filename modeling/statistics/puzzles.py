"""The positions of a block, and what the solver and each agent would answer in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from games import Position
from modeling import Agent, RandomGamer
from modeling.move_values import MoveValues
from modeling.statistics.predictions import Boards, Games, Predictions, cells_in, self_play

AHEAD = "ahead"  # the one response that names no cell
CHANCE = "chance"  # in the place of an agent


@dataclass(frozen=True)
class Puzzle:
    number: int
    boards: Boards
    choices: tuple[int, ...]
    values: MoveValues

    @cached_property
    def position(self) -> Position:
        return self.boards.positions[0]

    @property
    def offered(self) -> tuple[int, ...]:
        return self.choices or self.position.legal_moves

    @cached_property
    def best(self) -> list[int]:
        """Empty unless the solver has proved that some moves are right and others wrong."""
        best = self.values.best_among(self.offered) or []
        return best if len(best) < len(self.offered) else []

    @property
    def payoff(self) -> int | None:
        """Player 1's, with best play."""
        value = self.values.value
        return value if value is None or self.position.seat == 1 else -value

    def shares_of(self, cells: Sequence[int]) -> np.ndarray:
        return np.bincount(cells, minlength=self.position.rules.cells) / len(cells)

    def chances(self, agents: Sequence[Agent], predictions: Predictions) -> dict[str, np.ndarray]:
        """By agent and cell, among the moves on offer. Random is there as `CHANCE`."""
        uniform = self.shares_of(self.offered)
        chances = {}
        for agent in agents:
            if not isinstance(agent, RandomGamer):
                (view,) = predictions.views(self.boards, agent)
                odds = np.where(uniform > 0, view.probabilities, 0)
                chances[str(agent)] = odds / odds.sum() if odds.any() else uniform
        return chances | {CHANCE: uniform}

    def payoffs(self, agents: Sequence[Agent], predictions: Predictions) -> dict[str, float]:
        """Player 1's, in each agent's self-play from here."""
        return {
            str(agent): predictions.pool(_games_from(self.boards, agent)).payoff for agent in agents
        }


def puzzles_in(answers: pd.DataFrame, position_moves: pd.DataFrame) -> Iterator[Puzzle]:
    """For the answers of one block, in the order of its list."""
    in_study = position_moves.study.isin(answers.study)
    proofs = position_moves[in_study & position_moves.block.isin(answers.block)]
    for row in answers.drop_duplicates("position").sort_values("position").itertuples():
        proof = proofs[proofs.position == row.position]
        values = [None if pd.isna(value) else int(value) for value in proof.value]
        by_cell = dict(zip(proof.cell, values, strict=True))
        yield Puzzle(row.position, _board_of(row), cells_in(row.choices), MoveValues(by_cell))


def boards_for(answers: pd.DataFrame) -> list[Boards]:
    return _boards_in(answers[answers.response != AHEAD]) if len(answers) else []


def pools_for(answers: pd.DataFrame, agent: Agent) -> list[Games]:
    judged = _boards_in(answers[answers.response == AHEAD]) if len(answers) else []
    return [_games_from(boards, agent) for boards in judged]


def _boards_in(answers: pd.DataFrame) -> list[Boards]:
    return [_board_of(row) for row in answers.drop_duplicates(["game", "moves"]).itertuples()]


def _board_of(row: Any) -> Boards:
    cells = cells_in(row.moves)
    return Boards(row.game, cells, (len(cells),))


def _games_from(boards: Boards, agent: Agent) -> Games:
    return self_play(boards.game, agent)._replace(moves=boards.cells)
