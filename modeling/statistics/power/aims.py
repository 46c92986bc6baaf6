"""What a study is to find out, each estimated from simulated trials as a report would."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling import Agent, IntuitiveGamer, RandomGamer
from modeling.funness import FEWEST_GAMES as FEWEST_FOR_FUN
from modeling.statistics import compared
from modeling.statistics.agreement import r2_difference, r2_over_games
from modeling.statistics.clustered import UNKNOWN, Estimate, mean_over_games
from modeling.statistics.comparisons import PLACE, Design, Question
from modeling.statistics.contest import can_regress
from modeling.statistics.exclusions import farthest, point_of
from modeling.statistics.funness import finite, predictors_of
from modeling.statistics.game_means import GameMeans
from modeling.statistics.groups import compare_one, with_places
from modeling.statistics.plan import Plan
from modeling.statistics.power.answers import Answers
from modeling.statistics.power.model import payoffs_of
from modeling.statistics.predictions import Predictions
from modeling.statistics.regression import GameRegression
from modeling.statistics.resampling import FEWEST_GAMES
from modeling.statistics.statements import LEVEL
from modeling.statistics.trimming import values_of

_OF_OUTCOMES = (compared.PAYOFF, compared.DRAW, compared.DISTANCE, compared.CORRELATION)
_OF_PLAY = (compared.MOVE_FIT, compared.MOVE_TIME, compared.WINS)
_OF_ANY_JUDGEMENT = (compared.THINK_TIME, compared.SLIDER_TIME)
MEASURES = (*_OF_OUTCOMES, compared.FUN, *_OF_ANY_JUDGEMENT, *_OF_PLAY, compared.CLICK_FIT)


class Result(NamedTuple):
    """Of one simulated study."""

    estimate: Estimate
    tested: float = math.nan  # the difference between the two agents, or the contrast
    is_clear: bool = False  # whether the report would say that this is not 0


Run = Callable[[np.random.Generator], Result]


@dataclass(frozen=True)
class Aim(ABC):
    answers: Answers

    @property
    def share_excluded(self) -> float:
        return self.answers.share_excluded(from_judgements=True)

    @abstractmethod
    def trials_among(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Those that bear on it."""

    @abstractmethod
    def prepare(self, trials: pd.DataFrame) -> Run:
        """Do once what all studies with these trials share."""


@dataclass(frozen=True)
class JudgementFit(Aim):
    """Of the payoffs or the fun that people judge in a rating block."""

    block: str
    ask: str
    rival: Agent
    predictions: Predictions
    design: Design
    plan: Plan

    def trials_among(self, trials: pd.DataFrame) -> pd.DataFrame:
        trials = trials[(trials.block == self.block) & (trials.ask == self.ask)]
        return finite(trials) if self.ask == "fun" else trials

    def prepare(self, trials: pd.DataFrame) -> Run:
        sliders = self.answers.sliders(trials)
        people = pd.factorize(trials.participant)[0]
        games, names = pd.factorize(trials.game)
        codes = trials.drop_duplicates("game").code
        estimate = self._of_fun(codes) if self.ask == "fun" else self._of_payoffs(codes)
        peers = self._peers(trials)

        def run(rng: np.random.Generator) -> Result:
            given = sliders(rng)
            values = values_of(given).copy()
            coordinates = point_of(list(given.T), self.plan.outliers)
            points = np.column_stack(np.broadcast_arrays(*coordinates))
            for rows in peers:
                values[rows[farthest(points[rows])]] = np.nan
            table = np.full((people.max() + 1, len(names)), np.nan)
            table[people, games] = values
            return estimate(GameMeans(table))

        return run

    def _of_payoffs(self, codes: pd.Series) -> Callable[[GameMeans], Result]:
        if len(codes) < FEWEST_GAMES:
            return lambda _: Result(UNKNOWN)
        predicted = payoffs_of(IntuitiveGamer(), codes, self.predictions)
        rivals = payoffs_of(self.rival, codes, self.predictions)
        return lambda judged: _fit(
            r2_over_games(judged, predicted), r2_difference(judged, predicted, rivals)
        )

    def _of_fun(self, codes: pd.Series) -> Callable[[GameMeans], Result]:
        agents = (IntuitiveGamer(), self.rival)
        designs = [predictors_of(list(codes), agent, self.predictions) for agent in agents]
        if len(codes) < FEWEST_FOR_FUN or not all(map(can_regress, designs)):
            return lambda _: Result(UNKNOWN)

        def estimate(judged: GameMeans) -> Result:
            main, rival = (GameRegression(judged, design.to_numpy()).score() for design in designs)
            return _fit(main.estimate, main.less(rival))

        return estimate

    def _peers(self, trials: pd.DataFrame) -> list[np.ndarray]:
        """The groups of rows from which outliers are dropped."""
        if "outlier" not in self.plan.exclude:
            return []
        shuffle = self.design.blocks[self.block].get("shuffle")
        columns = ["game", *self.design.acting_on(self.block)]
        if shuffle:
            orders = trials[f"order_{shuffle}"]
            trials = trials.assign(before=[_before(self.block, order) for order in orders])
            columns.append("before")
        return list(trials.groupby(columns).indices.values())


def _before(key: str, order: str) -> str:
    keys = order.split()
    return " ".join(keys[: keys.index(key)])


@dataclass(frozen=True)
class ChoiceFit(Aim):
    """Of moves, or of watchers' clicks."""

    task: str
    rival: Agent
    against_model: bool = False

    @property
    def share_excluded(self) -> float:
        return self.answers.share_excluded(from_judgements=False)

    def trials_among(self, trials: pd.DataFrame) -> pd.DataFrame:
        meets_model = trials.opponents.astype(bool)
        return trials[(trials.task == self.task) & (meets_model == self.against_model)]

    def prepare(self, trials: pd.DataFrame) -> Run:
        choices = self.answers.choices(trials)
        has_partners = self.task == "play" and not self.against_model
        clusters = trials.cluster if has_partners else trials.participant
        table = pd.DataFrame({"cluster": clusters, "item": pd.factorize(trials.game)[0]})

        def run(rng: np.random.Generator) -> Result:
            chosen = choices(rng)
            rows = table.assign(gain=chosen.gain, lead=chosen.lead, count=chosen.counts).dropna()
            gain = mean_over_games(rows.assign(value=rows.gain))
            if isinstance(self.rival, RandomGamer):  # the lead over chance is the gain itself
                return _fit(gain, gain)
            return _fit(gain, mean_over_games(rows.assign(value=rows.lead)))

        return run


def _fit(fit: Estimate, lead: Estimate) -> Result:
    return Result(fit, lead.value, lead.low > 0 or lead.high < 0)


@dataclass(frozen=True)
class Contrast(Aim):
    question: Question
    size: float  # for a time, the logarithm of a ratio
    family: int  # the contrasts that are tested with it, itself included
    design: Design

    @property
    def share_excluded(self) -> float:
        is_judged = self.question.measure not in (*_OF_PLAY, compared.CLICK_FIT)
        return self.answers.share_excluded(from_judgements=is_judged)

    def trials_among(self, trials: pd.DataFrame) -> pd.DataFrame:
        trials = trials[trials.block.isin(self.question.blocks)]
        measure = self.question.measure
        if measure in _OF_OUTCOMES:
            return trials[trials.ask == "outcome"]
        if measure == compared.FUN:
            return trials[trials.ask == "fun"]
        if measure in _OF_ANY_JUDGEMENT:
            return trials[trials.ask != ""]
        return trials[trials.opponents.astype(bool)] if measure == compared.WINS else trials

    def prepare(self, trials: pd.DataFrame) -> Run:
        values = self.answers.values(self.question.measure, trials)
        cells = trials.groupby(["block", "participant", "game"], sort=False).ngroup().to_numpy()
        rows = trials.drop_duplicates(["block", "participant", "game"])
        shifts = self.size * self._is_shifted(rows)

        def run(rng: np.random.Generator) -> Result:
            means = pd.Series(values(rng)).groupby(cells).mean().to_numpy()
            observed = rows.assign(value=means + shifts)[np.isfinite(means)]
            comparison = compare_one(observed, self.design, self.question)
            if not comparison or not comparison.difference:
                return Result(UNKNOWN)
            estimate = Estimate(*comparison.difference[:4])
            # Holm's rule, where the family's other contrasts show nothing.
            return Result(estimate, estimate.value, estimate.p * self.family < LEVEL)

        return run

    def spread_in(self, trials: pd.DataFrame, rng: np.random.Generator) -> float:
        """The standard deviation of people's values for one game."""
        values = self.answers.values(self.question.measure, trials)
        rows = trials.assign(value=values(rng))
        means = rows.groupby(["block", "game", "participant"]).value.mean()
        return math.sqrt(means.groupby(["block", "game"]).var().mean())

    def _is_shifted(self, rows: pd.DataFrame) -> np.ndarray:
        """Only where every term has its second value, which serves an interaction too."""
        if self.question.terms[0].column == PLACE:
            rows = with_places(rows, self.design.blocks[self.question.blocks[0]]["shuffle"])
        sides = [rows[term.column] == term.other for term in self.question.terms]
        return np.asarray(np.all(sides, axis=0))
