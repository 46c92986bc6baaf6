"""Predictions that were made elsewhere, such as a language model's."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Rater:
    """`samples` has a row a sample, with `game`, `payoff` and `fun`. Either value may be NaN."""

    name: str
    samples: pd.DataFrame

    def __str__(self) -> str:
        return self.name

    def means(self, column: str) -> dict[str, float]:
        """By game, of the games that have a `payoff`, or a `fun`."""
        return dict(self.samples.dropna(subset=[column]).groupby("game")[column].mean())
