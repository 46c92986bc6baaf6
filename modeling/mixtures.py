"""Several agents with weights, as in `0.7*intuitive + 0.3*random`. Each decision draws one."""

import re
from dataclasses import dataclass
from random import Random

from groundwork.errors import quoted
from modeling.agents import Agent, BadAgent, parse_agent
from modeling.agents.specs import MAX_SPEC_LENGTH

_BEFORE_A_WEIGHT = re.compile(r"\+(?=[^+*=]*\*)")  # a parameter, too, may hold a plus


@dataclass(frozen=True)
class Mixture:
    weights: dict[Agent, float]  # they count relative to their sum

    def __str__(self) -> str:
        if len(self.weights) == 1:
            return str(*self.weights)
        return " + ".join(f"{weight:g}*{agent}" for agent, weight in self.weights.items())

    def draw(self, rng: Random) -> Agent:
        return rng.choices(list(self.weights), list(self.weights.values()))[0]


def parse_mixture(spec: str) -> Mixture:
    """A plain agent is a mixture of one."""
    if "*" not in spec:
        return Mixture({parse_agent(spec): 1})
    _require_short(spec)
    weights: dict[Agent, float] = {}
    for part in _BEFORE_A_WEIGHT.split(spec):
        found = re.fullmatch(r"\s*([0-9]{1,5}|[0-9]{0,5}\.[0-9]+)\s*\*(.*)", part, re.S)
        if not found or not float(found[1]) >= 0.001:
            raise BadAgent(
                f"Bad mixture {quoted(spec)}: each agent needs a weight from 0.001, "
                "as in 0.7*intuitive + 0.3*random."
            )
        agent = parse_agent(found[2])
        weights[agent] = weights.get(agent, 0) + float(found[1])
    _require_short(str(Mixture(weights)))  # which is what is stored
    return Mixture(weights)


def _require_short(spec: str) -> None:
    if len(spec) > MAX_SPEC_LENGTH:
        raise BadAgent(f"A mixture has at most {MAX_SPEC_LENGTH} characters.")
