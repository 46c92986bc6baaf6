"""The compiled forward model: pieces, turns, legal moves, results and both players' live runs.

Every board lies in one fixed grid with a margin, so that a step past an edge needs no bounds
check. A *square* is an index into that grid; a *side* is a seat counted from 0. Each row, column
and diagonal is a *line*, whose squares are the bits of an integer. A move is a *slot* in the list
of legal squares.
"""

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from games.rules import MAX_SIDE, Directions
from modeling.kernels.compiler import Record, helper, kernel, large_kernel
from modeling.kernels.intrinsics import copy_start

STRIDE = MAX_SIDE + 1  # one column of margin serves both the right edge and the next row's left
SQUARES = STRIDE * (MAX_SIDE + 2) + 1
NOWHERE = 0  # a square in the margin
MAX_CELLS = MAX_SIDE**2
SLOTS = MAX_CELLS + 3  # so that they can be read four at a time
STEPS = tuple(down * STRIDE + across for down, across in Directions.ALL.steps)
DIRECTIONS = len(STEPS)
LINES = 6 * MAX_SIDE  # rows, columns, and twice as many of each kind of diagonal
RUN_BITS = 5
RUNS = 2**RUN_BITS  # more than the longest
UNFINISHED = 2  # a result, besides +1, 0 and -1

GAME = np.dtype(
    [
        ("cells", np.int64),
        ("open_cells", np.int64),
        # How much of a board is in use.
        ("lines", np.int64),
        ("squares", np.int64),
        ("k", np.int64, 2),
        # A bit for each length of run that counts for anything, and for each that ends the game.
        ("counted_runs", np.int64, 2),
        ("ending_runs", np.int64, (2, DIRECTIONS)),
        ("misere", np.bool_),
        ("exact", np.bool_),
        ("gravity", np.bool_),
        ("mirror", np.int64),  # the sum of any two squares that are opposite each other
        ("side_of_move", np.uint8, MAX_CELLS + 1),
        ("centrality", np.float64, SQUARES),  # 2^(1 - xi)
        ("line", np.uint8, (SQUARES, DIRECTIONS)),  # the lines through a square
        ("bit", np.uint8, (SQUARES, DIRECTIONS)),  # and its place in each
        ("above", np.uint16, SQUARES),  # NOWHERE if that is blocked or off the board
    ],
    align=True,
)
BOARD = np.dtype(
    [
        ("moves", np.int64),
        ("result", np.int64),
        ("last_piece", np.int64, 2),
        ("pieces", np.uint32, (LINES, 2)),
        # Squares in a stretch that is open, free of enemies, long enough, and allowed in direction.
        ("alive", np.uint32, (LINES, 2)),
        # The longest live run that each side would make on an empty square: RUN_BITS for each.
        ("live_runs", np.uint16, SQUARES),
        ("legal_count", np.int64),
        ("legal", np.uint16, SLOTS),  # in no order, and then NOWHERE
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
    at = np.uint64(square)  # an unsigned index spares numba its check for negative ones
    return game.line[at, direction], game.bit[at, direction] + 0  # + 0 makes it an int64


@helper
def live_run(board: Record, side: int, square: int) -> int:
    return int(board.live_runs[np.uint64(square)] >> RUN_BITS * side & RUNS - 1)


@helper
def _with_run(board: Record, side: int, square: int, run: int) -> np.uint16:
    """The square's live runs, with that of this side replaced."""
    of_the_other = board.live_runs[np.uint64(square)] & RUNS - 1 << RUN_BITS * (side ^ 1)
    return np.uint16(of_the_other | run << RUN_BITS * side)


@helper
def _offer_run(board: Record, side: int, square: int, run: int) -> None:
    at = np.uint64(square)
    board.live_runs[at] = max(board.live_runs[at], _with_run(board, side, square, run))


@helper
def _extend_run(game: Record, board: Record, side: int, square: int, direction: int) -> None:
    """A new piece lengthens its side's run only at the square just past each end."""
    line, bit = line_through(game, square, direction)
    pieces = board.pieces[line, side] | 1 << bit
    board.pieces[line, side] = pieces
    alive = board.alive[line, side] >> bit & 1
    ahead = ones_above(pieces, bit) + 1
    behind = ones_below(pieces, bit) + 1
    run_ahead = ahead + behind + ones_above(pieces, bit + ahead)
    run_behind = ahead + behind + ones_below(pieces, bit - behind)
    _offer_run(board, side, square + ahead * STEPS[direction], alive * run_ahead)
    _offer_run(board, side, square - behind * STEPS[direction], alive * run_behind)


@helper
def _recount_run(game: Record, board: Record, side: int, square: int) -> None:
    longest = 1
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        pieces = board.pieces[line, side] + 0
        run = ones_above(pieces, bit) + 1 + ones_below(pieces, bit)
        counts = board.alive[line, side] >> bit & game.counted_runs[side] >> run & 1
        longest = max(longest, counts * run)
    board.live_runs[np.uint64(square)] = _with_run(board, side, square, longest)


@large_kernel
def _drop_long_runs(game: Record, board: Record, side: int, square: int) -> None:
    """Under exact lines, a run that `_extend_run` has taken past K counts no longer."""
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        pieces = board.pieces[line, side] + 0
        for distance in (ones_above(pieces, bit) + 1, -ones_below(pieces, bit) - 1):
            if board.alive[line, side] >> (bit + distance) & 1:
                _recount_run(game, board, side, square + distance * STEPS[direction])


@helper
def _cut_stretch(game: Record, board: Record, side: int, square: int, direction: int) -> None:
    """An enemy piece splits a side's stretch in two; a part shorter than K is dead for good."""
    line, bit = line_through(game, square, direction)
    alive = board.alive[line, side] + 0
    pieces = board.pieces[line, side] + 0
    ahead = ones_above(alive, bit)
    behind = ones_below(alive, bit)
    ahead *= ahead < game.k[side]
    behind *= behind < game.k[side]
    dead = (2 << (bit + ahead)) - (1 << (bit - behind))
    board.alive[line, side] = alive & ~dead
    lost_runs = dead & (pieces << 1 | pieces >> 1) & ~(pieces | 1 << bit)  # empty, next to a piece
    while lost_runs:
        distance = trailing_zeros(lost_runs) - bit
        _recount_run(game, board, side, square + distance * STEPS[direction])
        lost_runs &= lost_runs - 1


@helper
def side_to_move(game: Record, board: Record) -> int:
    return int(game.side_of_move[np.uint64(board.moves)])


@helper
def other_side(side: int) -> int:
    return int(np.uint8(side ^ 1))  # unsigned, like `side_to_move`


@helper
def result_of_a_line(game: Record, side: int) -> int:
    return 1 if (side == 0) != game.misere else -1


@helper
def _take(game: Record, board: Record, slot: int) -> int:
    """Return the slot's square, and bring the legal moves up to date."""
    at = np.uint64(slot)
    square = board.legal[at]
    board.moves += 1
    if game.gravity and game.above[square] != NOWHERE:
        board.legal[at] = game.above[square]
    else:
        board.legal_count -= 1
        board.legal[at] = board.legal[np.uint64(board.legal_count)]
        board.legal[np.uint64(board.legal_count)] = NOWHERE
    return int(square)


@helper
def play(game: Record, board: Record, slot: int) -> None:
    side = side_to_move(game, board)
    square = _take(game, board, slot)
    board.last_piece[side] = square
    if live_run(board, side, square) >= game.k[side]:
        board.result = result_of_a_line(game, side)
    elif board.legal_count == 0:
        board.result = 0
    else:
        for direction in range(DIRECTIONS):
            _extend_run(game, board, side, square, direction)
            _cut_stretch(game, board, other_side(side), square, direction)
        if game.exact:
            _drop_long_runs(game, board, side, square)


@kernel
def play_squares(game: Record, board: Record, squares: np.ndarray) -> None:
    """Each must be legal in its turn."""
    for square in squares:
        for slot in range(board.legal_count):
            if board.legal[slot] == square:
                play(game, board, slot)
                break


@helper
def play_blindly(game: Record, board: Record, slot: int) -> None:
    """As `play`, for a player who needs no live runs: they are left out of date."""
    side = side_to_move(game, board)
    square = _take(game, board, slot)
    made_a_line = 0
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        pieces = board.pieces[line, side] | 1 << bit
        board.pieces[line, side] = pieces
        run = ones_above(pieces, bit) + 1 + ones_below(pieces, bit)
        made_a_line |= game.ending_runs[side, direction] >> run
    if made_a_line & 1:
        board.result = result_of_a_line(game, side)
    elif board.legal_count == 0:
        board.result = 0


@helper
def rewind_blindly(game: Record, board: Record, start: Record) -> None:
    """Make the board a copy of `start` in all that `play_blindly` needs."""
    board.moves = start.moves
    board.result = start.result
    board.legal_count = start.legal_count
    copy_start(board.pieces, start.pieces, 2 * game.lines)
    copy_start(board.legal, start.legal, start.legal_count + 3)


@helper
def copy_board(game: Record, board: Record, start: Record) -> None:
    """Only the part that is in use, which is a fraction of the record on most boards."""
    rewind_blindly(game, board, start)
    copy_start(board.alive, start.alive, 2 * game.lines)
    copy_start(board.live_runs, start.live_runs, game.squares)
    for side in range(2):
        board.last_piece[side] = start.last_piece[side]
