"""V now, plus half the best V after the opponent's best reply."""

from modeling.kernels.board import UNFINISHED, copy_board, play, side_to_move
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.generator import below
from modeling.kernels.intuitive import score_values, ties
from modeling.kernels.player import Memory

_DISCOUNT = 0.5


@helper
def _score(game: Record, board: Record, player: Record) -> float:
    """Score every move, and return the highest V."""
    score_values(game, board, player.gamer)
    player.positions += board.legal_count
    best = player.gamer.scores[0]
    for slot in range(board.legal_count):
        best = max(best, player.gamer.scores[slot])
    return float(best)


@helper
def _best_reply(game: Record, board: Record, player: Record, generator: Record) -> int:
    best, chosen, tied = _score(game, board, player), 0, 0
    for slot in range(board.legal_count):
        if ties(player.gamer.scores[slot], best):
            tied += 1
            chosen = slot if below(generator, tied) == 0 else chosen
    return chosen


@large_kernel
def search(game: Record, root: Record, player: Record, memory: Memory, generator: Record) -> None:
    side, scores, totals = side_to_move(game, root), player.gamer.scores, memory.totals
    _score(game, root, player)
    for slot in range(root.legal_count):
        totals[slot] = scores[slot]
    for slot in range(root.legal_count):
        board = memory.boards[0]
        copy_board(game, board, root)
        play(game, board, slot)
        while board.result == UNFINISHED and side_to_move(game, board) != side:
            play(game, board, _best_reply(game, board, player, generator))
        if board.result == UNFINISHED:
            totals[slot] += _DISCOUNT * _score(game, board, player)
    for slot in range(root.legal_count):
        scores[slot] = totals[slot]
