"""The boards that watchers were asked about, with their clicks and each agent's distribution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from modeling import Agent
from modeling.statistics.clustered import people_in
from modeling.statistics.predictions import Boards, Predictions, cells_in


@dataclass(frozen=True)
class Watched:
    """One board. Arrays run over its legal moves."""

    board: Any  # its row of stimuli.csv
    cells: np.ndarray
    watchers: list[str]
    clicks: np.ndarray  # by watcher and cell
    chances: np.ndarray  # by cell and agent

    @property
    def shares(self) -> np.ndarray:
        return np.asarray(self.clicks / self.clicks.sum(1, keepdims=True))


def board_of(row: Any) -> Boards:
    return Boards(row.game, cells_in(row.cells), (row.move - 1,))


def gather_boards(
    stimuli: pd.DataFrame,
    suggestions: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Iterator[Watched]:
    rows = {row.board: row for row in stimuli.itertuples()}
    people = suggestions.participant.to_numpy(str)
    clicked = suggestions.cell.to_numpy()
    counts = suggestions.clicks.to_numpy(float)
    by_board = suggestions.groupby("board").indices
    for board in suggestions.board.unique():
        answers = by_board[board]
        watchers, of_watcher = np.unique(people[answers], return_inverse=True)
        cells, of_cell = np.unique(clicked[answers], return_inverse=True)
        clicks = np.zeros((len(watchers), len(cells)))
        np.add.at(clicks, (of_watcher, of_cell), counts[answers])
        views = [predictions.views(board_of(rows[board]), agent)[0] for agent in agents]
        chances = np.array([view.probabilities for view in views]).T[cells]
        yield Watched(rows[board], cells, watchers.tolist(), clicks, chances)


def answers_in(boards: Sequence[Watched]) -> pd.DataFrame:
    """A row a board and watcher, as `mean_over_games` takes them. A game's boards count equally."""
    rows = [
        (watched.board.study, watcher, watched.board.game, 1 / len(watched.watchers))
        for watched in boards
        for watcher in watched.watchers
    ]
    answers = pd.DataFrame(rows, columns=["study", "participant", "item", "count"])
    return answers.assign(cluster=people_in(answers))


def clicks_in(boards: Sequence[Watched]) -> tuple[pd.DataFrame, np.ndarray]:
    """A row for each cell that a watcher clicked, and its chance under each agent."""
    answers = answers_in(boards)
    cells_clicked = np.concatenate([(watched.clicks > 0).sum(1) for watched in boards])
    clicks = answers.loc[answers.index.repeat(cells_clicked)].reset_index(drop=True)
    clicks["count"] *= np.concatenate([watched.shares[watched.clicks > 0] for watched in boards])
    chances = np.concatenate([watched.chances[watched.clicks.nonzero()[1]] for watched in boards])
    return clicks, chances


def variation(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The total variation distance: the share of one distribution that lies elsewhere."""
    return np.asarray(np.abs(first - second).sum(-1) / 2)
