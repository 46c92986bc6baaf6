"""Moves and whole games of compiled players."""

import numpy as np

from modeling.kernels import depth3, expert, fitted, intuitive, mcts, misere
from modeling.kernels.board import UNFINISHED, copy_board, play, side_to_move
from modeling.kernels.compiler import Record, kernel, pasted
from modeling.kernels.generator import below, seed, uniform
from modeling.kernels.player import DEPTH3, EXPERT, FITTED, INTUITIVE, RANDOM, Memory


@kernel
def score_moves(
    game: Record, board: Record, player: Record, memory: Memory | None, generator: Record
) -> None:
    """Put the player's value of each slot in `player.gamer.scores`."""
    if player.kind == INTUITIVE:
        intuitive.score_values(game, board, player.gamer)
        player.positions += board.legal_count
    elif memory is not None:
        if player.kind == DEPTH3:
            depth3.search(game, board, player, memory, generator)
        elif player.kind == EXPERT:
            expert.search(game, board, player, memory, generator)
        elif player.kind == FITTED:
            fitted.score_values(game, board, player.policy, player.gamer.scores)
            player.positions += board.legal_count
        else:
            mcts.search(game, board, player, memory, generator)


@pasted
def _choose(
    game: Record,
    board: Record,
    player: Record,
    memory: Memory | None,
    misere_odds: misere.MisereOdds,
    generator: Record,
) -> int:
    if player.kind == RANDOM:
        return int(uniform(generator) * board.legal_count)
    if memory is not None:  # noqa: SIM102  (numba drops this branch only if the test stands alone)
        if player.kind != INTUITIVE:
            score_moves(game, board, player, memory, generator)
            return intuitive.draw_by_softmax(board, player.gamer, generator)
    player.positions += board.legal_count
    if game.misere:
        total = misere.add_up_odds(game, board, player.gamer, misere_odds)
    else:
        total = intuitive.add_up_odds(game, board, player.gamer)
    if total:
        return intuitive.draw_by_odds(board, player.gamer, total, generator)
    intuitive.score_values(game, board, player.gamer)  # a long run, or a low temperature
    return intuitive.draw_by_softmax(board, player.gamer, generator)


@kernel
def play_games(
    game: Record,
    boards: np.ndarray,
    players: np.ndarray,
    memory: Memory | None,
    misere_odds: misere.MisereOdds,
    generator: Record,
    stream: np.uint64,
    first: int,
    partial: bool,
    outcomes: np.ndarray,
    lengths: np.ndarray,
) -> None:
    """Play a stream's simulations from `first` on. They start at `boards[0]`, on `boards[1]`."""
    for index in range(len(outcomes)):
        board = boards[1]
        copy_board(game, board, boards[0])
        seed(generator, stream, first + index)
        cap = 1 + below(generator, game.cells) if partial else game.cells
        while board.result == UNFINISHED and board.moves < cap:
            player = players[side_to_move(game, board)]
            play(game, board, _choose(game, board, player, memory, misere_odds, generator))
        outcomes[index] = 0 if board.result == UNFINISHED else board.result
        lengths[index] = board.moves
