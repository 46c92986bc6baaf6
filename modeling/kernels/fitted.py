"""The features of features.py in their order, and the values of `fitted` and `flexible`."""

import math

import numpy as np

from modeling.kernels.board import (
    DIRECTIONS,
    NOWHERE,
    STEPS,
    STRIDE,
    line_through,
    live_run,
    ones_above,
    ones_below,
    side_to_move,
)
from modeling.kernels.compiler import Record, helper, large_kernel
from modeling.kernels.features import CONTEXT, FEATURES, MAX_UNITS, SIDE_FEATURES
from modeling.kernels.intrinsics import count_ones

_COUNT, _A_SIDE = len(FEATURES), len(SIDE_FEATURES)
POLICY = np.dtype(
    [
        ("weights", np.float64, _COUNT),
        ("lapse", np.float64),
        ("cell", np.float64, _COUNT),  # scratch: one cell's features
        # The hidden layer, which `fitted` does not have.
        ("units", np.int64),
        ("unit_weights", np.float64, (_COUNT + len(CONTEXT), MAX_UNITS)),
        ("biases", np.float64, MAX_UNITS),
        ("outputs", np.float64, MAX_UNITS),
        ("from_context", np.float64, MAX_UNITS),  # scratch: the part of `sums` that cells share
        ("sums", np.float64, MAX_UNITS),  # scratch: each unit's input
    ]
)


@helper
def _describe_side(game: Record, board: Record, side: int, square: int) -> tuple[float, ...]:
    k = game.k[side]
    run = live_run(board, side, square)
    last = board.last_piece[side]
    joined = windows = fullest = completions = touching = with_last = 0
    for direction in range(DIRECTIONS):
        line, bit = line_through(game, square, direction)
        pieces = board.pieces[line, side] + 0
        alive = board.alive[line, side] + 0
        beside = (pieces >> bit - 1 | pieces >> bit + 1) & 1
        touching |= beside
        length = ones_above(pieces, bit) + 1 + ones_below(pieces, bit)
        if not alive >> bit & game.counted_runs[side] >> length & 1:
            continue
        joined += beside
        last_line, last_bit = line_through(game, last, direction)
        newest = (1 << last_bit) * (last != NOWHERE and last_line == line)
        lacking = 0
        first = bit - min(ones_below(alive, bit), k - 1)
        for start in range(first, min(bit, bit + ones_above(alive, bit) - k + 1) + 1):
            window = (1 << k) - 1 << start
            if game.exact and pieces & (window << 1 | window >> 1) & ~window:
                continue  # filling it would make too long a line
            held = count_ones(pieces & window)
            windows = windows + 1
            fullest = max(fullest, held)
            with_last = with_last | newest & window
            if held == k - 2:
                lacking |= window & ~pieces & ~(1 << bit)
        completions += count_ones(lacking)
    down = square // STRIDE - last // STRIDE
    across = square % STRIDE - last % STRIDE
    goes_on = run < k
    return (
        1.0 * (goes_on * (run - 1)),  # run
        1.0 * (run > 1),  # connects
        1.0 * joined,  # directions
        1.0 * (goes_on * max(0, fullest - run + 1)),  # gaps
        1.0 * (goes_on and completions > 0),  # threat
        1.0 * (goes_on and completions > 1),  # double_threat
        1.0 * (run >= k),  # line
        math.log(1 + windows),  # room
        1.0 * touching,  # touches
        1 / math.sqrt(down**2 + across**2) if last else 0.0,  # near_last
        1.0 * (with_last > 0),  # with_last
    )


@helper
def _describe_place(game: Record, board: Record, side: int, square: int) -> tuple[float, ...]:
    rims = beside = 0
    for direction in range(2):  # along the row, and along the column
        step, (line, bit) = STEPS[direction], line_through(game, square, direction)
        rims += game.centrality[square - step] == 0 or game.centrality[square + step] == 0
        beside |= (board.pieces[line, side] + 0) >> bit - 1 & 0b101
    centre = game.centrality[square] - 1
    return (
        centre,
        0.0 if board.last_piece[side] else centre,  # opening_centre
        1.0 * (rims > 0),  # edge
        1.0 * (rims > 1),  # corner
        1.0 * (beside > 0),
        1.0 * (square + board.last_piece[side ^ 1] == game.mirror),
    )


@large_kernel
def _describe(game: Record, board: Record, square: int, cell: np.ndarray) -> None:
    side = side_to_move(game, board)
    for turn in range(2):
        for at, value in enumerate(_describe_side(game, board, side ^ turn, square)):
            cell[turn * _A_SIDE + at] = value
    for at, value in enumerate(_describe_place(game, board, side, square)):
        cell[2 * _A_SIDE + at] = value


@large_kernel
def describe_cells(game: Record, board: Record, cells: np.ndarray) -> None:
    """By slot."""
    for slot in range(board.legal_count):
        _describe(game, board, board.legal[slot] + 0, cells[slot])


@large_kernel
def describe_context(game: Record, board: Record) -> tuple[float, float, float]:
    stage = math.log(1 + board.moves)
    size = math.log(game.cells)
    return stage, size, math.log(game.k[side_to_move(game, board)])


@helper
def _take_in_context(game: Record, board: Record, policy: Record) -> None:
    for unit in range(MAX_UNITS):
        policy.from_context[unit] = policy.biases[unit]
    for at, value in enumerate(describe_context(game, board)):
        for unit in range(MAX_UNITS):
            policy.from_context[unit] += policy.unit_weights[_COUNT + at, unit] * value


@large_kernel
def _layer_value(policy: Record) -> float:
    """What the hidden layer adds to the value of `policy.cell`."""
    for unit in range(MAX_UNITS):
        policy.sums[unit] = policy.from_context[unit]
    for feature in range(_COUNT):
        value = policy.cell[feature]
        if value:  # most are 0
            for unit in range(MAX_UNITS):  # a fixed count lets the compiler use vectors
                policy.sums[unit] += policy.unit_weights[feature, unit] * value
    total = 0.0
    for unit in range(policy.units):
        tanh = 1 - 2 / (1 + math.exp(2 * policy.sums[unit]))  # quicker than math.tanh
        total += policy.outputs[unit] * tanh
    return total


@large_kernel
def score_values(game: Record, board: Record, policy: Record, scores: np.ndarray) -> None:
    """The log of each slot's probability, lapses included."""
    count, best, total = board.legal_count, -math.inf, 0.0
    if policy.units:
        _take_in_context(game, board, policy)
    for slot in range(count):
        _describe(game, board, board.legal[slot] + 0, policy.cell)
        scores[slot] = 0
        for feature in range(_COUNT):
            scores[slot] += policy.weights[feature] * policy.cell[feature]
        if policy.units:
            scores[slot] += _layer_value(policy)
        best = max(best, scores[slot])
    for slot in range(count):
        scores[slot] = math.exp(scores[slot] - best)
        total += scores[slot]
    for slot in range(count):
        scores[slot] = math.log((1 - policy.lapse) * scores[slot] / total + policy.lapse / count)
