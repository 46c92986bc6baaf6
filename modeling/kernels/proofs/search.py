"""Depth-first proof-number search.

A position has two numbers, which estimate the work left to prove and to disprove that the attacker
wins. The mover needs one good move, so their number is the least among the children. The opponent
must answer all, but proofs share much, so theirs is the greatest plus one for each further child.
The numbers only steer the search: a 0 is always a proof.
"""

import numpy as np

from modeling.kernels.board import MAX_CELLS
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import GENERATOR
from modeling.kernels.proofs.table import entry_for, expect
from modeling.kernels.proofs.tactics import OPEN, SURVEY, WON, judge
from modeling.kernels.proofs.windows import hash_after, place, take_back

PROOF, DISPROOF = range(2)
_NEVER = 2**30

_FRAME = np.dtype(
    [
        ("key", np.uint64, 2),
        ("entered_at", np.int64),
        ("limits", np.int64, 2),
        ("numbers", np.int64, 2),
        ("count", np.int64),
        ("current", np.int64),
        ("move", np.uint16, MAX_CELLS),
        ("child_key", np.uint64, (MAX_CELLS, 2)),
        ("child", np.uint32, (MAX_CELLS, 2)),  # their numbers
    ],
    align=True,
)
SEARCH = np.dtype(
    [
        ("attacker", np.int64),
        ("attackers_moves", np.int64),  # the most that are tried in one position
        ("cost_of_a_rank", np.int64, 2),  # of an unseen move, for each that looks better
        ("stay", np.float64),  # with a child until it is this much worse than the next
        ("positions", np.int64),
        ("generator", GENERATOR),
        ("survey", SURVEY),
        ("frames", _FRAME, MAX_CELLS + 2),
    ],
    align=True,
)


def make_search(attacker: int) -> Record:
    search = np.zeros(1, SEARCH)[0]
    search["attacker"] = attacker
    search["attackers_moves"] = MAX_CELLS
    search["cost_of_a_rank"] = 4
    search["stay"] = 1.25  # which saves returns
    return search


@helper
def _goal(grid: Record, search: Record) -> int:
    return PROOF if grid.side_of_move[grid.moves] == search.attacker else DISPROOF


@helper
def _enter(grid: Record, search: Record, table: np.ndarray, frame: Record) -> None:
    survey, goal = search.survey, _goal(grid, search)
    verdict = judge(grid, survey, search.attacker, search.generator)
    if goal == PROOF:
        survey.count = min(survey.count, search.attackers_moves)
    frame.entered_at = search.positions
    frame.count = survey.count
    search.positions += 1
    if verdict != OPEN:
        frame.numbers[PROOF], frame.numbers[DISPROOF] = (
            (0, _NEVER) if verdict == WON else (_NEVER, 0)
        )
    for rank in range(survey.count):
        frame.move[rank] = survey.move[rank]
        key = hash_after(grid, survey.move[rank])
        frame.child_key[rank, 0], frame.child_key[rank, 1] = key
        expect(table, key)
    for rank in range(survey.count):
        key = frame.child_key[rank, 0], frame.child_key[rank, 1]
        entry = entry_for(table, key)
        known = entry.check == key[1]
        guess = 1 + search.cost_of_a_rank[goal] * rank
        frame.child[rank, goal] = entry.numbers[goal] if known else guess
        frame.child[rank, 1 - goal] = entry.numbers[1 - goal] if known else 1


@helper
def _steer(frame: Record, goal: int, stay: float, below: Record) -> None:
    """Update the frame's numbers, pick its best child, and set that child's limits."""
    least = second = _NEVER
    most = unsettled = 0
    for rank in range(frame.count):
        number = frame.child[rank, goal]
        second = min(second, max(least, number))
        if number < least:
            least, frame.current = number, rank
        most = max(most, frame.child[rank, 1 - goal])
        unsettled += frame.child[rank, 1 - goal] > 0
    others = max(0, unsettled - 1)
    frame.numbers[goal], frame.numbers[1 - goal] = least, min(_NEVER, most + others)
    below.limits[goal] = min(frame.limits[goal], int(stay * second) + 1)
    below.limits[1 - goal] = frame.limits[1 - goal] - others


@helper
def _remember(search: Record, table: np.ndarray, frame: Record, parent: Record) -> None:
    entry = entry_for(table, (frame.key[0], frame.key[1]))
    work = search.positions - frame.entered_at
    entry.work = min(_NEVER, work + (entry.work if entry.check == frame.key[1] else 0))
    entry.check = frame.key[1]
    for which in range(2):
        entry.numbers[which] = parent.child[parent.current, which] = frame.numbers[which]


@large_kernel
def advance(grid: Record, search: Record, table: np.ndarray, positions: int) -> tuple[int, int]:
    """Search this many more positions at most, and return the root's two numbers."""
    frames, depth, stop_at = search.frames, 0, search.positions + positions
    frames[0].limits[PROOF] = frames[0].limits[DISPROOF] = _NEVER
    _enter(grid, search, table, frames[0])
    while True:
        frame, below = frames[depth], frames[depth + 1]
        if frame.count:
            _steer(frame, _goal(grid, search), search.stay, below)
        within = frame.numbers[0] < frame.limits[0] and frame.numbers[1] < frame.limits[1]
        if within and search.positions < stop_at:
            cell = frame.move[frame.current]
            for half in range(2):
                below.key[half] = frame.child_key[frame.current, half]
            place(grid, cell)
            depth += 1
            _enter(grid, search, table, below)
        elif depth:
            depth -= 1
            take_back(grid, frames[depth].move[frames[depth].current])
            _remember(search, table, frame, frames[depth])
        else:
            return frame.numbers[PROOF], frame.numbers[DISPROOF]
