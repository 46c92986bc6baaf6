"""Tables for drawing a few boards: a row for each cell, in each board's panels."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from modeling import Agent
from modeling.statistics.findings import PEOPLE
from modeling.statistics.predictions import Boards, Predictions
from modeling.statistics.watchers import Watched, board_of

_BOARDS = 4


def openings(moves: pd.DataFrame, agent: Agent, predictions: Predictions) -> pd.DataFrame:
    """The first move, in the games that were played most."""
    first, rows = moves[moves.move == 1], list[dict[str, object]]()
    for game in first.game.value_counts().index[:_BOARDS]:
        empty, cells = Boards(game, (), (0,)), first.cell[first.game == game]
        model = np.array(predictions.views(empty, agent)[0].probabilities)
        people = np.bincount(cells, minlength=len(model)) / len(cells)
        rows += _cells(
            f"{game}\n{len(cells)} first moves", empty, {PEOPLE: people, str(agent): model}
        )
    return pd.DataFrame(rows)


def watched_boards(boards: Sequence[Watched], agent: str) -> pd.DataFrame:
    """Of each game its most watched middle board, in the games where that has the most watchers."""
    ranked = sorted(boards, key=lambda own: (own.board.stage == "middle", len(own.watchers)))
    best, rows = {own.board.game: own for own in ranked}, list[dict[str, object]]()
    for own in sorted(best.values(), key=lambda own: -len(own.watchers))[:_BOARDS]:
        board = own.board
        maps = np.zeros((3, board.empty_cells + board.move - 1))
        maps[:2, own.cells], maps[2, board.played_cell] = (own.shares.mean(0), own.chances[:, 0]), 1
        title = f"{board.game}\nmove {board.move}, {len(own.watchers)} watchers"
        rows += _cells(
            title, board_of(board), dict(zip((PEOPLE, agent, "played"), maps, strict=True))
        )
    return pd.DataFrame(rows)


def _cells(
    title: str, board: Boards, maps: Mapping[str, np.ndarray]
) -> Iterator[dict[str, object]]:
    (position,) = board.positions
    for source, shares in maps.items():
        for cell, piece in enumerate(position.board):
            row, column = divmod(cell, position.rules.cols)
            place = {"row": row, "column": column, "piece": piece, "share": shares[cell]}
            yield {"board": title, "source": source, **place}
