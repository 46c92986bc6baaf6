"""The Intuitive Gamer's values, and its choice of move."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from modeling.kernels.board import NOWHERE, RUNS, SLOTS, SQUARES, side_to_move
from modeling.kernels.compiler import Record, helper
from modeling.kernels.generator import uniform

# V in two parts: centre by square, and connect + block by mover and both live runs.
_TERMS = np.dtype([("centre", np.float64, SQUARES), ("runs", np.float64, (2, RUNS**2))])
GAMER = np.dtype(
    [
        ("temperature", np.float64),
        ("value", _TERMS),
        ("odds", _TERMS),  # exp(value / temperature)
        # Scratch, by slot.
        ("scores", np.float64, SLOTS),
        ("ranks", np.uint32, SLOTS),  # for misere.py
        ("totals", np.float64, SLOTS // 4),  # of the odds up to the end of each four slots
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
    return np.array([score(run, k) for run in range(RUNS)])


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
        by_own_run = np.add.outer(w_connect * connect, w_block * block)
        value["runs"][side] = (by_own_run if side else by_own_run.T).ravel()  # as in `live_runs`
    with np.errstate(all="ignore"):  # `add_up_odds` notices odds that are not finite
        for term in ("centre", "runs"):
            gamer["odds"][term] = np.exp(value[term] / temperature)
    gamer["odds"]["centre"][NOWHERE] = 0
    return gamer


@helper
def score_values(game: Record, board: Record, gamer: Record) -> None:
    """Put V of each slot in `gamer.scores`."""
    side, value, scores = side_to_move(game, board), gamer.value, gamer.scores
    highest = 0.0
    for slot in range(board.legal_count):
        square = board.legal[slot]
        scores[slot] = value.centre[square] + value.runs[side, board.live_runs[square]]
        highest = max(highest, scores[slot])
    if game.misere:
        for slot in range(board.legal_count):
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
    for slot in range(board.legal_count):
        best = max(best, scores[slot])
    for slot in range(board.legal_count):
        if gamer.temperature > 0:
            scores[slot] = math.exp((scores[slot] - best) / gamer.temperature)
        else:
            scores[slot] = 1.0 if ties(scores[slot], best) else 0.0


@helper
def draw_by_softmax(board: Record, gamer: Record, generator: Record) -> int:
    """A slot, by the values in `gamer.scores`."""
    _soften(board, gamer)
    for slot in range(1, board.legal_count):
        gamer.scores[slot] += gamer.scores[slot - 1]
    target = uniform(generator) * gamer.scores[board.legal_count - 1]
    slot = 0
    for earlier in range(board.legal_count - 1):  # counting has no branch to mispredict
        slot += gamer.scores[earlier] <= target
    return slot


@helper
def add_four(gamer: Record, four: int, odds: tuple[float, ...], total: float) -> float:
    """Slots are added up in fours, since each addition to one total must wait for the last."""
    running = odds[0]
    for place in range(3):
        gamer.scores[np.uint64(4 * four + place)] = running
        running += odds[place + 1]
    gamer.totals[four] = total + running
    return total + running


@helper
def _odds_of(board: Record, odds: Record, side: int, slot: int) -> float:
    """The odds of a sum are the product of its terms' odds, so no exponential is needed."""
    square = board.legal[np.uint64(slot)]
    return float(odds.centre[square] * odds.runs[side, board.live_runs[square]])


@helper
def add_up_odds(game: Record, board: Record, gamer: Record) -> float:
    """Of all slots, for `draw_by_odds`. It is 0 if they overflow."""
    side = side_to_move(game, board)
    total = 0.0
    for four in range(np.uint64((board.legal_count + 3) // 4)):
        odds = (
            _odds_of(board, gamer.odds, side, 4 * four),
            _odds_of(board, gamer.odds, side, 4 * four + 1),
            _odds_of(board, gamer.odds, side, 4 * four + 2),
            _odds_of(board, gamer.odds, side, 4 * four + 3),
        )
        total = add_four(gamer, four, odds, total)
    return total if math.isfinite(total) else 0.0


@helper
def draw_by_odds(board: Record, gamer: Record, total: float, generator: Record) -> int:
    """A slot, after `add_up_odds`."""
    target = uniform(generator) * total  # which is below the last of the totals
    four = 0
    before = 0.0
    while gamer.totals[np.uint64(four)] <= target:
        before = gamer.totals[np.uint64(four)]
        four += 1
    slot = 4 * four
    for place in range(3):
        slot += gamer.scores[np.uint64(4 * four + place)] <= target - before
    return int(min(slot, board.legal_count - 1))  # rounding could take it past the end
