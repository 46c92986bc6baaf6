"""People and agents against what is true of a game: its proved value, and how real matches end."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from modeling import Agent
from modeling.statistics.findings import PEOPLE, CannotEstimate, Findings
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.resampling import FEWEST_GAMES, r_squared


def against_values(
    values: Mapping[str, int],
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Findings:
    """`judged` holds people's mean payoffs. A mean beyond ±0.5 predicts a win, any other a draw."""
    found = _compare(values, judged, agents, predictions, "proved values")
    for agent, own in found.tables["games"].groupby("agent", sort=False):
        called = np.where(own.predicted.abs() > 0.5, np.sign(own.predicted), 0)
        found.add(agent, "accuracy", (called == own.truth).mean())
    return found


def against_matches(
    matches: pd.DataFrame,
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Findings:
    finished = matches[~matches.excluded].dropna(subset=["payoff"])
    means = finished.groupby("game").payoff.mean().to_dict()
    return _compare(means, judged, agents, predictions, "finished matches")


def _compare(
    truth: Mapping[str, float],
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
    what: str,
) -> Findings:
    if len(truth) < FEWEST_GAMES:
        raise CannotEstimate(f"It needs {what} of {FEWEST_GAMES} games, and has {len(truth)}.")
    rows = [(game, PEOPLE, judged[game], truth[game]) for game in truth if game in judged]
    rows += [
        (game, str(agent), predictions.pool(self_play(game, agent)).payoff, truth[game])
        for agent in agents
        for game in truth
    ]
    found = Findings()
    table = found.tables["games"] = pd.DataFrame(
        rows, columns=["game", "agent", "predicted", "truth"]
    )
    for name, own in table.groupby("agent", sort=False):
        found.add(name, "r2", float(r_squared(own.predicted.to_numpy(), own.truth.to_numpy())))
        found.add(name, "mean_absolute_deviation", (own.predicted - own.truth).abs().mean())
        found.add(name, "games", len(own))
    return found
