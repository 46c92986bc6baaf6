"""Pairing strategies.

If each of a side's live windows holds one of a set of disjoint pairs of empty cells, either player
can make sure that the side gets one cell of each pair at most, and so no line: they answer each
move with its partner. This holds in misère too, where the side itself wants that.
"""

import numpy as np

from modeling.kernels.board import MAX_CELLS
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import uniform
from modeling.kernels.proofs.windows import EMPTY, MAX_WINDOWS

PAIRING = np.dtype(
    [
        ("open", np.uint8, MAX_WINDOWS),  # live, and with no pair yet
        ("spare", np.int8, MAX_WINDOWS),  # its free cells
        ("free", np.uint8, MAX_CELLS),  # empty, and in no pair yet
    ]
)
_NOISE = 0.5  # so that another try finds other pairs


@helper
def _holds(grid: Record, side: int, window: int, cell: int) -> bool:
    found = False
    for own in grid.window[side, window, : grid.k[side]]:
        found |= own == cell
    return found


@helper
def _merit(grid: Record, state: Record, side: int, one: int, other: int) -> float:
    """Windows that the pair would serve, less those that it would take a cell from."""
    merit = 0.0
    for cell, partner in ((one, other), (other, one)):
        for window in grid.through[side, cell, : grid.degree[side, cell]]:
            if state.open[window]:
                scarcity = 1 / (state.spare[window] - 1.9)
                merit += 0.5 + scarcity if _holds(grid, side, window, partner) else -scarcity
    return merit


@helper
def _pair_in(grid: Record, state: Record, side: int, window: int, generator: Record) -> None:
    cells, best = grid.window[side, window, : grid.k[side]], -np.inf
    pair = cells[0], cells[0]
    for one in cells:
        for other in cells:
            if one < other and state.free[one] and state.free[other]:
                merit = _merit(grid, state, side, one, other) + _NOISE * uniform(generator)
                if merit > best:
                    best, pair = merit, (one, other)
    for cell, partner in (pair, (pair[1], pair[0])):
        state.free[cell] = False
        for own in grid.through[side, cell, : grid.degree[side, cell]]:
            state.spare[own] -= 1
            state.open[own] &= not _holds(grid, side, own, partner)


@large_kernel
def find_pairing(grid: Record, state: Record, side: int, generator: Record) -> bool:
    """One greedy try, which serves the window with the fewest free cells first."""
    live = usable = 0
    for window in range(grid.windows[side]):
        state.open[window] = not grid.enemies[side, window]
        state.spare[window] = grid.needs[side, window]
        live += state.open[window]
    for cell in range(grid.cells):
        state.free[cell] = grid.piece[cell] == EMPTY
        usable += state.free[cell]
    if live > usable // 2 * (grid.k[side] - 1):  # a pair lies in K - 1 windows at most
        return False
    while True:
        tightest = -1
        for window in range(grid.windows[side]):
            if state.open[window] and (tightest < 0 or state.spare[window] < state.spare[tightest]):
                tightest = window
        if tightest < 0 or state.spare[tightest] < 2:
            return tightest < 0
        _pair_in(grid, state, side, tightest, generator)
