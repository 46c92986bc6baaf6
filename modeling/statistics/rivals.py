"""The agents that a report or a plan names."""

from modeling import Agent, HeldOutGamer, parse_agent

MAX_RIVALS = 10


def parse_rival(spec: str) -> Agent:
    """`fitted` alone is fitted afresh, so that it is scored on held-out games."""
    if spec.strip().lower() == HeldOutGamer.kind:
        return HeldOutGamer()
    return parse_agent(spec)
