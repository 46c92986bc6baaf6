"""How much a study's answers vary between games, pairs and people, and such answers afresh."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from modeling.statistics.findings import CannotEstimate
from modeling.statistics.power.answers import Draw

# The columns in which rows agree if they share a part of the noise.
_SHARED_BY = {
    "game": ["game"],
    "pair": ["cluster"],
    "match": ["cluster", "block", "game"],
    "person": ["participant"],
    "answer": ["participant", "block", "game"],
}


@dataclass(frozen=True)
class Noise:
    """A mean, and the variances of independent normal parts."""

    mean: float
    game: float
    pair: float
    match: float  # what partners share in one game
    person: float
    answer: float

    @classmethod
    def of(cls, rows: pd.DataFrame, fitted: int = 1) -> Self:
        """By moments, from a `value` for each `participant`, `cluster` and `game` of one block.

        `fitted` counts the parameters that the games' means were fitted with, their mean included.
        """
        by_game = rows.groupby("game").value
        counts = by_game.transform("size")
        repeated = rows[counts > 1]
        # A game's own mean is closer to its answers than the true one is.
        residuals = (rows.value - by_game.transform("mean")) * np.sqrt(counts / (counts - 1))
        repeated = repeated.assign(value=residuals)
        within = float((repeated.value**2).mean())
        if rows.cluster.nunique() < 3 or not within > 1e-12:
            raise CannotEstimate("too few people gave different answers to the same game")
        of_people = _mean_product(repeated, ["participant"])
        of_matches = _mean_product(repeated, ["cluster", "game"])
        of_pairs = _mean_product(repeated, ["cluster"], less=[["participant"], ["cluster", "game"]])
        pair = max(of_pairs, 0)
        match = max(of_matches - pair, 0)
        person = max(of_people - pair, 0)
        sampling = ((within + pair + match) / by_game.size()).mean()
        means = by_game.mean()
        game = max(float(means.var(ddof=fitted) - sampling), 0) if len(means) > fitted else 0
        answer = max(within - pair - match - person, 0)
        return cls(float(means.mean()), game, pair, match, person, answer)

    def sampler(self, trials: pd.DataFrame) -> Draw:
        """Each draw has new games and new people. A person's rounds of a game have one value."""
        parts = []
        for name, columns in _SHARED_BY.items():
            units = trials.groupby(columns, sort=False).ngroup().to_numpy()
            parts.append((math.sqrt(getattr(self, name)), units))

        def draw(rng: np.random.Generator) -> np.ndarray:
            values = np.full(len(trials), self.mean, float)
            for deviation, units in parts:
                values += rng.normal(0, deviation, units.max(initial=0) + 1)[units]
            return values

        return draw


def _mean_product(
    rows: pd.DataFrame, columns: list[str], less: list[list[str]] | None = None
) -> float:
    """The covariance of two rows that agree in `columns`, and in none of the groupings `less`."""
    total, count = _products(rows, columns)
    for others in less or ():
        their_total, their_count = _products(rows, others)
        total -= their_total
        count -= their_count
    return total / count if count else 0


def _products(rows: pd.DataFrame, columns: list[str]) -> tuple[float, int]:
    """Their sum and their number, over each two different rows of a group."""
    groups = rows.groupby(columns).value
    total = (groups.sum() ** 2).sum() - (rows.value**2).sum()
    return float(total), int((groups.size() ** 2).sum()) - len(rows)
