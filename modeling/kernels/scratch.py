"""From the plain rules to the records that kernels play on, and back."""

from functools import lru_cache

import numpy as np

from games.position import Position
from games.rules import MAX_SIDE, Directions, Rules
from modeling.kernels.board import BOARD, GAME, LINES, RUNS, STRIDE, UNFINISHED, play_squares
from modeling.kernels.compiler import Record, copy_of


class Scratch:
    """A position that kernels may change. It shares nothing with the original."""

    def __init__(self, position: Position) -> None:
        self._squares, game, board = _set_up(position.rules)
        self.game = copy_of(game)[0]
        self.board = copy_of(board)[0]
        if position.moves:
            self.play(*position.moves)

    def play(self, *cells: int) -> None:
        play_squares(self.game, self.board, self._squares.take(cells))

    @property
    def legal_squares(self) -> np.ndarray:
        """By slot."""
        return np.asarray(self.board["legal"][: self.board["legal_count"]])

    @property
    def live_runs(self) -> tuple[np.ndarray, np.ndarray]:
        """Of each player, by slot."""
        second, first = np.divmod(self.board["live_runs"].take(self.legal_squares), RUNS)
        return first, second

    @property
    def legal_moves(self) -> list[int]:
        """The same as cells."""
        return list(np.searchsorted(self._squares, self.legal_squares).tolist())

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
    open_squares = np.delete(squares, sorted(rules.blocked))
    game = np.zeros(1, GAME)[0]
    _add_rules(game, rules)
    _add_geometry(game, rules, squares, rows, cols)
    game["above"][open_squares + STRIDE] = open_squares
    board = np.zeros(1, BOARD)[0]
    board["result"] = UNFINISHED
    board["live_runs"] = RUNS + 1  # a run of 1 for each side
    legal = squares.take(Position.start(rules).legal_moves)
    board["legal_count"] = len(legal)
    board["legal"][: len(legal)] = legal
    for side in range(2):
        board["alive"][:, side] = _alive_at_first(game, side, open_squares)
    return squares, game, board


def _add_rules(game: Record, rules: Rules) -> None:
    game["misere"] = rules.misere
    game["exact"] = rules.exact
    game["gravity"] = rules.gravity
    game["side_of_move"][: rules.cells] = [rules.seat_of_move(i) - 1 for i in range(rules.cells)]
    for side, player in enumerate((rules.first, rules.second)):
        longest = player.k if rules.exact else MAX_SIDE
        allowed = [step in player.directions.steps for step in Directions.ALL.steps]
        game["k"][side] = player.k
        game["counted_runs"][side] = (2 << longest) - 1
        game["ending_runs"][side] = np.where(allowed, (2 << longest) - (1 << player.k), 0)


def _add_geometry(
    game: Record, rules: Rules, squares: np.ndarray, rows: np.ndarray, cols: np.ndarray
) -> None:
    game["cells"] = rules.cells
    game["open_cells"] = rules.open_cells
    game["squares"] = squares[-1] + 1
    game["mirror"] = squares[0] + squares[-1]
    distance = np.hypot(rows - (rules.rows - 1) / 2, cols - (rules.cols - 1) / 2)
    corner = distance[0] or 1.0  # 0 on a 1x1 board
    game["centrality"][squares] = 2 ** (1 - distance / corner)
    lines = (rows, cols, cols - rows + rules.rows - 1, cols + rows)
    for direction, line in enumerate(lines):
        game["line"][squares, direction] = game["lines"] + line
        game["lines"] += line.max() + 1
    # From bit 2, so that the square before a line's first still has a bit below it.
    game["bit"][squares] = np.transpose([cols, rows, rows, rows]) + 2


def _alive_at_first(game: Record, side: int, open_squares: np.ndarray) -> np.ndarray:
    """By line: the squares that lie among K open ones in a row, in an allowed direction."""
    allowed = game["ending_runs"][side] > 0
    lines, bits = (game[field][open_squares][:, allowed].ravel() for field in ("line", "bit"))
    are_open = np.bincount(lines, 2.0**bits, minlength=LINES).astype(np.int64)
    shifts = np.arange(game["k"][side])[:, None]
    starts = np.bitwise_and.reduce(are_open >> shifts)
    return np.asarray(np.bitwise_or.reduce(starts << shifts))
