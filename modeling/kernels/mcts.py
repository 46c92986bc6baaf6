"""Monte Carlo tree search with UCB1 and one random rollout.

A node's first visit is its rollout. Its children get their places on the second, and each later
visit tries a new one until none is left: so a node has tried `visits - 1` of them.
"""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from modeling.kernels.board import UNFINISHED, play_blindly, rewind_blindly
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import below
from modeling.kernels.intrinsics import GROUP, count_ones, highest_in_group
from modeling.kernels.player import Memory

# Bounds are compared as whole numbers of this unit, which the processor does many at a time.
_ONE = 2.0**22


@helper
def _most_promising(memory: Memory, node: np.uint64, count: int, generator: Record) -> np.uint64:
    """The child with the highest mean + sqrt(2 ln(parent's visits) / visits); ties at random."""
    weight = memory.weight_after[memory.visits[node]]
    first = memory.first_child[node] + 0  # + 0 makes it an int64
    best = tied = 0
    for start in range(0, count, GROUP):
        bound, places = highest_in_group(
            memory.mean, memory.doubt, weight, first + start, count - start
        )
        memory.groups[np.uint64(start)] = bound << GROUP | places
        tied = tied * (bound <= best) + count_ones(places) * (bound >= best)
        best = max(best, bound)
    skip = below(generator, tied) if tied > 1 else 0
    for start in range(0, count, GROUP):
        group = memory.groups[np.uint64(start)]
        places = group % (1 << GROUP) * (group >> GROUP == best)
        if skip < count_ones(places):
            break
        skip -= count_ones(places)
    for _ in range(skip):
        places &= places - 1
    return np.uint64(first + start + trailing_zeros(places))


@helper
def _try_new_child(memory: Memory, node: np.uint64, count: int, generator: Record) -> np.uint64:
    """One step of a shuffle, which picks among the untried moves."""
    slot = memory.slot
    tried = memory.visits[node] - 1
    child = np.uint64(memory.first_child[node] + tried)
    other = child + np.uint64(below(generator, count - tried))
    slot[child], slot[other] = slot[other], slot[child]
    memory.visits[child] = 0
    memory.value[child] = 0
    return child


@helper
def _tabulate(memory: Memory, visits: int) -> None:
    """No node has more visits than the root, so each root and logarithm is needed only once."""
    logarithm = np.log(np.float32(visits))
    memory.weight_after[visits] = np.float32(_ONE) * np.sqrt(np.float32(2) * logarithm)
    memory.doubt_after[visits] = 1 / math.sqrt(visits)


@helper
def _credit(memory: Memory, node: np.uint32, reward: float) -> None:
    visits = np.uint32(memory.visits[node] + 1)
    value = memory.value[node] + reward
    memory.visits[node] = visits
    memory.value[node] = value
    memory.mean[node] = _ONE * value / visits
    memory.doubt[node] = memory.doubt_after[visits]


@large_kernel
def search(game: Record, root: Record, player: Record, memory: Memory, generator: Record) -> None:
    """Score each move by its visits."""
    visits = memory.visits
    board = memory.boards[0]
    used = 1
    visits[0] = 0
    for _ in range(player.iterations):
        _tabulate(memory, visits[0] + 1)
        rewind_blindly(game, board, root)
        node = np.uint64(0)
        depth = 0
        while visits[node] and board.result == UNFINISHED:
            count = board.legal_count
            if visits[node] == 1:
                memory.first_child[node] = used
                for start in range(0, count, GROUP):  # a fixed count needs no loop of its own
                    for place in range(GROUP):
                        memory.slot[np.uint64(used + start + place)] = start + place
                used += count
            if visits[node] <= count:
                node = _try_new_child(memory, node, count, generator)
            else:
                node = _most_promising(memory, node, count, generator)
            play_blindly(game, board, memory.slot[node])
            memory.path[np.uint64(depth)] = node
            depth += 1
        while board.result == UNFINISHED:
            play_blindly(game, board, below(generator, board.legal_count))
        player.positions += board.moves - root.moves

        visits[0] += 1
        for step in range(np.uint64(depth)):
            mover = game.side_of_move[np.uint64(root.moves + step)]
            _credit(memory, memory.path[step], (1 + board.result * (1 - 2 * mover)) / 2)

    for slot in range(root.legal_count):
        player.gamer.scores[slot] = 0
    for child in range(1, min(visits[0], root.legal_count + 1)):
        player.gamer.scores[memory.slot[child]] = visits[child]
