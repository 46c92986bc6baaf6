"""From the plain rules to the records that kernels play on, and back."""

from functools import lru_cache

import numpy as np

from games.position import Position
from games.rules import MAX_SIDE, Directions, Rules
from modeling.kernels.board import BOARD, GAME, LINES, STRIDE, UNFINISHED, play_squares
from modeling.kernels.compiler import Record


class Scratch:
    """A position that kernels may change. It shares nothing with the original."""

    def __init__(self, position: Position) -> None:
        self._squares, game, board = _set_up(position.rules)
        self.game, self.board = game.copy(), board.copy()
        if position.moves:
            self.play(*position.moves)

    def play(self, *cells: int) -> None:
        play_squares(self.game, self.board, self._squares.take(cells))

    @property
    def empty_cells(self) -> list[int]:
        """By slot."""
        empty = self.board["empty"][: self.board["empty_count"]]
        return list(np.searchsorted(self._squares, empty).tolist())

    @property
    def seat(self) -> int:
        return int(self.game["side_of_move"][self.board["moves"]]) + 1

    @property
    def payoff(self) -> int | None:
        result = int(self.board["result"])
        return None if result == UNFINISHED else result


@lru_cache(maxsize=256)
def _set_up(rules: Rules) -> tuple[np.ndarray, Record, Record]:
    """The square of each cell, the game and its empty board."""
    rows, cols = np.divmod(np.arange(rules.cells), rules.cols)
    squares = (rows + 1) * STRIDE + cols + 1
    game = _game(rules, squares, rows, cols)
    return squares, game, _empty_board(rules, squares, game)


def _game(rules: Rules, squares: np.ndarray, rows: np.ndarray, cols: np.ndarray) -> Record:
    game = np.zeros(1, GAME)[0]
    game["k"] = rules.first.k, rules.second.k
    for side, player in enumerate((rules.first, rules.second)):
        allowed = [step in player.directions.steps for step in Directions.ALL.steps]
        game["line_to_end"][side] = np.where(allowed, player.k, MAX_SIDE + 1)
    game["misere"], game["mirror"] = rules.misere, squares[0] + squares[-1]
    game["side_of_move"][: rules.cells] = [rules.seat_of_move(i) - 1 for i in range(rules.cells)]
    distance = np.hypot(rows - (rules.rows - 1) / 2, cols - (rules.cols - 1) / 2)
    corner = distance[0] or 1.0  # 0 on a 1x1 board
    game["centrality"][squares] = 2 ** (1 - distance / corner)
    lines = [rows, MAX_SIDE + cols, 3 * MAX_SIDE + cols - rows, 4 * MAX_SIDE + cols + rows]
    game["line"][squares] = np.transpose(lines)
    # From bit 2, so that the square before a line's first still has a bit below it.
    game["bit"][squares] = np.transpose([cols, rows, rows, rows]) + 2
    return game


def _empty_board(rules: Rules, squares: np.ndarray, game: Record) -> Record:
    board = np.zeros(1, BOARD)[0]
    board["result"] = UNFINISHED
    board["live_run"] = 1
    board["empty_count"] = rules.cells
    board["empty"][: rules.cells] = squares
    for side, player in enumerate((rules.first, rules.second)):
        allowed = game["line_to_end"][side] == player.k
        lines, bits = (game[field][squares][:, allowed].ravel() for field in ("line", "bit"))
        long_enough = np.bincount(lines, minlength=LINES) >= player.k
        board["alive"][side] = np.bincount(lines, 2.0**bits, minlength=LINES) * long_enough
    return board
