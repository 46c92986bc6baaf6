"""How well self-play predicts the payoffs that people expect."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from modeling import Agent, IntuitiveGamer, Simulations
from modeling.statistics.agreement import correlation, r2_difference, r2_over_games
from modeling.statistics.contest import Contest
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.raters import Rater
from modeling.statistics.reliability import Reliability
from modeling.statistics.resampling import (
    by_game,
    means_of,
    r_squared,
    resample_alike,
    resample_means,
    split_half,
)

_WEIGHTS = ("w_centre", "w_connect", "w_block")
_SWEEP = (0, 0.25, 0.5, 1, 1.5, 2)
_PAPERS_LESION_POOL = 50
_Pools = dict[Agent, list[Simulations]]  # a pool for each game


def payoff_fit(
    judgements: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
) -> Findings:
    """The first agent is compared with each other agent, and with each rater."""
    groups = by_game(judgements, "payoff")
    found = fit_over_games(judgements, agents, predictions, raters)
    means = means_of(groups.values())
    rng = np.random.default_rng(predictions.seed)
    resampled = resample_means(groups.values(), rng)
    pools = {agent: _pools(groups, agent, predictions) for agent in agents}
    drawn = _resample(pools, [predictions.seed, 1])
    for agent in agents:
        found.add_mean(agent, "r2", r_squared(resampled, drawn[agent]))
        found.add(agent, "r2_plain", float(r_squared(means, _payoffs(pools[agent]))))
    found.add_mean(PEOPLE, "split_half_r2", split_half(groups.values(), rng))
    found.add(ALL, "games", len(groups))
    found.add(ALL, "judgements", sum(map(len, groups.values())))
    found.tabulate("r2", "r2", "split_half_r2")
    return found


def fit_over_games(
    judgements: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
) -> Findings:
    """The part of `payoff_fit` that is not the paper's."""
    found = Findings()
    contest = Contest(found, judgements, "payoff", predictions.seed)
    games = contest.judged.games
    for agent in agents:
        predicted = _payoffs(_pools(games, agent, predictions))
        contest.add_prediction(str(agent), pd.Series(predicted, games))
    contest.add_raters(raters, pd.Series(contest.judged.means, games))
    contest.finish()
    return found


def lesions(judgements: pd.DataFrame, predictions: Predictions) -> Findings:
    """Each weight of the Intuitive Gamer from 0 to 2, scored as `payoff_fit` scores an agent."""
    groups = by_game(judgements, "payoff")
    found = Findings()
    judged = Reliability(judgements, "payoff", predictions.seed).judged
    found.notes += judged.notes()
    intact = IntuitiveGamer()
    of_intact = _payoffs(_pools(groups, intact, predictions))
    found.add_estimate(intact, "r2_over_games", r2_over_games(judged, of_intact))
    found.add_estimate(intact, "r", correlation(judged, of_intact))
    sweep = []
    for name, weight in product(_WEIGHTS, _SWEEP):
        agent = _with_weight(name, weight)
        predicted = _payoffs(_pools(groups, agent, predictions))
        fit = r2_over_games(judged, predicted)[:3]
        loss = r2_difference(judged, of_intact, predicted)[:3]
        sweep.append((name, float(weight), *fit, *loss))
        if weight == 0:
            found.add_interval(agent, "r2_over_games", *fit)
            found.add_estimate(agent, "r", correlation(judged, predicted))
            found.add_interval(f"{intact} - {agent}", "r2_difference", *loss)
    columns = ["parameter", "weight", "value", "low", "high", "loss", "loss_low", "loss_high"]
    table = pd.DataFrame(sweep, columns=columns).dropna(subset=["value"])
    if len(table):
        found.tables["sweep"] = table
    _add_papers_lesions(found, groups, predictions)
    return found


def _add_papers_lesions(
    found: Findings, groups: dict[str, np.ndarray], predictions: Predictions
) -> None:
    """From small pools, with people's means held fixed."""
    agents = [IntuitiveGamer(), *(_with_weight(name, 0) for name in _WEIGHTS)]
    pools = {agent: _pools(groups, agent, predictions, _PAPERS_LESION_POOL) for agent in agents}
    for agent, drawn in _resample(pools, predictions.seed).items():
        found.add_mean(agent, "r2", r_squared(means_of(groups.values()), drawn))


def _with_weight(name: str, weight: float) -> Agent:
    return replace(IntuitiveGamer(), **{name: weight})  # type: ignore[arg-type]


def _pools(
    games: Iterable[str], agent: Agent, predictions: Predictions, size: int | None = None
) -> list[Simulations]:
    return [predictions.pool(self_play(game, agent, size)) for game in games]


def _payoffs(pools: list[Simulations]) -> np.ndarray:
    return np.array([pool.payoff for pool in pools])


def _resample(pools: _Pools, seed: int | list[int]) -> dict[Agent, np.ndarray]:
    """Every agent starts from the same seed, so those with pools of one size share their draws."""
    by_size: dict[int, _Pools] = defaultdict(dict)
    for agent, of_agent in pools.items():
        by_size[len(of_agent[0])][agent] = of_agent
    drawn: dict[Agent, np.ndarray] = {}
    for alike in by_size.values():
        means = resample_alike(list(alike.values()), np.random.default_rng(seed))
        drawn.update(zip(alike, means, strict=True))
    return drawn
