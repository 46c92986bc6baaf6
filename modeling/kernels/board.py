"""The compiled forward model: pieces, turns, results and both players' live runs.

Every board lies in one fixed grid with a margin, so that a step past an edge needs no bounds
check. A *square* is an index into that grid; a *side* is a seat counted from 0. Each row, column
and diagonal is a *line*, whose squares are the bits of an integer.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from games.rules import MAX_SIDE, Directions
from modeling.kernels.compiler import Record, helper, kernel

STRIDE = MAX_SIDE + 1  # one column of margin serves both the right edge and the next row's left
SQUARES = STRIDE * (MAX_SIDE + 2) + 1
MAX_CELLS = MAX_SIDE**2
STEPS = tuple(down * STRIDE + across for down, across in Directions.ALL.steps)
DIRECTIONS = len(STEPS)
LINES = 6 * MAX_SIDE  # rows, columns, and twice as many of each kind of diagonal
UNFINISHED = 2  # a result, besides +1, 0 and -1

GAME = np.dtype(
    [
        ("k", np.int64, 2),
        ("line_to_end", np.int64, (2, DIRECTIONS)),  # K, or more than any line if not allowed
        ("misere", np.bool_),
        ("mirror", np.int64),  # the sum of any two squares that are opposite each other
        ("side_of_move", np.uint8, MAX_CELLS + 1),
        ("centrality", np.float64, SQUARES),  # 2^(1 - xi)
        ("line", np.uint8, (SQUARES, DIRECTIONS)),  # the lines through a square
        ("bit", np.uint8, (SQUARES, DIRECTIONS)),  # and its place in each
    ],
    align=True,
)
BOARD = np.dtype(
    [
        ("moves", np.int64),
        ("result", np.int64),
        ("pieces", np.uint32, (2, LINES)),
        # Squares in a stretch that is free of enemies, long enough, and in an allowed direction.
        ("alive", np.uint32, (2, LINES)),
        # The longest live run that a side would make on an empty square.
        ("live_run", np.uint8, (2, SQUARES)),
        ("empty_count", np.int64),
        # The empty squares in no order, where a move is a slot. Then the others, newest first.
        ("empty", np.uint16, MAX_CELLS),
    ],
    align=True,
)


@helper
def ones_above(bits: int, bit: int) -> int:
    return int(trailing_zeros(~(bits >> (bit + 1))))


@helper
def ones_below(bits: int, bit: int) -> int:
    return int(leading_zeros(~(bits << (64 - bit))))


@helper
def line_through(game: Record, square: int | np.uint16, direction: int) -> tuple[int, int]:
    return game.line[square, direction], game.bit[square, direction] + 0  # + 0 makes it an int64


@helper
def _offer_run(board: Record, side: int, square: int, run: int) -> None:
    at = np.uint64(square)  # an unsigned index spares numba its check for negative ones
    board.live_run[side, at] = max(board.live_run[side, at], np.uint8(run))


@helper
def _extend_run(game: Record, board: Record, side: int, square: int, direction: int) -> None:
    """A new piece lengthens its side's run only at the square just past each end."""
    line, bit = line_through(game, square, direction)
    own = board.pieces[side, line] | 1 << bit
    board.pieces[side, line] = own
    alive = board.alive[side, line] >> bit & 1
    ahead, behind = ones_above(own, bit) + 1, ones_below(own, bit) + 1
    run_ahead = ahead + behind + ones_above(own, bit + ahead)
    run_behind = ahead + behind + ones_below(own, bit - behind)
    _offer_run(board, side, square + ahead * STEPS[direction], alive * run_ahead)
    _offer_run(board, side, square - behind * STEPS[direction], alive * run_behind)


@helper
def _recount_run(game: Record, board: Record, side: int, square: int) -> None:
    longest = 1
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        own, alive = board.pieces[side, line] + 0, board.alive[side, line] >> bit & 1
        longest = max(longest, alive * (ones_above(own, bit) + 1 + ones_below(own, bit)))
    board.live_run[side, square] = longest


@helper
def _cut_stretch(game: Record, board: Record, side: int, square: int, direction: int) -> None:
    """An enemy piece splits a side's stretch in two; a part shorter than K is dead for good."""
    line, bit = line_through(game, square, direction)
    alive, own = board.alive[side, line] + 0, board.pieces[side, line] + 0
    ahead, behind = ones_above(alive, bit), ones_below(alive, bit)
    ahead, behind = ahead * (ahead < game.k[side]), behind * (behind < game.k[side])
    dead = (2 << (bit + ahead)) - (1 << (bit - behind))
    board.alive[side, line] = alive & ~dead
    lost_runs = dead & (own << 1 | own >> 1) & ~(own | 1 << bit)  # empty, and next to a piece
    while lost_runs:
        distance = trailing_zeros(lost_runs) - bit
        _recount_run(game, board, side, square + distance * STEPS[direction])
        lost_runs &= lost_runs - 1


@helper
def side_to_move(game: Record, board: Record) -> int:
    return int(game.side_of_move[board.moves])


@helper
def result_of_a_line(game: Record, side: int) -> int:
    return 1 if (side == 0) != game.misere else -1


@helper
def _take(board: Record, slot: int) -> int:
    square = board.empty[np.uint64(slot)]
    board.moves += 1
    board.empty_count -= 1
    board.empty[np.uint64(slot)] = board.empty[np.uint64(board.empty_count)]
    board.empty[np.uint64(board.empty_count)] = square
    return int(square)


@helper
def play(game: Record, board: Record, slot: int) -> None:
    side, square = side_to_move(game, board), _take(board, slot)
    if board.live_run[side, square] >= game.k[side]:
        board.result = result_of_a_line(game, side)
    elif board.empty_count == 0:
        board.result = 0
    else:
        for direction in range(DIRECTIONS):
            _extend_run(game, board, side, square, direction)
            _cut_stretch(game, board, side ^ 1, square, direction)


@kernel
def play_squares(game: Record, board: Record, squares: np.ndarray) -> None:
    """Each must be empty."""
    for square in squares:
        for slot in range(board.empty_count):
            if board.empty[slot] == square:
                play(game, board, slot)
                break


@helper
def play_blindly(game: Record, board: Record, slot: int) -> None:
    """As `play`, for a player who needs no live runs: they are left out of date."""
    side, square = game.side_of_move[np.uint64(board.moves)], np.uint16(_take(board, slot))
    made_a_line = False
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        own = board.pieces[side, line] | 1 << bit
        board.pieces[side, line] = own
        run = ones_above(own, bit) + 1 + ones_below(own, bit)
        made_a_line |= run >= game.line_to_end[side, direction]
    if made_a_line:
        board.result = result_of_a_line(game, side)
    elif board.empty_count == 0:
        board.result = 0


@helper
def rewind_blindly(board: Record, start: Record) -> None:
    """Undo all of `play_blindly` since the board was a copy of `start`."""
    board.moves, board.result, board.empty_count = start.moves, start.result, start.empty_count
    for side in range(2):
        for line in range(LINES):
            board.pieces[side, line] = start.pieces[side, line]
    for slot in range(np.uint64(start.empty_count)):
        board.empty[slot] = start.empty[slot]
