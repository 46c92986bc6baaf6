"""Pairing strategies.

If each of a side's live windows holds one of a set of disjoint pairs of empty cells, either player
can make sure that the side gets one cell of each pair at most, and so no line: they answer each
move with its partner. This holds in misère too, where the side itself wants that.
"""

from typing import Any

import numpy as np

from games.rules import MAX_K
from modeling.kernels.board import MAX_CELLS
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import uniform
from modeling.kernels.proofs.windows import EMPTY, MAX_WINDOWS, NO_WINDOW

PAIRING = np.dtype(
    [
        ("leaves_a_cell", np.bool_),  # whether `_leave_a_cell` is used, which is only for misère
        # A window is *open* while it is live and has no pair. This is then its free cells.
        ("spare", np.uint8, MAX_WINDOWS + 1),
        ("free", np.uint8, MAX_CELLS),  # empty, and in no pair yet
        # By place in one window: what a cell adds to the merit of a pair.
        ("as_first", np.float64, MAX_K),
        ("as_second", np.float64, MAX_K),
    ],
    align=True,
)
_NOISE = 0.5  # so that another try finds other pairs
_CLOSED = 255  # in place of `spare`; losing cells still leaves it above `MAX_K`
# By `spare`: the cost of taking a cell from a window, and the gain if a pair serves it instead.
_IS_OPEN = np.arange(_CLOSED + 1) <= MAX_K
_COST = _IS_OPEN / (np.arange(_CLOSED + 1) - 1.9)
_GAIN = _IS_OPEN + 4 * _COST


@helper
def _weigh_cells(grid: Record, state: Record, side: int, window: int) -> None:
    """A pair's merit is the other windows that it would serve, less those that it takes from.

    Its first cell decides how many windows ahead it serves, and its second how many behind.
    """
    last = grid.k[side] - 1
    ahead = behind = window
    state.as_first[0] = state.as_second[last] = 0
    for place in range(last):
        ahead = grid.ahead[side, ahead]
        behind = grid.behind[side, behind]
        state.as_first[place + 1] = state.as_first[place] + _GAIN[state.spare[ahead]]
        back = last - place
        state.as_second[back - 1] = state.as_second[back] + _GAIN[state.spare[behind]]
    for place in range(last + 1):
        cell = grid.window[side, window, place]
        if state.free[cell]:
            cost = 0.0
            for at in range(grid.degree[side, cell]):
                cost += _COST[state.spare[grid.through[side, cell, at]]]
            state.as_first[place] -= cost
            state.as_second[place] -= cost


@helper
def _take_pair(
    grid: Record, state: Record, side: int, window: int, first: int, second: int
) -> None:
    """Of the cells at these two places in the window."""
    for place in (first, second):
        cell = grid.window[side, window, place]
        state.free[cell] = False
        for at in range(grid.degree[side, cell]):
            state.spare[grid.through[side, cell, at]] -= 1
    state.spare[window] = _CLOSED
    ahead = behind = window
    for _ in range(first):
        ahead = grid.ahead[side, ahead]
        state.spare[ahead] = _CLOSED
    for _ in range(grid.k[side] - 1 - second):
        behind = grid.behind[side, behind]
        state.spare[behind] = _CLOSED


@helper
def _pair_in(grid: Record, state: Record, side: int, window: Any, generator: Record) -> None:
    _weigh_cells(grid, state, side, window)
    cells = grid.window[side, window]
    best = -np.inf
    pair = 0, 0
    for first in range(grid.k[side]):
        for second in range(first + 1, grid.k[side]):
            if state.free[cells[first]] and state.free[cells[second]]:
                merit = state.as_first[first] + state.as_second[second]
                merit += _NOISE * uniform(generator)
                if merit > best:
                    best = merit
                    pair = first, second
    _take_pair(grid, state, side, window, *pair)


@helper
def _leave_a_cell(grid: Record, state: Record, side: int) -> int:
    """A side that does not fill the last cell can shun one of its choice. Return the windows saved.

    If the opponent takes that cell, the side takes one of a pair, and shuns its partner instead.
    """
    shunned = 0
    for cell in range(grid.cells):
        is_better = not state.free[shunned] or grid.weight[side, cell] > grid.weight[side, shunned]
        if state.free[cell] and is_better:
            shunned = cell
    state.free[shunned] = False
    saved = 0
    for at in range(grid.degree[side, shunned]):
        window = grid.through[side, shunned, at]
        saved += state.spare[window] <= MAX_K
        state.spare[window] = _CLOSED
    return saved


@large_kernel
def find_pairing(grid: Record, state: Record, side: int, generator: Record) -> bool:
    """One greedy try, which serves the window with the fewest free cells first."""
    windows = np.uint64(grid.windows[side])
    live = usable = 0
    state.spare[NO_WINDOW] = _CLOSED
    for window in range(windows):
        is_live = grid.spoilers[side, window] == 0
        needs = np.uint8(grid.needs[side, window])
        state.spare[window] = needs if is_live else np.uint8(_CLOSED)
        live += is_live
    for cell in range(grid.cells):
        is_empty = grid.piece[cell] == EMPTY
        state.free[cell] = is_empty
        usable += is_empty
    if state.leaves_a_cell and grid.side_of_move[grid.moves + usable - 1] != side:
        live -= _leave_a_cell(grid, state, side)
    if live > usable // 2 * (grid.k[side] - 1):  # a pair lies in K - 1 windows at most
        return False
    while True:
        fewest = np.uint8(_CLOSED)
        for window in range(windows):
            fewest = min(fewest, state.spare[window])
        if fewest < 2 or fewest > MAX_K:
            return bool(fewest > MAX_K)
        tightest = np.uint16(0)
        while state.spare[tightest] != fewest:
            tightest = np.uint16(tightest + 1)
        _pair_in(grid, state, side, tightest, generator)
