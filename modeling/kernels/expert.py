"""The Expert Gamer's best-first minimax.

A node's children are in the order of its slots. It also lists the slots of those that give it its
value, so that a descent looks at no others.
"""

import math

import numpy as np

from modeling.kernels.board import (
    RUN_BITS,
    UNFINISHED,
    copy_board,
    live_run,
    play,
    result_of_a_line,
    side_to_move,
)
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import below, uniform
from modeling.kernels.player import Memory

_WIN = 1000.0
_UNSEEN, _ENDED = 0, -1  # in place of a leaf's number of best children


@helper
def _descend(player: Record, memory: Memory, generator: Record) -> int:
    """Put the way to a leaf in `memory.path`, and return its depth. Ties are broken at random."""
    node = depth = 0
    while memory.best_children[node] > 0:
        first = memory.first_child[node] + 0  # + 0 makes it an int64
        if uniform(generator) < player.exploration:
            node = first + below(generator, memory.children[node] + 0)
        else:
            chosen = 0
            for rank in range(memory.best_children[node]):
                chosen = rank if below(generator, rank + 1) == 0 else chosen
            node = first + memory.slot[first + chosen]
        depth += 1
        memory.path[depth] = node
    return depth


@helper
def _board_at(game: Record, memory: Memory, leaf_depth: int) -> Record:
    """Each depth keeps its last board, since a path mostly begins like an earlier one."""
    for depth in range(1, leaf_depth + 1):
        node = memory.path[depth]
        if memory.node_on_board[depth] != node:
            memory.node_on_board[depth] = node
            copy_board(game, memory.boards[depth], memory.boards[depth - 1])
            slot = node + 0 - memory.first_child[memory.path[depth - 1]]
            play(game, memory.boards[depth], slot)
    return memory.boards[leaf_depth]


@helper
def _rank_children(memory: Memory, node: int, sign: float) -> None:
    """Give the node the value of its best children, and list those."""
    first = np.uint64(memory.first_child[node])
    best = -math.inf
    tied = 0
    for slot in range(np.uint64(memory.children[node])):
        value = sign * memory.value[first + slot]
        if value >= best:
            tied = tied if value == best else 0
            best = value
            memory.slot[first + np.uint64(tied)] = slot
            tied += 1
    memory.value[node] = sign * best
    memory.best_children[node] = tied


@helper
def _back_up(game: Record, root: Record, memory: Memory, leaf_depth: int) -> None:
    """Pass a new value up the path, for as long as it changes anything."""
    root_side = side_to_move(game, root)
    for depth in range(leaf_depth, -1, -1):
        node = memory.path[depth]
        before = memory.value[node]
        sign = 1.0 if game.side_of_move[root.moves + depth] == root_side else -1.0
        child = memory.path[min(depth + 1, leaf_depth)]  # the leaf stands in for its own
        if sign * memory.value[child] > sign * before:
            memory.value[node] = memory.value[child]
            memory.slot[memory.first_child[node]] = child - memory.first_child[node]
            memory.best_children[node] = 1
        else:
            _rank_children(memory, node, sign)
        if memory.value[node] == before:
            return


@helper
def _expand(
    game: Record, board: Record, terms: Record, memory: Memory, node: int, root_side: int
) -> None:
    """Give each child its first value."""
    side = side_to_move(game, board)
    k = game.k[side]
    other_k = game.k[side ^ 1]
    of_a_line = _WIN * result_of_a_line(game, side) * (1 - 2 * root_side)
    sign = 1.0 if (side == root_side) != game.misere else -1.0
    is_last_move = board.moves + 1 == game.open_cells
    first = np.uint64(memory.first_child[node])
    so_far = memory.value[node]
    for slot in range(np.uint64(board.legal_count)):
        square = board.legal[slot]
        run = live_run(board, side, square)
        other_run = live_run(board, side ^ 1, square)
        blocked = other_run if other_run < other_k else 1  # stopping a win is no block
        runs = np.uint64(run << RUN_BITS * side | blocked << RUN_BITS * (side ^ 1))
        value = so_far + sign * (terms.centre[square] + terms.runs[side, runs])
        if run >= k:
            value = of_a_line
        elif is_last_move:
            value = 0.0
        memory.value[first + slot] = value
        memory.best_children[first + slot] = _UNSEEN


@large_kernel
def search(game: Record, root: Record, player: Record, memory: Memory, generator: Record) -> None:
    memory.value[0] = 0
    memory.best_children[0] = _UNSEEN
    memory.path[0] = 0
    memory.boards[0] = root
    for depth in range(game.open_cells - root.moves + 1):
        memory.node_on_board[depth] = 0
    used = 1
    for _ in range(player.iterations):
        depth = _descend(player, memory, generator)
        leaf = memory.path[depth]
        if memory.best_children[leaf] == _ENDED:
            continue
        board = _board_at(game, memory, depth)
        if board.result != UNFINISHED:
            memory.best_children[leaf] = _ENDED
            continue
        memory.first_child[leaf] = used
        memory.children[leaf] = board.legal_count
        used += board.legal_count
        _expand(game, board, player.gamer.value, memory, leaf, side_to_move(game, root))
        _back_up(game, root, memory, depth)
    player.positions += used - 1
    for slot in range(root.legal_count):
        player.gamer.scores[slot] = memory.value[memory.first_child[0] + slot]
