"""Moves as choices under the Intuitive Gamer, for any weights and lapse.

A point has the logarithms of the three weights, and the lapse's logit. It has no temperature,
since that only divides the weights. This does not hold in misère, which is left out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from scipy.special import expit

from games import Position, Rules, parse_code
from modeling.kernels.intuitive import block_score, connect_score
from modeling.kernels.scratch import Scratch
from modeling.statistics.predictions import Boards

PARAMETERS = ("w_centre", "w_connect", "w_block", "lapse")


def as_parameters(points: np.ndarray) -> np.ndarray:
    """Weights and a lapse, along the last axis."""
    return np.concatenate([np.exp(points[..., :3]), expit(points[..., 3:])], axis=-1)


@dataclass(frozen=True)
class Choices:
    """Each move has a run of options. An option stands for all legal cells with the same terms."""

    terms: np.ndarray  # centre, connect and block, by option
    cells: np.ndarray  # by option
    sizes: np.ndarray  # by move: its number of options
    picked: np.ndarray  # by move: which of its options was played

    @cached_property
    def starts(self) -> np.ndarray:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    @cached_property
    def played(self) -> np.ndarray:
        return np.asarray(self.starts + self.picked)

    def take(self, moves: np.ndarray) -> Self:
        """Those with these indices, in this order."""
        sizes = self.sizes[moves]
        shifts = self.starts[moves] - (np.cumsum(sizes) - sizes)
        options = np.arange(sizes.sum()) + shifts.repeat(sizes)
        terms = self.terms.take(options, axis=1)
        return type(self)(terms, self.cells[options], sizes, self.picked[moves])

    def chances_and_slopes(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By option: the chance of one of its cells, and the gradient of its logarithm.

        `points` has one for each move, or one for all.
        """
        parameters = np.broadcast_to(as_parameters(points), (len(self.sizes), len(PARAMETERS)))
        by_option = self._spread(parameters.T)
        lapse = by_option[3]
        parts = by_option[:3] * self.terms
        values = parts.sum(0)
        odds = np.exp(values - self._spread(np.maximum.reduceat(values, self.starts)))
        meant = odds / self._sum_over_cells(odds)
        chances = (1 - lapse) * meant + lapse * self._guess
        slopes = np.empty_like(by_option)
        slopes[:3] = meant * (parts - self._sum_over_cells(meant * parts))
        slopes[3] = lapse * (self._guess - meant)
        slopes *= (1 - lapse) / chances
        return chances, slopes

    def log_likelihoods_at_each(self, points: np.ndarray) -> np.ndarray:
        """By point and move, where every point is tried on every move."""
        parameters = as_parameters(points)
        lapse = parameters[:, 3:]
        values = parameters[:, :3] @ self.terms
        odds = np.exp(values - self._spread(np.maximum.reduceat(values, self.starts, axis=1)))
        meant = odds[:, self.played] / np.add.reduceat(odds * self.cells, self.starts, axis=1)
        return np.asarray(np.log((1 - lapse) * meant + lapse * self._guess[self.played]))

    def simulated(self, points: np.ndarray, rng: np.random.Generator) -> Self:
        """The same positions, with moves that the agent draws."""
        chances, _ = self.chances_and_slopes(points)
        running = np.cumsum(chances * self.cells)  # each move adds 1
        draws = np.arange(len(self.sizes)) + rng.random(len(self.sizes))
        picked = np.searchsorted(running, draws) - self.starts
        return replace(self, picked=picked.clip(0, self.sizes - 1))

    @cached_property
    def _guess(self) -> np.ndarray:
        return 1 / self._sum_over_cells(np.ones(len(self.cells)))

    def _sum_over_cells(self, values: np.ndarray) -> np.ndarray:
        """For each option, the sum over all legal cells of its move."""
        return self._spread(np.add.reduceat(values * self.cells, self.starts, axis=-1))

    def _spread(self, by_move: np.ndarray) -> np.ndarray:
        return by_move.repeat(self.sizes, axis=-1)


def read_choices(matches: Iterable[Boards]) -> Choices:
    """Of the move that was made in each of these positions."""
    terms, cells, sizes, picked = zip(*(_of_match(boards) for boards in matches), strict=True)
    return Choices(*(np.concatenate(parts, axis=-1) for parts in (terms, cells, sizes, picked)))


def _of_match(boards: Boards) -> tuple[np.ndarray, ...]:
    by_move = list(_terms_by_move(boards))
    legal_counts = [terms.shape[1] for terms in by_move]
    moves = np.arange(len(by_move)).repeat(legal_counts)
    terms = np.concatenate(by_move, axis=1)
    order = np.lexsort((*terms, moves))
    is_new = np.diff(np.vstack([moves, terms])[:, order], prepend=-1).any(0)
    options = np.empty(len(order), int)
    options[order] = np.cumsum(is_new) - 1
    firsts = order[is_new]
    sizes = np.bincount(moves[firsts])
    played = options[np.cumsum(legal_counts) - legal_counts]
    return terms[:, firsts], np.bincount(options), sizes, played - (np.cumsum(sizes) - sizes)


def _terms_by_move(boards: Boards) -> Iterator[np.ndarray]:
    """By term and legal cell, with the played cell first."""
    rules = parse_code(boards.game)
    scratch = Scratch(Position.start(rules))
    for pieces, cell in enumerate(boards.cells):
        if pieces in boards.pieces:
            terms = terms_in(scratch, rules)
            slot = scratch.legal_moves.index(cell)
            yield np.concatenate([terms[:, slot:], terms[:, :slot]], axis=1)
        scratch.play(cell)


def terms_in(scratch: Scratch, rules: Rules) -> np.ndarray:
    """By term and slot. These are `IntuitiveGamer.terms`, which takes many times as long."""
    squares = scratch.legal_squares
    live_runs = scratch.live_runs
    mover = scratch.seat - 1
    connect, block = _scores_by_run(rules)
    return np.array(
        [
            scratch.game["centrality"].take(squares),
            connect[mover].take(live_runs[mover]),
            block[1 - mover].take(live_runs[1 - mover]),
        ]
    )


@lru_cache(maxsize=256)
def _scores_by_run(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Connect and block, by the player whose live run it is and by its length."""
    runs = range(max(rules.rows, rules.cols) + 1)
    targets = (rules.first.k, rules.second.k)
    connect = np.array([[connect_score(run, k) for run in runs] for k in targets])
    block = np.array([[block_score(run, k) for run in runs] for k in targets])
    return connect, block
