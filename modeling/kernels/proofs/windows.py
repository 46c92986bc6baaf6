"""A game as its *windows*: each side's sets of K cells in a row.

A window is *live* until a piece spoils it: an enemy inside it, or under exact lines the side's
own just past an end. It *needs* its empty cells.
"""

from itertools import groupby
from typing import Any

import numpy as np

from games import Position, Rules
from games.lines import lines_of
from games.rules import MAX_K, MAX_TURN
from modeling.kernels.board import DIRECTIONS, MAX_CELLS
from modeling.kernels.compiler import Record, helper, kernel
from modeling.kernels.proofs.shortcuts import HOLDS_UNDER, holds

EMPTY = -1
_SOLID = 2  # in place of a side
_FLOOR = MAX_CELLS  # a cell that is always solid
MAX_WINDOWS = DIRECTIONS * MAX_CELLS  # of one side
NO_WINDOW = MAX_WINDOWS
_SYMMETRIES = 8
_MOVES = MAX_CELLS + 2 * MAX_TURN
_HALVES = 0.5 ** np.arange(MAX_K + 1)

GRID = np.dtype(
    [
        ("cells", np.int64),
        ("k", np.int64, 2),
        ("misere", np.bool_),
        ("may_use", [(shortcut, np.bool_) for shortcut in HOLDS_UNDER]),
        ("side_of_move", np.uint8, _MOVES),
        ("left_in_turn", np.uint8, _MOVES),  # by move, which it includes
        ("alternates_from", np.int64),
        ("support", np.uint16, MAX_CELLS),  # the cell that must be filled first
        ("windows", np.int64, 2),
        ("window", np.uint16, (2, MAX_WINDOWS, MAX_K)),  # its cells
        # The windows that are one cell further and one cell back along the same line.
        ("ahead", np.uint16, (2, MAX_WINDOWS + 1)),
        ("behind", np.uint16, (2, MAX_WINDOWS + 1)),
        ("degree", np.uint16, (2, MAX_CELLS)),
        ("through", np.uint16, (2, MAX_CELLS, DIRECTIONS * MAX_K)),  # a cell's windows
        ("flank_degree", np.uint16, (2, MAX_CELLS)),
        ("flanked", np.uint16, (2, MAX_CELLS, 2 * DIRECTIONS)),  # those that end next to it
        ("symmetries", np.int64),
        ("image", np.uint16, (MAX_CELLS, _SYMMETRIES)),
        ("zobrist", np.uint64, (2, MAX_CELLS, _SYMMETRIES, 2)),  # 128 bits for a piece's image
        # What the moves change.
        ("moves", np.int64),
        ("piece", np.int8, MAX_CELLS + 1),
        ("needs", np.int8, (2, MAX_WINDOWS)),
        ("spoilers", np.int8, (2, MAX_WINDOWS)),
        # Sums of powers of two, which are exact however often they change.
        ("potential", np.float64, 2),  # of 2^-needs over a side's live windows
        ("weight", np.float64, (2, MAX_CELLS)),  # the same, over those through a cell
        ("hash", np.uint64, (_SYMMETRIES, 2)),
    ],
    align=True,
)


@helper
def _share(grid: Record, side: int, window: int) -> float:
    return 0.0 if grid.spoilers[side, window] else _HALVES[np.uint8(grid.needs[side, window])]


@helper
def is_legal(grid: Record, cell: int | np.uint16) -> bool:
    return bool((grid.piece[cell] == EMPTY) & (grid.piece[grid.support[cell]] != EMPTY))


@helper
def _change(grid: Record, side: Any, window: int, filled: np.int64, spoilt: np.int64) -> None:
    before = _share(grid, side, window)
    grid.needs[side, window] -= filled
    grid.spoilers[side, window] += spoilt
    gain = _share(grid, side, window) - before
    if gain:
        grid.potential[side] += gain
        for index in range(grid.k[side]):
            grid.weight[side, grid.window[side, window, index]] += gain


@helper
def _count(grid: Record, mover: int, cell: int, change: np.int64) -> None:
    for side in range(2):
        filled = change * (side == mover)
        for at in range(grid.degree[side, cell]):
            _change(grid, side, grid.through[side, cell, at], filled, change - filled)
    for at in range(grid.flank_degree[mover, cell]):
        _change(grid, np.int64(mover), grid.flanked[mover, cell, at], np.int64(0), change)
    for symmetry in range(grid.symmetries):
        for half in range(2):
            grid.hash[symmetry, half] ^= grid.zobrist[mover, cell, symmetry, half]


@kernel
def place(grid: Record, cell: int) -> None:
    grid.piece[cell] = grid.side_of_move[grid.moves]
    grid.moves += 1
    _count(grid, grid.piece[cell], cell, np.int64(1))


@helper
def take_back(grid: Record, cell: int) -> None:
    _count(grid, grid.piece[cell], cell, np.int64(-1))
    grid.piece[cell] = EMPTY
    grid.moves -= 1


@helper
def hash_after(grid: Record, cell: int) -> tuple[np.uint64, np.uint64]:
    """The same for all images of the position after this move."""
    keys, least = grid.zobrist[grid.side_of_move[grid.moves], cell], 0
    for symmetry in range(1, grid.symmetries):
        if grid.hash[symmetry, 0] ^ keys[symmetry, 0] < grid.hash[least, 0] ^ keys[least, 0]:
            least = symmetry
    return grid.hash[least, 0] ^ keys[least, 0], grid.hash[least, 1] ^ keys[least, 1]


@helper
def mirrors_an_earlier(grid: Record, cell: int) -> bool:
    for symmetry in range(1, grid.symmetries):
        same = (
            grid.hash[symmetry, 0] == grid.hash[0, 0] and grid.hash[symmetry, 1] == grid.hash[0, 1]
        )
        if same and grid.image[cell, symmetry] < cell:
            return True
    return False


def make_grid(position: Position) -> Record:
    rules = position.rules
    grid = np.zeros(1, GRID)[0]
    grid["cells"] = rules.cells
    grid["misere"] = rules.misere
    grid["may_use"] = tuple(holds(shortcut, rules) for shortcut in HOLDS_UNDER)
    grid["piece"] = EMPTY
    grid["piece"][[*rules.blocked, _FLOOR]] = _SOLID
    grid["support"] = _FLOOR
    if rules.gravity:
        grid["support"][: rules.cells - rules.cols] = range(rules.cols, rules.cells)
    grid["side_of_move"] = [rules.seat_of_move(index) - 1 for index in range(_MOVES)]
    grid["left_in_turn"] = _left_in_turn(rules)
    grid["alternates_from"] = alternates_from(rules)
    for side in range(2):
        _add_windows(grid, rules, side)
    image = np.transpose(symmetries_of(rules))
    count = image.shape[1]
    keys = np.random.default_rng(0).integers(2**64, size=(2, rules.cells, 2), dtype=np.uint64)
    grid["symmetries"] = count
    grid["image"][: rules.cells, :count] = image
    grid["zobrist"][:, : rules.cells, :count] = keys[:, image]
    for cell in position.moves:
        place(grid, cell)
    return grid


def symmetries_of(rules: Rules) -> list[np.ndarray]:
    """Each cell's image under each turn or flip of the board that leaves the game as it is."""
    board = np.arange(rules.cells).reshape(rules.rows, rules.cols)
    images = [board, board[::-1], board[:, ::-1], board[::-1, ::-1]]
    if rules.gravity:
        images = [board, board[:, ::-1]]
    elif rules.rows == rules.cols:  # every set of directions survives a transposition too
        images += [image.T for image in images]
    blocked = sorted(rules.blocked)
    return [image.ravel() for image in images if sorted(image.take(blocked)) == blocked]


def alternates_from(rules: Rules) -> int:
    """The first move from which each is followed by one of the other side."""
    return int(np.flatnonzero(np.array(_left_in_turn(rules)) > 1).max(initial=-1) + 1)


def _left_in_turn(rules: Rules) -> list[int]:
    turns = [len(list(moves)) for _, moves in groupby(range(_MOVES), rules.seat_of_move)]
    return [left for size in turns for left in range(size, 0, -1)]


def _add_windows(grid: Record, rules: Rules, side: int) -> None:
    k = grid["k"][side] = grid["needs"][side] = rules.player(side + 1).k
    grid["ahead"][side] = grid["behind"][side] = NO_WINDOW
    lines = lines_of(rules, side + 1)
    starting_at = {(line.cells[0], line.step): window for window, line in enumerate(lines)}
    for window, (cells, step, flanks) in enumerate(lines):
        grid["window"][side, window, :k] = cells
        _list_for(list(cells), window, grid["through"][side], grid["degree"][side])
        if flanks:
            _list_for(list(flanks), window, grid["flanked"][side], grid["flank_degree"][side])
        ahead = starting_at.get((cells[1], step))
        if ahead is not None:
            grid["ahead"][side, window] = ahead
            grid["behind"][side, ahead] = window
    grid["windows"][side] = len(lines)
    grid["potential"][side] = len(lines) * _HALVES[k]
    grid["weight"][side] = grid["degree"][side] * _HALVES[k]


def _list_for(cells: list[int], window: int, lists: np.ndarray, lengths: np.ndarray) -> None:
    lists[cells, lengths[cells]] = window
    lengths[cells] += 1
