"""Tables for drawing a few boards: a row for each cell, in each board's panels."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from games import Position, parse_code
from modeling import Agent
from modeling.statistics.findings import PEOPLE
from modeling.statistics.predictions import Boards, Predictions
from modeling.statistics.watchers import Watched, board_of

_BOARDS = 4


def openings(moves: pd.DataFrame, agent: Agent, predictions: Predictions) -> pd.DataFrame:
    """The first move, in the games that were played most."""
    first_moves = moves[moves.move == 1]
    rows: list[dict[str, object]] = []
    for game in first_moves.game.value_counts().index[:_BOARDS]:
        empty_board = Boards(game, cells=(), pieces=(0,))
        cells = first_moves.cell[first_moves.game == game]
        model = np.array(predictions.views(empty_board, agent)[0].probabilities)
        people = np.bincount(cells, minlength=len(model)) / len(cells)
        title = f"{game}\n{len(cells)} first moves"
        rows += _cells(title, empty_board, {PEOPLE: people, str(agent): model})
    return pd.DataFrame(rows)


def watched_boards(boards: Sequence[Watched], agent: str) -> pd.DataFrame:
    """Each game's most watched middle board, for the games where it has the most watchers."""
    best_of_game = {}
    for watched in sorted(boards, key=_preference):
        best_of_game[watched.board.game] = watched
    most_watched = sorted(best_of_game.values(), key=lambda watched: -len(watched.watchers))
    rows: list[dict[str, object]] = []
    for watched in most_watched[:_BOARDS]:
        board = watched.board
        cell_count = parse_code(board.game).cells
        maps = {source: np.zeros(cell_count) for source in (PEOPLE, agent, "played")}
        maps[PEOPLE][watched.cells] = watched.shares.mean(0)
        maps[agent][watched.cells] = watched.chances[:, 0]
        maps["played"][board.played_cell] = 1
        title = f"{board.game}\nmove {board.move}, {len(watched.watchers)} watchers"
        rows += _cells(title, board_of(board), maps)
    return pd.DataFrame(rows)


def _preference(watched: Watched) -> tuple[bool, int]:
    return watched.board.stage == "middle", len(watched.watchers)


def _cells(
    title: str, board: Boards, maps: Mapping[str, np.ndarray]
) -> Iterator[dict[str, object]]:
    (position,) = board.positions
    for source, shares in maps.items():
        for row in cell_rows(position, shares):
            yield {"board": title, "source": source, **row}


def cell_rows(position: Position, shares: np.ndarray) -> Iterator[dict[str, object]]:
    """What a figure needs to draw each cell."""
    for cell, piece in enumerate(position.board):
        row, column = divmod(cell, position.rules.cols)
        is_blocked = cell in position.rules.blocked
        yield {
            "row": row,
            "column": column,
            "piece": piece,
            "share": shares[cell],
            "blocked": is_blocked,
        }
