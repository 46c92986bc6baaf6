"""The agents that a report or a plan names."""

from modeling import Agent, parse_agent
from modeling.agents.fitted import HELD_OUT

MAX_RIVALS = 10


def parse_rival(spec: str) -> Agent:
    """`fitted` or `flexible` alone is fitted afresh, so that it is scored on held-out games."""
    return HELD_OUT.get(spec.strip().lower()) or parse_agent(spec)
