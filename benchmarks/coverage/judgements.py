"""How often the intervals for judgements hold the truth, in made-up studies.

Each study is written as an export, read back with its outliers left out, and analysed.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.coverage.judging_world import (
    AGENTS,
    JUDGES,
    Study,
    StudyPredictions,
    features,
    payoffs,
)
from modeling.statistics import funness, payoff
from modeling.statistics.findings import Findings
from modeling.statistics.matched_k import Spread
from modeling.statistics.predictions import self_play
from modeling.statistics.trimming import kept, values_of

_REPLICATIONS = 50  # with new people, for a game's true mean
_TERMS = ("intercept", "balance", "reward_for_thinking", "length", "length_squared")
Truths = dict[tuple[str, str], float]  # by agent and measure


@dataclass(frozen=True)
class Scenario:
    games: int
    each: int  # how many of them a person judges
    population: int = 40_000  # games, over all the studies that give the truth

    def draw(self, rng: np.random.Generator) -> Study:
        return Study.draw(self.games, self.each, rng)

    @cached_property
    def _population(self) -> dict[str, np.ndarray]:
        """Many studies, each judged by two groups of people. The first axis is the study."""
        rng = np.random.default_rng(0)
        studies = [self.draw(rng) for _ in range(self.population // self.games)]
        return {
            "models": np.array([study.models for study in studies]),
            "terms": np.array([_raw_terms(study) for study in studies]),
            "payoff": np.array([[_means(s.outcomes(rng)) for _ in range(2)] for s in studies]),
            "fun": np.array([[_means(s.ratings(rng)) for _ in range(2)] for s in studies]),
        }

    @cached_property
    def payoff_truths(self) -> Truths:
        means, again = self._population["payoff"].swapaxes(0, 1)
        intuitive, random = (payoffs(agent)[self._population["models"]] for agent in AGENTS)
        r2 = _correlation(means, intuitive) ** 2
        return {
            ("intuitive", "r2_over_games"): r2,
            ("random", "r2_over_games"): _correlation(means, random) ** 2,
            ("intuitive - random", "r2_difference"): r2 - _correlation(means, random) ** 2,
            ("intuitive", "slope"): _covariance(means, intuitive)
            / _covariance(intuitive, intuitive),
            ("intuitive", "rmse"): np.sqrt(np.mean((means - intuitive) ** 2)),
            ("people", "noise_ceiling"): _correlation(means, again),
        }

    @cached_property
    def _coefficients(self) -> np.ndarray:
        terms = self._population["terms"].reshape(-1, len(_TERMS))
        return np.asarray(np.linalg.lstsq(terms, self._population["fun"].mean(1).ravel())[0])

    @cached_property
    def _fun_fits(self) -> Truths:
        means, again = self._population["fun"].swapaxes(0, 1)
        r2 = _correlation(means, self._population["terms"] @ self._coefficients) ** 2
        return {
            ("intuitive", "r2_over_games"): r2,
            ("novelty", "r2_over_games"): 0,
            ("intuitive - novelty", "r2_difference"): r2,
            ("people", "noise_ceiling"): _correlation(means, again),
        }

    def fun_truths(self, study: Study) -> Truths:
        """The coefficients are in the standard deviations of this study's games."""
        terms = _raw_terms(study)
        centred = terms[:, 1:4] - terms[:, 1:4].mean(0)
        z = centred / np.maximum(centred.std(0), 1e-6)  # in a few studies a feature does not vary
        design = np.column_stack([terms[:, 0], z, z[:, 2] ** 2])
        coefficients = dict(
            zip(_TERMS, np.linalg.lstsq(design, terms @ self._coefficients)[0], strict=True)
        )
        coefficients["reward_for_thinking"] = 0
        named = {("intuitive", f"b_{term}_over_games"): b for term, b in coefficients.items()}
        return self._fun_fits | named


def _raw_terms(study: Study) -> np.ndarray:
    balance, length = features()[["balance", "length"]].to_numpy()[study.models].T
    noise = features().reward_for_thinking.to_numpy()[study.strangers]
    return np.column_stack([np.ones(len(noise)), balance, noise, length, length**2])


def _means(answers: np.ndarray) -> np.ndarray:
    return np.asarray(values_of(kept(answers, JUDGES // 10)).mean(-1))


def _covariance(x: np.ndarray, y: np.ndarray) -> float:
    """Within studies, pooled over them."""
    return float(np.mean((x - x.mean(1, keepdims=True)) * (y - y.mean(1, keepdims=True))))


def _correlation(x: np.ndarray, y: np.ndarray) -> float:
    return float(_covariance(x, y) / np.sqrt(_covariance(x, x) * _covariance(y, y)))


def _hits(analysis: str, found: Findings, truths: Truths) -> Iterator[tuple[str, float]]:
    for agent, measure, _, low, high in found.rows:
        if (agent, measure) in truths and low is not None and high is not None:
            yield f"{analysis} {agent} {measure}", low <= truths[agent, measure] <= high


def _of_one_study(scenario: Scenario, seed: int, folder: Path) -> Iterator[tuple[str, float]]:
    rng = np.random.default_rng([seed, 1])
    study = scenario.draw(rng)
    predictions = StudyPredictions(study, seed)
    of_payoff = payoff.fit_over_games(study.read(folder, study.outcomes(rng)), AGENTS, predictions)
    yield from _hits("payoff", of_payoff, scenario.payoff_truths)
    of_fun = funness.fit_over_games(study.read(folder, study.ratings(rng)), AGENTS[:1], predictions)
    yield from _hits("funness", of_fun, scenario.fun_truths(study))
    if seed % 5 == 0:  # a study has many of these, and their truth is slow to get
        for name, found, ask in (
            ("payoff", of_payoff, study.outcomes),
            ("funness", of_fun, study.ratings),
        ):
            true_means = np.mean([_means(ask(rng)) for _ in range(_REPLICATIONS)], axis=0)
            games = found.tables["by_game"]
            yield (
                f"{name} a game's mean",
                np.mean((games.low <= true_means) & (true_means <= games.high)),
            )


def coverage(scenario: Scenario, runs: int) -> pd.Series:
    """By analysis, agent and measure, the share of the intervals that hold the truth."""
    with TemporaryDirectory() as folder:
        hits = [dict(_of_one_study(scenario, seed, Path(folder))) for seed in range(runs)]
    return pd.DataFrame(hits, dtype=float).mean()


def recovered_k(scenario: Scenario, k: int, runs: int) -> pd.DataFrame:
    """`best_k_matched` and its interval, and the interval with a floor. A row is a study."""
    estimates = []
    with TemporaryDirectory() as folder:
        for seed in range(runs):
            rng = np.random.default_rng([seed, 2, k])
            study = scenario.draw(rng)
            predictions = StudyPredictions(study, seed)
            spread = Spread(study.read(Path(folder), study.reasoned(k, rng)))
            pools = [predictions.pool(self_play(game, AGENTS[0])) for game in spread.games]
            match = spread.match(pools, seed)
            estimates.append([*match.k[:3], *match.k_with_floor[1:3]])
    return pd.DataFrame(estimates, columns=["value", "low", "high", "floor_low", "floor_high"])


# Each with its number of runs for the fits, and for each k.
SCENARIOS = {
    "10 games, 20 people": (Scenario(10, each=10), 400, 150),
    "30 games, 20 people": (Scenario(30, each=30), 200, 60),
    "121 games, 220 people": (Scenario(121, each=11), 200, 40),
}


def main() -> None:
    scale = float(sys.argv[1]) if len(sys.argv) > 1 else 1
    columns = {}
    for name, (scenario, runs, runs_for_k) in SCENARIOS.items():
        column = coverage(scenario, round(scale * runs)).map("{:.1%}".format)
        for k in (2, 4, 6):
            found = recovered_k(scenario, k, round(scale * runs_for_k))
            covered = np.mean((found.low <= k) & (k <= found.high))
            column[f"k = {k}: median, covered"] = f"{found.value.median():.2f}, {covered:.0%}"
            covered = np.mean((found.floor_low <= k) & (k <= found.floor_high))
            column[f"k = {k}: covered with a floor"] = f"{covered:.0%}"
        columns[name] = column
    print(pd.DataFrame(columns).to_string())


if __name__ == "__main__":
    main()
