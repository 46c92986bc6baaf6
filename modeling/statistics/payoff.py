"""How well self-play predicts the payoffs that people expect."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from modeling import Agent, IntuitiveGamer, Simulations
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.resampling import (
    by_game,
    means_of,
    r_squared,
    resample_alike,
    resample_means,
    split_half,
)

_WEIGHTS = ("w_centre", "w_connect", "w_block")
_SWEEP = (0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2)
_LESION_POOL = 50
_Pools = dict[Agent, list[Simulations]]  # a pool for each game


def payoff_fit(
    judgements: pd.DataFrame, agents: Sequence[Agent], predictions: Predictions
) -> Findings:
    found = Findings()
    groups = by_game(judgements, "payoff")
    means = means_of(groups.values())
    rng = np.random.default_rng(predictions.seed)
    resampled = resample_means(groups.values(), rng)
    pools = {
        agent: [predictions.pool(self_play(game, agent)) for game in groups] for agent in agents
    }
    drawn = _resample(pools, [predictions.seed, 1])
    panels = []
    for agent in agents:
        model = np.array([pool.payoff for pool in pools[agent]])
        found.add_mean(agent, "r2", r_squared(resampled, drawn[agent]))
        found.add(agent, "r2_plain", float(r_squared(means, model)))
        columns = {"game": list(groups), "agent": str(agent), "model": model, PEOPLE: means}
        panels.append(pd.DataFrame(columns))
    found.add_mean(PEOPLE, "split_half_r2", split_half(groups.values(), rng))
    found.add(ALL, "games", len(groups))
    found.add(ALL, "judgements", sum(map(len, groups.values())))
    found.tables["games"] = pd.concat(panels)
    found.tabulate("r2", "r2", "split_half_r2")
    return found


def lesions(judgements: pd.DataFrame, predictions: Predictions) -> Findings:
    """Each weight of the Intuitive Gamer from 0 to 2, with people's means held fixed."""
    found = Findings()
    sweep = Findings()
    groups = by_game(judgements, "payoff")
    means = means_of(groups.values())
    agents = {
        (name, weight): replace(IntuitiveGamer(), **{name: weight})  # type: ignore[arg-type]
        for name in _WEIGHTS
        for weight in _SWEEP
    }
    pools: _Pools = {agent: [] for agent in agents.values()}
    for game in groups:
        for agent, of_agent in pools.items():
            of_agent.append(predictions.pool(self_play(game, agent, _LESION_POOL)))
    drawn = _resample(pools, predictions.seed)
    for (name, weight), agent in agents.items():
        fits = r_squared(means, drawn[agent])
        sweep.add_mean(name, str(weight), fits)
        # Each sweep passes through the intact agent, which is reported only once.
        is_intact = weight == 1 and name == _WEIGHTS[0]
        if weight == 0 or is_intact:
            found.add_mean(agent, "r2", fits)
    if sweep.rows:
        table = sweep.results.rename(columns={"agent": "parameter", "measure": "weight"})
        found.tables["sweep"] = table.astype({"weight": float})
    return found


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
