"""Whole games between two compiled players."""

import numpy as np

from modeling.kernels import intuitive
from modeling.kernels.board import BOARD, UNFINISHED, play, side_to_move
from modeling.kernels.compiler import Record, helper, kernel
from modeling.kernels.generator import GENERATOR, seed, uniform

RANDOM, INTUITIVE = range(2)
PLAYER = np.dtype([("kind", np.int64), ("gamer", intuitive.GAMER)])


@helper
def _choose(game: Record, board: Record, player: Record, generator: Record) -> int:
    if player.kind == INTUITIVE:
        return intuitive.choose(game, board, player.gamer, generator)
    return int(uniform(generator) * board.empty_count)


@kernel
def play_games(
    game: Record, start: Record, players: np.ndarray, stream: np.uint64, first: int, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The outcomes and lengths of simulations `first` to `first + count - 1` of a stream."""
    outcomes, lengths = np.empty(count, np.int8), np.empty(count, np.int16)
    boards, generators = np.empty(1, BOARD), np.empty(1, GENERATOR)
    for index in range(count):
        boards[0] = start
        board, generator = boards[0], generators[0]
        seed(generator, stream, first + index)
        while board.result == UNFINISHED:
            player = players[side_to_move(game, board)]
            play(game, board, _choose(game, board, player, generator))
        outcomes[index], lengths[index] = board.result, board.moves
    return outcomes, lengths
