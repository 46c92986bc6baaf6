"""Agents, baselines and raters side by side, as predictors of the games' mean judgements."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from modeling.statistics import agreement
from modeling.statistics.findings import PEOPLE, Findings
from modeling.statistics.game_means import GameMeans
from modeling.statistics.jackknife import Score
from modeling.statistics.raters import Rater
from modeling.statistics.regression import GameRegression
from modeling.statistics.reliability import Reliability
from modeling.statistics.resampling import FEWEST_GAMES, r_squared

# By game: a prediction as it stands, or a table of features to regress the means on.
Entrant: TypeAlias = pd.Series | pd.DataFrame


def can_regress(features: pd.DataFrame) -> bool:
    """False if there is no predictor, or there are too many for the number of games."""
    return 0 < len(features.columns) <= len(features) - 3


class Contest:
    """Adds each entrant's fit to `found`, and its paired difference from the first entrant."""

    def __init__(self, found: Findings, judgements: pd.DataFrame, column: str, seed: int) -> None:
        self._found = found
        self._column = column
        self._reliability = Reliability(judgements, column, seed)
        self.judged = self._reliability.judged
        self.by_game = self._reliability.by_game()
        self._entrants: dict[str, Entrant] = {}
        self._shown: dict[str, pd.Series] = {}  # the predictions in the tables of games

    def add_prediction(self, name: str, predicted: pd.Series) -> None:
        judged = self.judged.only(list(predicted.index))
        agreement.add_agreement(self._found, name, judged, predicted.to_numpy())
        self._shown[name] = predicted
        self._enter(name, predicted)

    def add_regression(self, name: str, features: pd.DataFrame, *, of_agent: bool) -> None:
        """Only an agent's has its coefficients reported, and its fitted values shown."""
        regression = GameRegression(self.judged, features.to_numpy())
        self._found.add_estimate(name, "r2_over_games", regression.score().estimate)
        self._found.add(name, "r2_leave_one_out", regression.held_out_r2())
        if of_agent:
            self._shown[name] = pd.Series(regression.fitted, features.index)
        if of_agent and not regression.is_collinear:
            terms = ["intercept", *features]
            for term, estimate in zip(terms, regression.coefficients(), strict=True):
                self._found.add_estimate(name, f"b_{term}_over_games", estimate)
        self._enter(name, features)

    def add_raters(self, raters: Sequence[Rater], all_means: pd.Series) -> None:
        """`all_means` may have games that the agents lack. Only `r2_plain` takes those in."""
        for rater in raters:
            predicted = pd.Series(rater.means(self._column), dtype=float)
            shared = [game for game in self.judged.games if game in predicted]
            if len(shared) < FEWEST_GAMES:
                self._found.notes.append(
                    f"The outside model {rater} is left out: it predicts the {self._column} of "
                    f"{len(shared)} of these games, and {FEWEST_GAMES} are needed."
                )
                continue
            self.add_prediction(str(rater), predicted[shared])
            self._found.add(rater, "games", len(shared))
            samples = rater.samples[self._column][rater.samples.game.isin(shared)].count()
            self._found.add(rater, "samples", samples)
            rated = all_means[all_means.index.isin(predicted.index)]
            plain = r_squared(rated.to_numpy(), predicted[rated.index].to_numpy())
            self._found.add(rater, "r2_plain", float(plain))
            if len(shared) < len(self.judged):
                self._found.notes.append(
                    f"The outside model {rater} predicts {len(shared)} of the {len(self.judged)} "
                    "games. Its figures are for those, and so are both sides of its paired "
                    "difference. The noise ceiling is for all games."
                )

    def _enter(self, name: str, entrant: Entrant) -> None:
        self._entrants[name] = entrant
        first_name, first = next(iter(self._entrants.items()))
        if name == first_name or _extends(entrant, first):
            return
        first = first.loc[entrant.index]
        if isinstance(first, pd.DataFrame) and not can_regress(first):
            return
        judged = self.judged.only(list(entrant.index))
        difference = _score(judged, first).less(_score(judged, entrant))
        self._found.add_estimate(f"{first_name} - {name}", "r2_difference", difference)

    def finish(self) -> None:
        """Add the ceilings and the tables."""
        found = self._found
        found.notes += self.judged.notes()
        found.add_estimate(PEOPLE, "noise_ceiling", self._reliability.ceiling())
        found.add(PEOPLE, "noise_ceiling_resampled", self._reliability.ceiling_resampled())
        if any(row[1] == "r2_over_games" for row in found.rows):
            found.tabulate("fits", "r2_over_games", "r", "r2_difference", "noise_ceiling")
        predictions = pd.DataFrame(self._shown, self.judged.games).reset_index(drop=True)
        found.tables["by_game"] = pd.concat([self.by_game, predictions], axis=1)
        panels = [
            self.by_game.assign(agent=name, model=self.by_game.game.map(predicted))
            for name, predicted in self._shown.items()
        ]
        if panels:
            columns = ["game", "agent", "model", PEOPLE, "low", "high", "n"]
            found.tables["games"] = pd.concat(panels).dropna(subset=["model"])[columns]


def _extends(entrant: Entrant, first: Entrant) -> bool:
    """A regression with the first one's features and more cannot be worse. That takes an F test."""
    if isinstance(entrant, pd.Series) or isinstance(first, pd.Series):
        return False
    has_more = len(entrant.columns) > len(first.columns)
    return has_more and entrant.filter(first.columns).equals(first)


def _score(judged: GameMeans, entrant: Entrant) -> Score:
    values: np.ndarray = entrant.to_numpy()
    if isinstance(entrant, pd.DataFrame):
        return GameRegression(judged, values).score()
    return agreement.score(judged, values)
