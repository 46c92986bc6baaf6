"""How many imagined games make simulated groups, sized and trimmed alike, vary as people do."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling import Simulations
from modeling.statistics.agreement import slope
from modeling.statistics.clustered import UNKNOWN, Estimate
from modeling.statistics.game_means import GameMeans
from modeling.statistics.jackknife import NORMAL_QUANTILE, Jackknife
from modeling.statistics.trimming import Group, groups_of, kept, values_of

KS = np.array([*range(1, 11), 20, 50])
_SIMULATED = 1000  # participants for each game, over all of its groups
_FEWEST_GROUPS = 5


class Match(NamedTuple):
    k: Estimate  # held within the range of KS
    ratios: pd.DataFrame  # by k, people's variance over the simulated, with its interval
    k_with_floor: Estimate = UNKNOWN  # if part of people's variance is the same in every game


class Spread:
    """How much people's payoffs vary within each game that has two or more."""

    def __init__(self, judgements: pd.DataFrame) -> None:
        groups = groups_of(judgements, "payoff")
        self.games = [game for game, group in groups.items() if len(group.points) > 1]
        self._groups = [groups[game] for game in self.games]
        self.judged = GameMeans.of(judgements, "payoff").only(self.games)
        self._variances = GameMeans((self.judged.values - self.judged.means) ** 2)

    def match(self, pools: Sequence[Simulations], seed: int) -> Match:
        """`pools` has the self-play of each of `games`."""
        rng = np.random.default_rng([seed, 3])
        pairs = zip(pools, self._groups, strict=True)
        variances = [_simulated_variances(pool, group, rng) for pool, group in pairs]
        expected = np.transpose([of_game.mean(1) for of_game in variances])
        # These weights give least squares, since a game's expected variance is about that over k.
        weights = np.array([pool.outcomes.var() for pool in pools])
        of_people = self._variances.means @ weights
        simulated = np.minimum.accumulate(expected @ weights)
        if of_people <= 0 or simulated[-1] <= 0:
            return Match(UNKNOWN, pd.DataFrame())
        log_ratios = np.log(of_people / simulated)
        nearest = np.abs(log_ratios).argmin()
        # People's variances are at least as uncertain as those of the simulated groups.
        uncertainties = np.array([of_game[nearest].var(ddof=1) for of_game in variances])
        least_error = math.sqrt(uncertainties @ weights**2) / simulated[nearest]
        jackknife = Jackknife.of(self._variances, _log_ratio, expected[nearest], weights)
        margin = jackknife.margin(NORMAL_QUANTILE * least_error)
        k = np.exp(np.interp([0, -margin, margin], log_ratios, np.log(KS)))
        ratios = np.exp(log_ratios[:, None] + [0, -margin, margin])
        table = pd.DataFrame(ratios, columns=["ratio", "low", "high"]).assign(k=KS)
        with_floor = self._with_floor(expected[nearest], simulated / simulated[nearest])
        return Match(Estimate(*k.round(12).tolist()), table, with_floor)

    def _with_floor(self, expected: np.ndarray, scales: np.ndarray) -> Estimate:
        """From the slope of people's variances on `expected`. Each k multiplies that by a scale."""
        rise = slope(self._variances, expected)
        slopes = np.clip([rise.value, rise.high, rise.low], scales[-1], scales[0])
        return Estimate(*np.exp(np.interp(-np.log(slopes), -np.log(scales), np.log(KS))).round(12))


def _simulated_variances(pool: Simulations, group: Group, rng: np.random.Generator) -> np.ndarray:
    """By k and group, each as large as this one and trimmed alike. One sample serves every k."""
    shape = (KS[-1], max(_SIMULATED // group.size, _FEWEST_GROUPS), group.size)
    outcomes = pool.outcomes.take(rng.integers(len(pool), size=shape))
    wins = (outcomes == 1).cumsum(0, dtype=np.int8)[KS - 1]
    decided = (outcomes != 0).cumsum(0, dtype=np.int8)[KS - 1]
    win = np.where(decided > 0, wins / np.maximum(decided, 1), 0.5)
    draw = 1 - decided / KS[:, None, None]
    points = np.rint(100 * np.stack([win, draw], axis=-1))
    if group.points.shape[1] == 1:
        points = values_of(points)[..., None]
    return np.asarray(values_of(kept(points, group.dropped)).var(-1))


def _log_ratio(variances: np.ndarray, expected: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.asarray(np.log((variances * weights).sum(-1) / (expected * weights).sum(-1)))
