"""The Expert Gamer's best-first minimax. A node's children are in the order of its slots."""

import math

from modeling.kernels.board import UNFINISHED, play, result_of_a_line, side_to_move
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import below, uniform
from modeling.kernels.player import Memory

_WIN = 1000.0


@helper
def _extreme(memory: Memory, first: int, count: int, highest: bool) -> float:
    sign, best = 1.0 if highest else -1.0, -math.inf
    for value in memory.value[first : first + count]:
        best = max(best, sign * value)
    return sign * best


@helper
def _descend(memory: Memory, node: int, count: int, player: Record, generator: Record) -> int:
    """The slot of a child that gives the node its value."""
    if uniform(generator) < player.exploration:
        return below(generator, count)
    first, chosen, tied = memory.first_child[node], 0, 0
    for slot, value in enumerate(memory.value[first : first + count]):
        if value == memory.value[node]:
            tied += 1
            chosen = slot if below(generator, tied) == 0 else chosen
    return chosen


@helper
def _child_value(
    game: Record, board: Record, terms: Record, slot: int, parent: float, root_side: int
) -> float:
    side, square = side_to_move(game, board), board.empty[slot]
    own, other = board.live_run[side, square], board.live_run[side ^ 1, square]
    if own >= game.k[side]:
        return _WIN * result_of_a_line(game, side) * (1 - 2 * root_side)
    if board.empty_count == 1:
        return 0.0
    blocked = other if other < game.k[side ^ 1] else 1  # stopping a win scores no block
    sign = 1.0 if (side == root_side) != game.misere else -1.0
    return float(parent + sign * (terms.centre[square] + terms.runs[side, own, blocked]))


@large_kernel
def search(game: Record, root: Record, player: Record, memory: Memory, generator: Record) -> None:
    value, first_child, path = memory.value, memory.first_child, memory.path
    root_side, used = side_to_move(game, root), 1
    value[0], first_child[0], path[0] = 0, 0, 0
    for _ in range(player.iterations):
        memory.boards[0] = root
        board, node, depth = memory.boards[0], 0, 0
        while first_child[node]:
            slot = _descend(memory, node, board.empty_count, player, generator)
            play(game, board, slot)
            node, depth = first_child[node] + slot, depth + 1
            path[depth] = node
        if board.result != UNFINISHED:
            continue
        for slot in range(board.empty_count):
            child = _child_value(game, board, player.gamer.value, slot, value[node], root_side)
            value[used + slot], first_child[used + slot] = child, 0
        first_child[node] = used
        used += board.empty_count
        for above in range(depth, -1, -1):
            node, own_move = path[above], game.side_of_move[root.moves + above] == root_side
            value[node] = _extreme(memory, first_child[node], root.empty_count - above, own_move)
    player.positions += used - 1
    for slot in range(root.empty_count):
        player.gamer.scores[slot] = value[first_child[0] + slot]
