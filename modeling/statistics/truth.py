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
    for agent, games in found.tables["games"].groupby("agent", sort=False):
        called = np.where(games.predicted.abs() > 0.5, np.sign(games.predicted), 0)
        found.add(agent, "accuracy", (called == games.truth).mean())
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
    table = pd.DataFrame(rows, columns=["game", "agent", "predicted", "truth"])
    found.tables["games"] = table
    for name, games in table.groupby("agent", sort=False):
        r2 = r_squared(games.predicted.to_numpy(), games.truth.to_numpy())
        found.add(name, "r2", float(r2))
        found.add(name, "mean_absolute_deviation", (games.predicted - games.truth).abs().mean())
        found.add(name, "games", len(games))
    return found
