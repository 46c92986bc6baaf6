"""Predictions that were made elsewhere, such as a language model's."""

from dataclasses import dataclass

import pandas as pd

from games import format_code, parse_code
from groundwork.errors import InputError, quoted
from modeling.rater_names import check_rater_name

_RANGES = {"payoff": (-1, 1), "fun": (0, 100)}


@dataclass(frozen=True, eq=False)
class Rater:
    """`samples` has a row a sample, with `game`, `payoff` and `fun`. Either value may be NaN.

    It may be given without one of the two, and with game codes as people type them.
    """

    name: str
    samples: pd.DataFrame

    def __post_init__(self) -> None:
        check_rater_name(self.name)
        try:
            object.__setattr__(self, "samples", _checked(self.samples))
        except InputError as error:
            raise InputError(f"The rater {self.name}: {error}") from None

    def __str__(self) -> str:
        return self.name

    def means(self, column: str) -> dict[str, float]:
        """By game, of the games that have a `payoff`, or a `fun`."""
        return dict(self.samples.dropna(subset=[column]).groupby("game")[column].mean())


def _checked(given: pd.DataFrame) -> pd.DataFrame:
    if "game" not in given or not _RANGES.keys() & set(given.columns):
        raise InputError("its samples need the column game, and payoff or fun.")
    if "model" in given and given["model"].nunique() > 1:
        raise InputError("its samples are of several models. Give it the rows of one.")
    samples = given.reindex(columns=["game", *_RANGES]).reset_index(drop=True)
    codes = {game: format_code(parse_code(str(game))) for game in samples["game"].unique()}
    samples["game"] = samples["game"].map(codes)
    for column, (least, most) in _RANGES.items():
        numbers = pd.to_numeric(samples[column], errors="coerce").astype(float)
        wrong = samples[column][samples[column].notna() & ~numbers.between(least, most)].tolist()
        if wrong:
            raise InputError(f"{column} must be from {least} to {most}, not {quoted(wrong[0])}.")
        samples[column] = numbers
    return samples
