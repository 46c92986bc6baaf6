"""People who are like those of an earlier study, on games that are like its games."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from modeling import Agent, IntuitiveGamer
from modeling.statistics.clustered import FEWEST_ITEMS, mean_over_games
from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.data import Data
from modeling.statistics.exclusions import BEYOND_OVERRIDE, OF_ALL_DATA
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.funness import finite, predictors_of
from modeling.statistics.measures import clusters_of, observe
from modeling.statistics.moves import gains_in, log_likelihoods, score_moves
from modeling.statistics.power.answers import Choices, Draw
from modeling.statistics.power.blueprint import Blueprint
from modeling.statistics.power.model import payoffs_of
from modeling.statistics.power.noise import Noise
from modeling.statistics.predictions import Predictions
from modeling.statistics.watched import gather_boards

_SPARE_GAMES = 2  # beyond a line's parameters, to show how far games lie from it
_REPLACED = (*BEYOND_OVERRIDE, "incomplete")  # such people's places are given out again


class PilotAnswers:
    def __init__(
        self, blueprint: Blueprint, data: Data, rival: Agent, predictions: Predictions
    ) -> None:
        self.blueprint = blueprint
        [self.source] = data.sources
        self.name: str = self.source.settings["slug"]
        self.data = data
        self.agents = [IntuitiveGamer(), rival]
        self.predictions = predictions
        self._lines = cache(self._fit_line)
        self._noise_of_choices = cache(self._measure_choices)
        self._noise_of_values = cache(self._measure_values)

    def share_excluded(self, *, from_judgements: bool) -> float:
        flags = [flag for flag in self.source.flags if flag.applied and flag.game is None]
        replaced = {flag.participant for flag in flags if flag.reason in _REPLACED}
        excluded = {
            flag.participant for flag in flags if from_judgements or flag.reason in OF_ALL_DATA
        }
        return len(excluded - replaced) / max(self.source.participants - len(replaced), 1)

    def contradicts_the_model(self) -> bool:
        """Whether expected payoffs fall as the Intuitive Gamer's rise."""
        line, _ = self._lines("payoff")
        predicted = payoffs_of(self.agents[0], pd.Series(line.index), self.predictions)
        return bool(np.cov(line, predicted)[0, 1] < 0)

    def sliders(self, trials: pd.DataFrame) -> Draw:
        """A slider may pass its ends. A whole payoff goes on the one for a win."""
        column = "fun" if trials.ask.iloc[0] == "fun" else "payoff"
        means, noise = self._lines(column)
        expected = means[trials.code].to_numpy()
        deviations = noise.sampler(trials)
        if column == "fun":
            return lambda rng: (expected + deviations(rng))[:, None]
        no_draws = np.zeros(len(trials))
        return lambda rng: np.column_stack([50 * (1 + expected + deviations(rng)), no_draws])

    def choices(self, trials: pd.DataFrame) -> Callable[[np.random.Generator], Choices]:
        gain, lead = (
            noise.sampler(trials) for noise in self._noise_of_choices(trials.task.iloc[0])
        )
        return lambda rng: Choices(gain(rng), lead(rng), np.ones(len(trials)))

    def values(self, measure: ComparedMeasure, trials: pd.DataFrame) -> Draw:
        return self._noise_of_values(measure).sampler(trials)

    def _fit_line(self, column: str) -> tuple[pd.Series, Noise]:
        """What both agents' figures predict for each game, and the noise around that."""
        what = "ratings of fun" if column == "fun" else "outcome judgements"
        judged = self.data.all_judgements.reindex(columns=["block", "participant", "game", column])
        of_design = self.blueprint.games_in(self.blueprint.parts)
        if column == "fun":
            judged = finite(judged)
            of_design = list(finite(pd.DataFrame({"game": of_design})).game)
        rows = self._cells(judged.rename(columns={column: "value"}), what)
        means = rows.groupby("game").value.mean()
        predictors = self._predictors(sorted({*means.index, *of_design}), column)
        _require_games(rows, predictors.shape[1] + _SPARE_GAMES, what)
        slopes, _, rank, _ = np.linalg.lstsq(predictors.loc[means.index], means)
        line = predictors @ slopes
        return line, Noise.of(rows.assign(value=rows.value - rows.game.map(line)), fitted=int(rank))

    def _predictors(self, games: list[str], column: str) -> pd.DataFrame:
        if column == "fun":
            columns = [predictors_of(games, agent, self.predictions) for agent in self.agents]
        else:
            codes = pd.Series(games)
            columns = [payoffs_of(agent, codes, self.predictions) for agent in self.agents]
        return pd.DataFrame(np.column_stack([np.ones(len(games)), *columns]), games)

    def _measure_choices(self, task: str) -> list[Noise]:
        """Of the gain and of the lead."""
        what = "moves" if task == "play" else "clicks"
        scores = self._scored_moves() if task == "play" else self._scored_clicks()
        noises = []
        for column in ("gain", "lead"):
            rows = scores.assign(value=scores[column])
            _require_games(rows, FEWEST_ITEMS, what)
            noise = Noise.of(self._cells(rows, what))
            # A long match counts for more in the report's mean than in a mean of people's means.
            mean = mean_over_games(rows.assign(cluster=rows.participant, item=rows.game)).value
            noises.append(replace(noise, mean=mean))
        return noises

    def _scored_moves(self) -> pd.DataFrame:
        data = self.data
        moves = data.moves if len(data.moves) else data.model_moves
        if moves.empty:
            raise CannotEstimate("it has no moves")
        matches = data.matches if len(data.moves) else data.model_matches
        scored = score_moves(moves, matches, self.agents, self.predictions)
        gain, rivals_gain = (gains_in(scored[str(agent)]) for agent in self.agents)
        return moves[["block", "participant", "game"]].assign(gain=gain, lead=gain - rivals_gain)

    def _scored_clicks(self) -> pd.DataFrame:
        data = self.data
        if data.suggestions.empty:
            raise CannotEstimate("it has no clicks")
        rows = []
        for watched in gather_boards(data.stimuli, data.suggestions, self.agents, self.predictions):
            legal_moves = np.array(len(watched.cells))
            gains = [
                watched.shares @ log_likelihoods(chances, legal_moves).mean(0) + np.log(legal_moves)
                for chances in watched.chances.T
            ]
            for watcher, gain, rivals_gain in zip(watched.watchers, *gains, strict=True):
                board = watched.board
                rows.append((board.block, watcher, board.game, gain, gain - rivals_gain))
        return pd.DataFrame(rows, columns=["block", "participant", "game", "gain", "lead"])

    def _measure_values(self, measure: ComparedMeasure) -> Noise:
        observed = observe(self.data, self.agents[0], self.predictions)
        if measure not in observed:
            raise CannotEstimate("it has no such answers")
        return Noise.of(self._cells(observed[measure], "such answers"))

    def _cells(self, rows: pd.DataFrame, what: str) -> pd.DataFrame:
        """A row a person and game, from the first block, less the differences between arms."""
        rows = rows.dropna(subset=["value"])
        if rows.empty:
            raise CannotEstimate(f"it has no {what}")
        first_block = rows[rows.block == rows.block.iloc[0]]
        cells = first_block.groupby(["participant", "game"], as_index=False).value.mean()
        people = self.data.participants
        people = people[["participant", "arm"]].assign(
            cluster=clusters_of(people.participant, self.data.matches)
        )
        cells = cells.merge(people, on="participant")
        within_games = cells.value - cells.groupby("game").value.transform("mean")
        return cells.assign(value=cells.value - within_games.groupby(cells.arm).transform("mean"))


def _require_games(rows: pd.DataFrame, fewest: int, what: str) -> None:
    if rows.game.nunique() < fewest:
        raise CannotEstimate(f"it has {what} of fewer than {fewest} games")
