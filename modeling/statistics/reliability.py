"""How much of the differences between games' mean judgements is noise."""

import math

import numpy as np
import pandas as pd
from scipy import special

from modeling.statistics.clustered import UNKNOWN, Estimate
from modeling.statistics.game_means import GameMeans
from modeling.statistics.jackknife import Jackknife
from modeling.statistics.trimming import groups_of


class Reliability:
    def __init__(self, judgements: pd.DataFrame, column: str, seed: int) -> None:
        rng = np.random.default_rng([seed, 2])
        groups = groups_of(judgements, column).values()
        self._noise = np.array([group.noise(rng) for group in groups])
        as_kept = GameMeans.of(judgements, column)
        apparent = np.sum(as_kept.errors**2)
        inflation = np.nansum(self._noise) / apparent if apparent > 1e-18 else 1
        self.judged = GameMeans(as_kept.values, as_kept.games, inflation)
        self._noise *= _effect_of_partners(judgements.dropna(subset=[column]), column)

    def by_game(self) -> pd.DataFrame:
        """Each game's mean, with a 95% interval over people."""
        means = self.judged.means
        margins = special.stdtrit(self.judged.counts - 1, 0.975) * np.sqrt(self._noise)
        columns = {"people": means, "low": means - margins, "high": means + margins}
        return pd.DataFrame({"game": self.judged.games, **columns, "n": self.judged.counts})

    def ceiling(self) -> Estimate:
        """The R² with these means of a model that knew each game's true mean."""
        noise = self._scatter()
        if not noise.sum() > 0:
            return UNKNOWN
        jackknife = Jackknife.of(self.judged, _log_noise_share, noise)
        # For normal data the share is a multiple of an F ratio, whose tails are unequal.
        degrees = (len(self.judged) - 1, np.sum(self.judged.counts - 1))
        least, most = np.log(special.fdtri(*degrees, [0.025, 0.975]))
        shares = jackknife.value + np.array([0, jackknife.margin(most), -jackknife.margin(-least)])
        return Estimate(*(1 - np.exp(shares)).tolist()).within(0, 1)

    def ceiling_resampled(self) -> float:
        """The same for the paper's R², whose resampling adds noise a second time."""
        spread = self.judged.means.var(ddof=1)
        added = np.mean(np.nanvar(self.judged.values, axis=0) / self.judged.counts)
        return float(self.ceiling().value * spread / (spread + added))

    def _scatter(self) -> np.ndarray:
        """The noise, less what shifts all games alike, as a generous rater of them all does."""
        known = np.isfinite(self._noise)
        total = np.sum(self.judged.errors**2)
        if total < 1e-18:
            return np.full(len(self.judged), math.nan)
        of_one_judgement = np.mean((self._noise * self.judged.counts)[known])
        noise = np.where(known, self._noise, of_one_judgement)
        return np.asarray(noise * self.judged.scatter.sum() / total)


def _effect_of_partners(judgements: pd.DataFrame, column: str) -> float:
    """How many times noisier means are, in variance, since two people judged after one match."""
    if "match" not in judgements or judgements.match.isna().any():
        return 1
    residuals = judgements[column] - judgements.groupby("game")[column].transform("mean")
    matches = judgements.filter(["game", "study", "match"])
    by_match = residuals.groupby([matches[key] for key in matches]).sum()
    # Each is the variance of a game's sum, as its matches or its single judgements show it.
    clustered = by_match.groupby("game").var() * by_match.groupby("game").size()
    plain = residuals.groupby(judgements.game).var() * judgements.groupby("game").size()
    plain = plain[clustered.notna()]
    return float(max(1, clustered.sum() / plain.sum())) if plain.sum() > 0 else 1


def _log_noise_share(means: np.ndarray, noise: np.ndarray) -> np.ndarray:
    return np.asarray(np.log(noise.mean(-1) / means.var(-1, ddof=1)))
