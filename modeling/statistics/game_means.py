"""Each game's mean judgement, with who gave what, since the same people judge many games."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from modeling.statistics.clustered import FEWEST_CLUSTERS


class GameMeans:
    """`values` has a row a person and a column a game, with NaN for what was not judged.

    Values that have no error, such as proved ones, are a single row. `inflation` is how many
    times noisier the means are, in variance, than they look once the outliers are gone.
    """

    def __init__(self, values: np.ndarray, games: Sequence[str] = (), inflation: float = 1) -> None:
        self.values = np.asarray(values, float)
        self.games = list(games)
        self.inflation = inflation
        self.counts = np.isfinite(self.values).sum(0)
        self.means = np.nansum(self.values, 0) / self.counts

    @classmethod
    def of(cls, table: pd.DataFrame, column: str, by: str = "participant") -> "GameMeans":
        """With the games in sorted order. A name in `by` means one person only within a study."""
        table = table.dropna(subset=[column])
        if by in table:
            names = [name for name in ("study", by) if name in table]
            people = table.groupby(names, dropna=False).ngroup().to_numpy()
        else:
            people = table.groupby("game").cumcount().to_numpy()
        columns, games = pd.factorize(table.game, sort=True)
        cells = table[column].astype(float).groupby([people, columns]).mean()
        return cls(cells.unstack().to_numpy(), list(games))

    def __len__(self) -> int:
        return len(self.means)

    def only(self, games: Sequence[str]) -> "GameMeans":
        values = self.values[:, pd.Index(self.games).get_indexer(pd.Index(games))]
        return GameMeans(values[np.isfinite(values).any(1)], games, self.inflation)

    def notes(self) -> Iterator[str]:
        if len(self.values) < FEWEST_CLUSTERS:
            yield (
                f"With fewer than {FEWEST_CLUSTERS} participants, the intervals cover the choice "
                "of games, and hold for these participants alone."
            )

    @cached_property
    def errors(self) -> np.ndarray:
        """Each person's part in each mean's error. A column's squares add up to its variance."""
        residuals = np.nan_to_num(self.values - self.means)
        scales = self.inflation / (self.counts * np.maximum(self.counts - 1, 1))
        return np.asarray(residuals * np.sqrt(scales))

    @cached_property
    def scatter(self) -> np.ndarray:
        """By game, the variance of its mean's error, less what shifts all games alike."""
        centred = self.errors - self.errors.mean(1, keepdims=True)
        return np.asarray((centred**2).sum(0) * len(self) / max(len(self) - 1, 1))
