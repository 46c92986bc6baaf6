"""A game as its *windows*: each side's sets of K cells in a row.

A window is *live* while it holds no enemy piece, and *needs* its empty cells.
"""

import numpy as np

from games import Position, Rules
from games.rules import MAX_K
from modeling.kernels.board import DIRECTIONS, MAX_CELLS
from modeling.kernels.compiler import Record, helper, kernel

EMPTY = -1
MAX_WINDOWS = DIRECTIONS * MAX_CELLS  # of one side
NO_WINDOW = MAX_WINDOWS
_SYMMETRIES = 8
_HALVES = 0.5 ** np.arange(MAX_K + 1)

GRID = np.dtype(
    [
        ("cells", np.int64),
        ("k", np.int64, 2),
        ("misere", np.bool_),
        ("side_of_move", np.uint8, MAX_CELLS + 1),
        ("alternates_from", np.int64),  # the first move after which there is no double one
        ("windows", np.int64, 2),
        ("window", np.uint16, (2, MAX_WINDOWS, MAX_K)),  # its cells
        # The windows that are one cell further and one cell back along the same line.
        ("ahead", np.uint16, (2, MAX_WINDOWS + 1)),
        ("behind", np.uint16, (2, MAX_WINDOWS + 1)),
        ("degree", np.uint16, (2, MAX_CELLS)),
        ("through", np.uint16, (2, MAX_CELLS, DIRECTIONS * MAX_K)),  # a cell's windows
        ("symmetries", np.int64),
        ("image", np.uint16, (MAX_CELLS, _SYMMETRIES)),
        ("zobrist", np.uint64, (2, MAX_CELLS, _SYMMETRIES, 2)),  # 128 bits for a piece's image
        # What the moves change.
        ("moves", np.int64),
        ("piece", np.int8, MAX_CELLS),
        ("needs", np.int8, (2, MAX_WINDOWS)),
        ("enemies", np.int8, (2, MAX_WINDOWS)),
        # Sums of powers of two, which are exact however often they change.
        ("potential", np.float64, 2),  # of 2^-needs over a side's live windows
        ("weight", np.float64, (2, MAX_CELLS)),  # the same, over those through a cell
        ("hash", np.uint64, (_SYMMETRIES, 2)),
    ],
    align=True,
)


@helper
def _share(grid: Record, side: int, window: int) -> float:
    return 0.0 if grid.enemies[side, window] else _HALVES[np.uint8(grid.needs[side, window])]


@helper
def _count(grid: Record, mover: int, cell: int, change: np.int64) -> None:
    for side in range(2):
        for at in range(grid.degree[side, cell]):
            window = grid.through[side, cell, at]
            before = _share(grid, side, window)
            if side == mover:
                grid.needs[side, window] -= change
            else:
                grid.enemies[side, window] += change
            gain = _share(grid, side, window) - before
            if gain:
                grid.potential[side] += gain
                for index in range(grid.k[side]):
                    grid.weight[side, grid.window[side, window, index]] += gain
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
    rules, grid = position.rules, np.zeros(1, GRID)[0]
    sides = [rules.seat_of_move(index) - 1 for index in range(MAX_CELLS + 1)]
    grid["cells"], grid["misere"], grid["side_of_move"] = rules.cells, rules.misere, sides
    grid["alternates_from"] = max(at for at in range(4) if not at or sides[at - 1] == sides[at])
    grid["piece"] = EMPTY
    for side in range(2):
        _add_windows(grid, rules, side)
    board = np.arange(rules.cells).reshape(rules.rows, rules.cols)
    images = [board, board[::-1], board[:, ::-1], board[::-1, ::-1]]
    if rules.rows == rules.cols:  # every set of directions survives a transposition too
        images += [image.T for image in images]
    image = np.transpose([image.ravel() for image in images])
    keys = np.random.default_rng(0).integers(2**64, size=(2, rules.cells, 2), dtype=np.uint64)
    grid["symmetries"] = len(images)
    grid["image"][: rules.cells, : len(images)] = image
    grid["zobrist"][:, : rules.cells, : len(images)] = keys[:, image]
    for cell in position.moves:
        place(grid, cell)
    return grid


def _add_windows(grid: Record, rules: Rules, side: int) -> None:
    k = grid["k"][side] = grid["needs"][side] = rules.player(side + 1).k
    grid["ahead"][side] = grid["behind"][side] = NO_WINDOW
    for down, across in rules.player(side + 1).directions.steps:
        step = down * rules.cols + across
        starting_at = {}
        for first in range(rules.cells):
            row, col = divmod(first, rules.cols)
            if row + (k - 1) * down < rules.rows and 0 <= col + (k - 1) * across < rules.cols:
                cells = first + np.arange(k) * step
                window = starting_at[row, col] = grid["windows"][side]
                grid["window"][side, window, :k] = cells
                grid["through"][side, cells, grid["degree"][side, cells]] = window
                grid["degree"][side, cells] += 1
                grid["windows"][side] += 1
                behind = starting_at.get((row - down, col - across))
                if behind is not None:
                    grid["behind"][side, window] = behind
                    grid["ahead"][side, behind] = window
    grid["potential"][side] = grid["windows"][side] * _HALVES[k]
    grid["weight"][side] = grid["degree"][side] * _HALVES[k]
