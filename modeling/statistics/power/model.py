"""People who are the model, as simulated participants are."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pandas as pd

from games import parse_code
from modeling import Agent, IntuitiveGamer, Simulations, simulate
from modeling.reasoning import DEFAULT_K, estimate
from modeling.statistics import compared
from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.power.answers import Choices, Draw
from modeling.statistics.power.blueprint import Blueprint
from modeling.statistics.power.scores import COUNT, MEANS, VARIANCES, Scorer
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.trimming import values_of

MEASURES = (
    *(compared.PAYOFF, compared.DRAW, compared.DISTANCE),
    *(compared.MOVE_FIT, compared.CLICK_FIT),
)
MATCHES = 400  # that are played in all, for the trials to draw from
_FEWEST_MATCHES = 10  # of a game


def true_pool_size(agent: Agent) -> int:
    """Far larger than a report's pool, whose own error is part of what a study finds."""
    return 200 if agent.stochastic else 4000


class ModelAnswers:
    name = ""

    def __init__(
        self,
        blueprint: Blueprint,
        truth: Agent,
        rival: Agent,
        predictions: Predictions,
        pulse: Callable[[], object],
    ) -> None:
        self.blueprint = blueprint
        self.truth = truth
        self.predictions = predictions
        self.pulse = pulse
        self.scorer = Scorer(truth, rival, predictions.seed)
        self._chances = cache(self._true_chances)
        self._tallies = cache(self._work_out_tallies)

    def share_excluded(self, *, from_judgements: bool) -> float:
        return 0

    def sliders(self, trials: pd.DataFrame) -> Draw:
        if trials.ask.iloc[0] == "fun":
            raise CannotEstimate(
                "the model gives no ratings of fun. Take the noise from a study that has them"
            )
        numbers, games = pd.factorize(trials.code)
        chances = np.array([self._chances(game) for game in games])[numbers]

        def draw(rng: np.random.Generator) -> np.ndarray:
            wins, draws, _ = rng.multinomial(DEFAULT_K, chances).T
            return np.asarray(_sliders_by_outcomes()[wins, draws])

        return draw

    def choices(self, trials: pd.DataFrame) -> Callable[[np.random.Generator], Choices]:
        kinds = trials.groupby(["block", "code", "opponents"], sort=False)
        banks = [self._tallies(*kind) for kind in kinds.indices]
        sizes = np.array([len(bank) for bank in banks])
        kind_of_row = np.empty(len(trials), int)
        for number, rows in enumerate(kinds.indices.values()):
            kind_of_row[rows] = number
        starts = (np.cumsum(sizes) - sizes)[kind_of_row]
        tallies = np.concatenate(banks)
        matches = pd.factorize(trials.match)[0]
        is_watched = (trials.task == "watch").to_numpy()
        stimuli = trials.stimulus.to_numpy()
        seats = trials.seat.to_numpy() - 1
        repeats = np.where(is_watched, trials.clicks, 1)

        def draw(rng: np.random.Generator) -> Choices:
            played = (rng.random(len(trials))[matches] * sizes[kind_of_row]).astype(int)
            drawn = tallies[starts + np.where(is_watched, stimuli, played), seats]
            totals = rng.normal(drawn[:, MEANS].T, np.sqrt(drawn[:, VARIANCES].T / repeats))
            counts = drawn[:, COUNT]
            gain, lead = totals / np.where(counts, counts, np.nan)
            return Choices(gain, lead, counts)

        return draw

    def values(self, measure: ComparedMeasure, trials: pd.DataFrame) -> Draw:
        if measure not in MEASURES:
            raise CannotEstimate(
                "the model gives no such answers. Take the noise from a study that has them"
            )
        if measure in (compared.MOVE_FIT, compared.CLICK_FIT):
            choices = self.choices(trials)
            return lambda rng: choices(rng).gain
        sliders = self.sliders(trials)
        if measure == compared.DRAW:
            return lambda rng: sliders(rng)[:, 1].astype(float)
        if measure == compared.PAYOFF:
            return lambda rng: values_of(sliders(rng))
        predicted = payoffs_of(IntuitiveGamer(), trials.code, self.predictions)
        return lambda rng: np.abs(values_of(sliders(rng)) - predicted)

    def _true_chances(self, game: str) -> np.ndarray:
        """Of a win, a draw and a loss."""
        self.pulse()
        size = true_pool_size(self.truth)
        games = simulate(parse_code(game), self.truth, n=size, seed=self.predictions.seed + 1)
        return np.array([games.p1_wins, games.draws, games.p2_wins]) / size

    def _work_out_tallies(self, block: str, game: str, ladder: tuple[str, ...]) -> np.ndarray:
        """By match and seat."""
        self.pulse()
        if (block, game) in self.blueprint.stimuli:
            watched = map(self.scorer.tally_of_clicks, self.blueprint.stimuli[block, game])
            return np.array([[tally, tally] for tally in watched])
        rng = np.random.default_rng([self.predictions.seed, *game.encode()])
        count = self._matches_a_game
        return np.array([self.scorer.tallies_of_a_match(game, ladder, rng) for _ in range(count)])

    @cached_property
    def _matches_a_game(self) -> int:
        played = [part for part in self.blueprint.parts if part.task == "play"]
        return max(MATCHES // len(self.blueprint.games_in(played)), _FEWEST_MATCHES)


def payoffs_of(agent: Agent, games: pd.Series, predictions: Predictions) -> np.ndarray:
    """What a report predicts for each of these game codes."""
    payoffs = {game: predictions.pool(self_play(game, agent)).payoff for game in games.unique()}
    return np.asarray(games.map(payoffs), float)


@cache
def _sliders_by_outcomes() -> np.ndarray:
    """By the number of imagined matches that were won, and that were drawn."""
    sliders = np.zeros((DEFAULT_K + 1, DEFAULT_K + 1, 2), int)
    for wins in range(DEFAULT_K + 1):
        for draws in range(DEFAULT_K + 1 - wins):
            outcomes = np.repeat([1, 0, -1], [wins, draws, DEFAULT_K - wins - draws])
            judged = estimate(Simulations(outcomes, np.zeros(DEFAULT_K)))
            sliders[wins, draws] = round(100 * judged.win), round(100 * judged.draw)
    return sliders
