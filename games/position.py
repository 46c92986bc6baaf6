import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

from games.codes import format_code
from games.drawing import draw_svg
from games.errors import IllegalMove
from games.rules import Rules
from groundwork.errors import quoted


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended: by a line, or with no winner on a full board."""

    winner: int | None
    line: tuple[int, ...] = ()

    @property
    def payoff(self) -> int:
        return {1: 1, None: 0, 2: -1}[self.winner]


@dataclass(frozen=True, slots=True)
class Position:
    """A game after some moves. Make one with `start`, and advance it with `play`."""

    rules: Rules
    moves: tuple[int, ...]
    board: tuple[int, ...]  # per cell: the seat of its piece, or 0; `rules` has the blocked ones
    outcome: Outcome | None

    @classmethod
    def start(cls, rules: Rules, moves: Iterable[int] = ()) -> Self:
        position = cls(rules, (), (0,) * rules.cells, None)
        for cell in moves:
            position = position.play(cell)
        return position

    @property
    def seat(self) -> int:
        """Who moves next: 1 or 2."""
        return self.rules.seat_of_move(len(self.moves))

    @property
    def legal_moves(self) -> tuple[int, ...]:
        """The cells in which the next piece can go."""
        return () if self.outcome else tuple(self._legal_among(range(self.rules.cells)))

    def _legal_among(self, cells: Iterable[int]) -> list[int]:
        """The one statement of which moves are legal."""
        board = self.board
        blocked = self.rules.blocked
        legal = [cell for cell in cells if not board[cell] and cell not in blocked]
        if self.rules.gravity:
            return [cell for cell in legal if self._is_supported(cell)]
        return legal

    def _is_supported(self, cell: int) -> bool:
        below = cell + self.rules.cols
        return below >= self.rules.cells or below in self.rules.blocked or self.board[below] > 0

    def play(self, cell: int) -> Self:
        cell = self._legal(cell)
        seat = self.seat
        board = (*self.board[:cell], seat, *self.board[cell + 1 :])
        outcome = None
        line = _line_through(self.rules, board, cell)
        if line:
            outcome = Outcome(3 - seat if self.rules.misere else seat, line)
        elif len(self.moves) + 1 == self.rules.open_cells:
            outcome = Outcome(None)
        return type(self)(self.rules, (*self.moves, cell), board, outcome)

    def _legal(self, cell: int) -> int:
        move = f"Move {len(self.moves) + 1}"
        if isinstance(cell, bool) or not hasattr(cell, "__index__"):
            raise IllegalMove(f"{move}: {quoted(cell)} is not a cell number.")
        cell = operator.index(cell)  # a numpy integer must not end up in `moves`
        if self.outcome:
            raise IllegalMove(f"{move}: the game is already over.")
        if not 0 <= cell < self.rules.cells:
            last = self.rules.cells - 1
            raise IllegalMove(f"{move}: cell {quoted(cell)} is off the board (cells 0 to {last}).")
        if not self._legal_among([cell]):
            raise IllegalMove(f"{move}: cell {cell} {obstacle_at(self, cell)}.")
        return cell

    def __repr__(self) -> str:
        return f"<Position {format_code(self.rules)} after {list(self.moves)}>"

    def _repr_html_(self) -> str:
        from games.display import position_html  # which imports this module

        return position_html(self)

    def _repr_svg_(self) -> str:
        return draw_svg(self.rules, self.board)


def obstacle_at(position: Position, cell: int) -> str:
    """Why a cell of the board is no legal move, as the end of a sentence about it."""
    if position.board[cell]:
        return "is already taken"
    if cell in position.rules.blocked:
        return "is blocked"
    return "has an empty cell below it, and pieces fall"


def replay(rules: Rules, cells: Iterable[int]) -> list[Position]:
    """Every position of a match, by its number of pieces."""
    return list(accumulate(cells, Position.play, initial=Position.start(rules)))


def count_legal_moves(rules: Rules, cells: Sequence[int]) -> list[int]:
    """Before each move of a match. A guess plays that move with one over this chance."""
    if rules.gravity:
        return [len(position.legal_moves) for position in replay(rules, cells)[:-1]]
    # Without gravity, each piece takes one legal move away, and nothing needs replaying.
    return [rules.open_cells - pieces for pieces in range(len(cells))]


def read_cells(text: str) -> list[Any]:
    """Typed moves, such as `5,6` or `[5 6]`."""
    return [as_cell(word) for word in text.strip("[] ").replace(",", " ").split()]


def as_cell(move: Any) -> Any:
    """R and pandas often write 5 as 5.0 or "5". Anything else is for the rules to refuse."""
    whole = re.fullmatch(r"(-?[0-9]{1,9})(\.0*)?", str(move))
    return int(whole[1]) if whole else move


def _line_through(rules: Rules, board: tuple[int, ...], cell: int) -> tuple[int, ...]:
    """The cells of a game-ending line through `cell`, if there is one."""
    seat = board[cell]
    player = rules.player(seat)
    for down, across in player.directions.steps:
        line = [cell]
        for sign in (1, -1):
            row, col = divmod(cell, rules.cols)
            while True:
                row += sign * down
                col += sign * across
                on_board = 0 <= row < rules.rows and 0 <= col < rules.cols
                if not on_board or board[row * rules.cols + col] != seat:
                    break
                line.append(row * rules.cols + col)
        if len(line) == player.k or (len(line) > player.k and not rules.exact):
            return tuple(sorted(line))
    return ()
