"""How many games does a person imagine? The fewer, the more people's payoffs vary."""

import numpy as np
import pandas as pd

from modeling import IntuitiveGamer, Simulations
from modeling.reasoning import DEFAULT_K
from modeling.statistics.agreement import correlation
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.matched_k import KS, Spread
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.resampling import FEWEST_GAMES, MODEL_PEOPLE, REPLICATES, by_game

_AGENTS = (IntuitiveGamer(), IntuitiveGamer(partial=1))
_BINS = 10


def number_of_simulations(judgements: pd.DataFrame, predictions: Predictions) -> Findings:
    judged = by_game(judgements, "payoff")
    groups = {game: payoffs for game, payoffs in judged.items() if len(payoffs) > 1}
    human = np.array([payoffs.var() for payoffs in groups.values()])
    if len(groups) < FEWEST_GAMES or np.ptp(human) < 1e-12:
        raise CannotEstimate(
            f"It needs {FEWEST_GAMES} games whose judgements vary, and not all alike."
        )
    found = Findings()
    rng = np.random.default_rng(predictions.seed)
    _add_matches(found, judgements, predictions)
    curves = []
    for agent in _AGENTS:
        pools = (predictions.pool(self_play(game, agent)) for game in groups)
        model = np.stack([_variances(pool, rng) for pool in pools], axis=-1)  # k, replicate, game
        distances = {
            "rmse": np.sqrt(((model - human) ** 2).mean(-1)),
            "wasserstein": _binned_wasserstein(model, human),
            "wasserstein_unbinned": np.abs(np.sort(model) - np.sort(human)).mean(-1),
        }
        curve = pd.DataFrame({"agent": str(agent), "k": KS, "variance": model.mean((1, 2))})
        for name, by_k in distances.items():
            curve[name] = np.ma.masked_invalid(by_k).mean(1).filled(np.nan)
            found.add(agent, f"best_k_by_{name}", KS[curve[name].fillna(np.inf).argmin()])
            found.add_mean(agent, f"{name}_at_k{DEFAULT_K}", by_k[list(KS).index(DEFAULT_K)])
        curves.append(curve.assign(human_variance=human.mean()))
    found.tables["variance"] = pd.concat(curves)
    return found


def _add_matches(found: Findings, judgements: pd.DataFrame, predictions: Predictions) -> None:
    spread = Spread(judgements)
    ratios = []
    for agent in _AGENTS:
        pools = [predictions.pool(self_play(game, agent)) for game in spread.games]
        match = spread.match(pools, predictions.seed)
        found.add_estimate(agent, "best_k_matched", match.k)
        found.add_estimate(agent, "best_k_with_floor", match.k_with_floor)
        payoffs = np.array([pool.payoff for pool in pools])
        found.add_estimate(agent, "r_of_means", correlation(spread.judged, payoffs))
        if len(match.ratios):
            ratios.append(match.ratios.assign(agent=str(agent)))
    found.add(ALL, "games", len(spread.games))
    if ratios:
        found.tables["matched"] = pd.concat(ratios)[["agent", "k", "ratio", "low", "high"]]


def _variances(pool: Simulations, rng: np.random.Generator) -> np.ndarray:
    """By k and replicate. One long sample serves every k."""
    sums = np.empty((KS[-1], REPLICATES, MODEL_PEOPLE), np.int8)
    so_far = np.zeros_like(sums[0])
    for imagined in range(KS[-1]):  # one at a time, which stays in the processor's cache
        so_far += pool.outcomes.take(rng.integers(len(pool), size=so_far.shape))
        sums[imagined] = so_far
    return np.asarray((sums[KS - 1] / KS[:, None, None]).var(-1))


def _binned_wasserstein(model: np.ndarray, human: np.ndarray) -> np.ndarray:
    """As the authors take it: in bins that span people's variances, dropping what lies outside."""
    edges = np.linspace(human.min(), human.max(), _BINS + 1)

    def cumulative(values: np.ndarray) -> np.ndarray:
        inside = (values >= edges[0]) & (values <= edges[-1])
        below = np.stack([(inside & (values < edge)).sum(-1) for edge in edges[1:-1]], axis=-1)
        count = inside.sum(-1, keepdims=True)
        return np.where(count > 0, below / np.maximum(count, 1), np.nan)

    return np.asarray(np.abs(cumulative(model) - cumulative(human)).sum(-1) * (edges[1] - edges[0]))
