"""Monte Carlo tree search with UCB1 and one random rollout.

A node's first visit is its rollout. Its children get their places on the second, and each later
visit tries a new one until none is left: so a node has tried `visits - 1` of them.
"""

import math

import numpy as np

from modeling.kernels.board import UNFINISHED, play_blindly, rewind_blindly
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import below
from modeling.kernels.player import Memory

# Bounds are compared as whole numbers of this unit, which the processor does eight at a time.
_ONE = 2.0**22


@helper
def _bound(memory: Memory, child: int, weight: np.float32) -> np.int32:
    return np.int32(memory.mean[child] + weight * memory.doubt[child])


@helper
def _most_promising(memory: Memory, node: int, count: int, generator: Record) -> int:
    """The child with the highest mean + sqrt(2 ln(parent's visits) / visits); ties at random."""
    weight = np.float32(_ONE) * np.sqrt(np.float32(2) * np.log(np.float32(memory.visits[node])))
    first = np.uint64(memory.first_child[node])
    children, best, tied = range(first, first + np.uint64(count)), np.int32(0), np.int32(0)
    for child in children:
        best = max(best, _bound(memory, child, weight))
    for child in children:
        tied = np.int32(tied + (_bound(memory, child, weight) == best))
    skip = below(generator, int(tied)) if tied > 1 else 0
    for child in children:
        skip -= _bound(memory, child, weight) == best
        if skip < 0:
            break
    return int(np.int64(child))


@helper
def _try_new_child(memory: Memory, node: int, count: int, generator: Record) -> int:
    """One step of a shuffle, which picks among the untried moves."""
    tried, slot = memory.visits[node] - 1, memory.slot
    child = memory.first_child[node] + tried
    other = child + below(generator, count - tried)
    slot[child], slot[other] = slot[other], slot[child]
    memory.visits[child], memory.value[child] = 0, 0
    return int(child)


@helper
def _credit(memory: Memory, node: int, reward: float) -> None:
    memory.visits[node] += 1
    memory.value[node] += reward
    memory.mean[node] = _ONE * memory.value[node] / memory.visits[node]
    memory.doubt[node] = 1 / math.sqrt(memory.visits[node])


@large_kernel
def search(game: Record, root: Record, player: Record, memory: Memory, generator: Record) -> None:
    """Score each move by its visits."""
    visits, path, board, used = memory.visits, memory.path, memory.boards[0], 1
    visits[0] = 0
    for _ in range(player.iterations):
        rewind_blindly(board, root)
        node, depth = 0, 0
        while visits[node] and board.result == UNFINISHED:
            count = board.empty_count
            if visits[node] == 1:
                memory.first_child[node] = used
                for slot in range(count):
                    memory.slot[np.uint64(used + slot)] = slot
                used += count
            if visits[node] <= count:
                node = _try_new_child(memory, node, count, generator)
            else:
                node = _most_promising(memory, node, count, generator)
            play_blindly(game, board, memory.slot[node])
            path[depth], depth = node, depth + 1
        while board.result == UNFINISHED:
            play_blindly(game, board, below(generator, board.empty_count))
        player.positions += board.moves - root.moves

        visits[0] += 1
        for step in range(depth):
            mover = game.side_of_move[root.moves + step]
            _credit(memory, path[step], (1 + board.result * (1 - 2 * mover)) / 2)

    for slot in range(root.empty_count):
        player.gamer.scores[slot] = 0
    for child in range(1, min(visits[0], root.empty_count + 1)):
        player.gamer.scores[memory.slot[child]] = visits[child]
