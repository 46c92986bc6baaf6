"""Where on the board a player could ever make a line."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from games.rules import Rules

_NONE = -1  # in place of a cell that is blocked or off the board


class Line(NamedTuple):
    cells: tuple[int, ...]  # K in a row, none of them blocked
    step: tuple[int, int]  # down and across, from each to the next
    # Under exact lines, the cells just past its ends: the player's own piece there spoils it.
    flanks: tuple[int, ...]


@lru_cache(maxsize=256)
def lines_of(rules: Rules, seat: int) -> tuple[Line, ...]:
    """By direction, and then by first cell."""
    player = rules.player(seat)
    lines = []
    for (down, across), first in product(player.directions.steps, range(rules.cells)):
        row, col = divmod(first, rules.cols)
        before, *cells, after = (
            _open_cell(rules, row + step * down, col + step * across)
            for step in range(-1, player.k + 1)
        )
        if _NONE not in cells:
            flanks = [cell for cell in (before, after) if rules.exact and cell != _NONE]
            lines.append(Line(tuple(cells), (down, across), tuple(flanks)))
    return tuple(lines)


def _open_cell(rules: Rules, row: int, col: int) -> int:
    cell = row * rules.cols + col
    is_on_board = 0 <= row < rules.rows and 0 <= col < rules.cols
    return cell if is_on_board and cell not in rules.blocked else _NONE
