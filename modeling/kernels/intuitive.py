"""The Intuitive Gamer's values, and its choice of move."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from modeling.kernels.board import MAX_CELLS, SQUARES, side_to_move
from modeling.kernels.compiler import Record, helper
from modeling.kernels.generator import uniform

_RUNS = 32  # more than any run, and a power of two for cheap indexing
# V in two parts: centre by square, and connect + block by (mover, own run, opponent's run).
_TERMS = np.dtype([("centre", np.float64, SQUARES), ("runs", np.float64, (2, _RUNS, _RUNS))])
GAMER = np.dtype(
    [
        ("temperature", np.float64),
        ("value", _TERMS),
        ("odds", _TERMS),  # exp(value / temperature)
        ("scores", np.float64, MAX_CELLS),  # scratch, in the order of the board's empty squares
    ]
)


def connect_score(run: int, k: int) -> float:
    if run <= 1:
        return 0.0
    return 2.0**run if run < k else 2.0 ** (k + 1)


def block_score(run: int, k: int) -> float:
    if run <= 1:
        return 0.0
    return math.pow(2, run - 0.5) if run < k else 2.0**k


@cache
def _by_run(score: Callable[[int, int], float], k: int) -> np.ndarray:
    return np.array([score(run, k) for run in range(_RUNS)])


def make_gamer(
    game: Record,
    *,
    temperature: float,
    w_centre: float = 1,
    w_connect: float = 1,
    w_block: float = 1,
) -> Record:
    gamer = np.zeros(1, GAMER)[0]
    gamer["temperature"] = temperature
    value = gamer["value"]
    value["centre"] = w_centre * game["centrality"]
    for side in range(2):
        connect = _by_run(connect_score, int(game["k"][side]))
        block = _by_run(block_score, int(game["k"][1 - side]))
        value["runs"][side] = np.add.outer(w_connect * connect, w_block * block)
    with np.errstate(all="ignore"):  # `choose` notices odds that are not finite
        for term in ("centre", "runs"):
            gamer["odds"][term] = np.exp(value[term] / temperature)
    return gamer


@helper
def score_values(game: Record, board: Record, gamer: Record) -> None:
    """Put V of each empty square in `gamer.scores`."""
    side, value, scores = side_to_move(game, board), gamer.value, gamer.scores
    highest = 0.0
    for slot in range(board.empty_count):
        square = board.empty[slot]
        run, other = board.live_run[side, square], board.live_run[side ^ 1, square]
        scores[slot] = value.centre[square] + value.runs[side, run, other]
        highest = max(highest, scores[slot])
    if game.misere:
        for slot in range(board.empty_count):
            scores[slot] = highest * (math.pi / 2 - math.atan(scores[slot]))


@helper
def ties(value: float, best: float) -> bool:
    """Equal sums of different terms can differ in their last bits."""
    return value >= best - abs(best) * 1e-14


@helper
def _soften(board: Record, gamer: Record) -> None:
    """Turn the values in `gamer.scores` into softmax odds, the best being 1."""
    scores = gamer.scores
    best = scores[0]
    for slot in range(board.empty_count):
        best = max(best, scores[slot])
    for slot in range(board.empty_count):
        if gamer.temperature > 0:
            scores[slot] = math.exp((scores[slot] - best) / gamer.temperature)
        else:
            scores[slot] = 1.0 if ties(scores[slot], best) else 0.0


@helper
def _accumulate_from_tables(game: Record, board: Record, gamer: Record) -> float:
    """The odds of a sum are the product of its terms' odds, so no exponential is needed."""
    side, odds = side_to_move(game, board), gamer.odds
    total = 0.0
    for slot in range(board.empty_count):
        square = board.empty[slot]
        run, other = board.live_run[side, square], board.live_run[side ^ 1, square]
        total += odds.centre[square] * odds.runs[side, run, other]
        gamer.scores[slot] = total
    return total


@helper
def _draw(board: Record, gamer: Record, generator: Record) -> int:
    """A slot, by the running totals of odds in `gamer.scores`."""
    target = uniform(generator) * gamer.scores[board.empty_count - 1]
    slot = 0
    for earlier in range(board.empty_count - 1):  # counting has no branch to mispredict
        slot += gamer.scores[earlier] <= target
    return slot


@helper
def draw_by_softmax(board: Record, gamer: Record, generator: Record) -> int:
    """A slot, by the values in `gamer.scores`."""
    _soften(board, gamer)
    for slot in range(1, board.empty_count):
        gamer.scores[slot] += gamer.scores[slot - 1]
    return _draw(board, gamer, generator)


@helper
def choose(game: Record, board: Record, gamer: Record, generator: Record) -> int:
    """Draw a slot from softmax(V / temperature)."""
    if not game.misere and math.isfinite(_accumulate_from_tables(game, board, gamer)):
        return _draw(board, gamer, generator)
    score_values(game, board, gamer)  # misère, a long run or a low temperature
    return draw_by_softmax(board, gamer, generator)
