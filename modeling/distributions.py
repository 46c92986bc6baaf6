"""Stored move predictions: computed once for a position and an agent."""

import hashlib

from games import Position, format_code
from modeling.agents import Agent
from modeling.models import Distribution


def find_distribution(position: Position, agent: Agent) -> Distribution:
    """Compute it if it is new. An agent may think for long, so call this outside transactions."""
    identity = {
        "game": format_code(position.rules),
        "moves": ",".join(map(str, position.moves)),
        "agent": str(agent),
        "agent_version": agent.version,
    }
    key = hashlib.sha256("|".join(map(str, identity.values())).encode()).hexdigest()
    if stored := Distribution.objects.filter(key=key).first():
        return stored
    view = agent.evaluate(position)
    computed = {"values": view.values, "probabilities": view.probabilities}
    return Distribution.objects.get_or_create(key=key, defaults=identity | computed)[0]
