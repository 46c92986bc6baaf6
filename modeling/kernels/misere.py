"""The Intuitive Gamer's odds in a misère game, without an arctangent for each cell.

A cell's odds depend on its V and on the highest V. Few values of V are possible, so each has a
*rank*, and the odds of all ranks are worked out once for each highest rank that comes up.
"""

import math
from typing import NamedTuple

import numpy as np

from modeling.kernels.board import NOWHERE, RUNS, side_to_move
from modeling.kernels.compiler import Record, helper
from modeling.kernels.intuitive import add_four

_ROWS = 512  # of odds that are kept at a time
_PAIRS = 2 * RUNS * RUNS  # of live runs, for both movers
_LEAST_TOTAL = 1e-200  # odds that small may have lost digits


class MisereOdds(NamedTuple):
    first_rank: np.ndarray  # by square: where its part of `rank` begins
    rank: np.ndarray  # by kind of square, mover and both live runs. It is 0 for NOWHERE
    value: np.ndarray  # by rank
    angle: np.ndarray  # by rank: pi/2 - arctan(V), less that of the lowest V
    odds: np.ndarray  # by row and rank
    made_for: np.ndarray  # by row: the highest rank, and the temperature


def make_misere_odds(game: Record, gamers: np.ndarray) -> MisereOdds:
    """For both players' gamers. Other games get an empty one."""
    if not game["misere"]:
        no_ranks = np.empty(0, np.uint32)
        return MisereOdds(no_ranks, no_ranks, *np.empty((2, 0)), *np.empty((2, 0, 0)))
    _, examples, kinds = np.unique(game["centrality"], return_index=True, return_inverse=True)
    sums: list[np.ndarray] = []
    places = []
    for side, terms in enumerate(gamers["value"]):
        runs, place = np.unique(terms["runs"][side], return_inverse=True)
        places.append(place + sum(part.shape[1] for part in sums))
        sums.append(np.add.outer(terms["centre"][examples], runs))
    possible = np.hstack(sums)
    possible[kinds[NOWHERE]] = -1
    value, ranks = np.unique(possible.ravel(), return_inverse=True)
    rank = ranks.astype(np.uint32).reshape(possible.shape).take(np.concatenate(places), axis=1)
    return MisereOdds(
        first_rank=(kinds * _PAIRS).astype(np.uint32),
        rank=rank.ravel(),
        value=value,
        angle=np.arctan(value[1]) - np.arctan(value),
        odds=np.empty((_ROWS, len(value))),  # unused pages are free
        made_for=np.zeros((_ROWS, 2)),
    )


@helper
def _row_for(table: MisereOdds, highest: int, temperature: float) -> np.uint64:
    row = np.uint64(highest % _ROWS)
    if table.made_for[row, 0] != highest or table.made_for[row, 1] != temperature:
        table.made_for[row, 0] = highest
        table.made_for[row, 1] = temperature
        scale = table.value[highest] / temperature
        table.odds[row, 0] = 0
        for rank in range(1, highest + 1):
            table.odds[row, rank] = math.exp(scale * table.angle[rank])
    return row


@helper
def add_up_odds(game: Record, board: Record, gamer: Record, table: MisereOdds) -> float:
    """As its namesake in intuitive.py."""
    of_mover = side_to_move(game, board) * RUNS**2
    fours = np.uint64((board.legal_count + 3) // 4)
    of_kinds = table.rank[of_mover:]
    for four in range(fours):
        for place in range(4):
            slot = np.uint64(4 * four + place)
            square = board.legal[slot]
            gamer.ranks[slot] = of_kinds[table.first_rank[square] + board.live_runs[square]]
    highest = np.uint32(0)
    for at in range(np.uint64(4 * fours)):  # apart, so that it is done many at a time
        highest = max(highest, gamer.ranks[at])
    by_rank = table.odds[_row_for(table, int(highest), gamer.temperature)]
    total = 0.0
    for four in range(fours):
        odds = (
            by_rank[gamer.ranks[np.uint64(4 * four)]],
            by_rank[gamer.ranks[np.uint64(4 * four + 1)]],
            by_rank[gamer.ranks[np.uint64(4 * four + 2)]],
            by_rank[gamer.ranks[np.uint64(4 * four + 3)]],
        )
        total = add_four(gamer, four, odds, total)
    return total if total > _LEAST_TOTAL else 0.0
