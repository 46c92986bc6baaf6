"""What one simulated game costs each agent."""

from collections.abc import Sequence

import numpy as np

from modeling import Agent
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.predictions import Predictions, self_play


def cost_of_thinking(
    games: Sequence[str], agents: Sequence[Agent], predictions: Predictions
) -> Findings:
    """Per simulated game, for both players together."""
    if not games:
        raise CannotEstimate("Nobody has judged, played or watched a game yet.")
    found = Findings()
    for agent in agents:
        pools = [predictions.pool(self_play(game, agent)) for game in games]
        positions = [pool.positions / len(pool) for pool in pools]
        seconds = [pool.seconds / len(pool) for pool in pools]
        found.add(agent, "positions", float(np.mean(positions)))
        found.add(agent, "seconds", float(np.mean(seconds)))
    found.add(ALL, "games", len(games))
    found.tabulate("agents", "positions", "seconds")
    return found
