"""What can be told of a position without search, and which moves are worth searching.

Nothing here assumes that the players have the same rules. Each shortcut asks the grid whether it
may be used, and one that assumes alternation waits for it.
"""

import numpy as np

from modeling.kernels.board import MAX_CELLS
from modeling.kernels.compiler import Record, helper, large_kernel, pasted
from modeling.kernels.proofs.pairing import PAIRING, find_pairing
from modeling.kernels.proofs.windows import EMPTY, NO_WINDOW, is_legal, mirrors_an_earlier

# Verdicts. All but the first two are reasons why the attacker cannot win.
OPEN, WON, NO_LINE, THREATS, ERDOS_SELFRIDGE, PAIRED = range(6)
_UNPLACED = MAX_CELLS

SURVEY = np.dtype(
    [
        ("completes", np.uint8, (2, MAX_CELLS)),  # a legal move that makes a line
        ("completions", np.int64, 2),
        # The cells that would make a line after a piece here: with two, it is a fork. Up to 3.
        ("follow_ups", np.uint8, (2, MAX_CELLS)),
        ("follow_up", np.uint16, (2, MAX_CELLS, 3)),
        ("forks_stopped", np.int16, MAX_CELLS),
        ("pairing", PAIRING),
        # The moves to search: as they were offered, with their promise, and then best first.
        ("count", np.int64),
        ("offered", np.uint16, MAX_CELLS),
        ("promise", np.float64, MAX_CELLS),
        ("move", np.uint16, MAX_CELLS),
    ],
    align=True,
)


@helper
def _add_follow_up(survey: Record, side: int, cell: np.uint16, other: np.uint16) -> None:
    count = survey.follow_ups[side, cell]
    for known in survey.follow_up[side, cell, :count]:
        if known == other:
            return
    if count < 3:
        survey.follow_up[side, cell, count] = other
        survey.follow_ups[side, cell] += 1


@helper
def _survey_side(grid: Record, survey: Record, side: int) -> None:
    """Find the windows that need one piece or two."""
    survey.completions[side] = 0
    for cell in range(grid.cells):
        survey.follow_ups[side, cell] = 0
        survey.completes[side, cell] = False
    for window in range(grid.windows[side]):
        needs = grid.needs[side, window]
        if (needs > 2) | (grid.spoilers[side, window] > 0):  # one branch, which is seldom missed
            continue
        last = before = np.uint16(0)
        for cell in grid.window[side, window, : grid.k[side]]:
            if grid.piece[cell] == EMPTY:
                last, before = cell, last
        if needs == 1 and is_legal(grid, last):
            survey.completions[side] += not survey.completes[side, last]
            survey.completes[side, last] = True
        elif needs == 2:
            _add_follow_up(survey, side, last, before)
            _add_follow_up(survey, side, before, last)


@helper
def _count_forks(grid: Record, survey: Record, side: int) -> int:
    """Also count, for each cell, the forks that an enemy piece there would stop."""
    forks = 0
    for cell in range(grid.cells):
        survey.forks_stopped[cell] = survey.follow_ups[side, cell] >= 2
    for cell in range(grid.cells):
        forks += survey.follow_ups[side, cell] >= 2
        if survey.follow_ups[side, cell] == 2:
            for other in survey.follow_up[side, cell, :2]:
                survey.forks_stopped[other] += 1
    return forks


@helper
def _offer(grid: Record, survey: Record, cell: int, promise: float) -> None:
    if not mirrors_an_earlier(grid, cell):
        _list_move(survey, cell, promise)


@helper
def _list_move(survey: Record, cell: int, promise: float) -> None:
    survey.offered[survey.count] = cell
    survey.promise[survey.count] = promise
    survey.count += 1


@helper
def _order_moves(survey: Record) -> None:
    """Equal ones keep their order. Counting has no branch to mispredict, as sorting would."""
    count = np.uint64(survey.count)
    for at in range(count):
        survey.move[at] = _UNPLACED
    for at in range(count):
        promise = survey.promise[at]
        rank = 0
        for other in range(count):
            rank += survey.promise[other] > promise
        while survey.move[rank] != _UNPLACED:
            rank += 1
        survey.move[rank] = survey.offered[at]


@helper
def _window_within(grid: Record, side: int, pieces: int) -> int:
    """The live window that needs the fewest pieces, if it needs no more than these."""
    nearest = NO_WINDOW
    for window in range(grid.windows[side]):
        if grid.needs[side, window] <= pieces and not grid.spoilers[side, window]:
            nearest = window
            pieces = grid.needs[side, window] - 1
    return nearest


@helper
def _list_blocks(grid: Record, survey: Record, side: int, window: int) -> None:
    """A turn's pieces can go in any order, so the one that must block this window can go first."""
    for cell in grid.window[side, window, : grid.k[side]]:
        if grid.piece[cell] == EMPTY:
            _list_move(survey, cell + 0, grid.weight[0, cell] + grid.weight[1, cell])


@pasted
def _judge_normal(grid: Record, survey: Record, attacker: int, generator: Record) -> int:
    mover = grid.side_of_move[grid.moves] + 0
    other = 1 - mover
    mover_wins = WON if mover == attacker else THREATS
    other_wins = THREATS if mover == attacker else WON
    may_use = grid.may_use
    alternating = grid.moves >= grid.alternates_from
    if not grid.potential[attacker]:
        return NO_LINE
    if survey.completions[mover]:
        return mover_wins
    if may_use.whole_turns and not alternating:
        left = grid.left_in_turn[grid.moves] + 0
        if _window_within(grid, mover, left) != NO_WINDOW:
            return mover_wins
        danger = _window_within(grid, other, grid.left_in_turn[grid.moves + left] + 0)
        if danger != NO_WINDOW:
            _list_blocks(grid, survey, other, danger)
            return OPEN
    must_block = may_use.forced_blocks and alternating and survey.completions[other] > 0
    if must_block and survey.completions[other] > 1:
        return other_wins
    forks = 0
    if alternating and not must_block:
        if may_use.forks and _count_forks(grid, survey, mover):
            return mover_wins
        if may_use.erdos_selfridge and grid.potential[attacker] < (0.5 if mover == attacker else 1):
            return ERDOS_SELFRIDGE
        may_pair = may_use.pairing and mover == attacker
        if may_pair and find_pairing(grid, survey.pairing, attacker, generator):
            return PAIRED
        forks = _count_forks(grid, survey, other) if may_use.forks else 0

    for cell in range(grid.cells):
        weight = grid.weight[0, cell] + grid.weight[1, cell]
        # A cell in no live window is a pass, and passing never helps.
        may_help = is_legal(grid, cell) and (weight > 0 or not may_use.dead_cells)
        # Against a fork, a move must stop it or else make a threat of its own.
        in_time = not forks or survey.forks_stopped[cell] == forks or survey.follow_ups[mover, cell]
        if survey.completes[other, cell] if must_block else may_help and in_time:
            _offer(grid, survey, cell, weight + grid.weight[attacker, cell])
    return OPEN if survey.count else other_wins


@pasted
def _judge_misere(grid: Record, survey: Record, attacker: int, generator: Record) -> int:
    mover = grid.side_of_move[grid.moves] + 0
    defender = 1 - attacker
    if not grid.potential[defender]:
        return NO_LINE
    may_pair = grid.may_use.pairing and grid.moves >= grid.alternates_from
    if may_pair and find_pairing(grid, survey.pairing, defender, generator):
        return PAIRED
    has_passed = False
    for cell in range(grid.cells):
        if is_legal(grid, cell) and not survey.completes[mover, cell]:
            weight = grid.weight[0, cell] + grid.weight[1, cell]
            if weight or not has_passed:  # cells in no live window are all alike
                _offer(grid, survey, cell, -weight)
            has_passed |= grid.may_use.dead_cells and not weight
    if survey.count:
        return OPEN
    return THREATS if mover == attacker else WON


@large_kernel
def judge(grid: Record, survey: Record, attacker: int, generator: Record) -> int:
    """The verdict on an unfinished game. If it is open, `survey` lists the moves."""
    survey.count = 0
    for side in range(2):
        _survey_side(grid, survey, side)
    if grid.misere:
        verdict = _judge_misere(grid, survey, attacker, generator)
    else:
        verdict = _judge_normal(grid, survey, attacker, generator)
    _order_moves(survey)
    return verdict
