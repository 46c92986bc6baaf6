"""Player models, and the specifications that name them: `intuitive:temperature=2,w_block=0`."""

from dataclasses import fields

from games.errors import quoted
from modeling.agents.base import Agent, BadAgent, Evaluation
from modeling.agents.intuitive import IntuitiveGamer
from modeling.agents.random import RandomGamer

__all__ = [
    "MAX_SPEC_LENGTH",
    "Agent",
    "BadAgent",
    "Evaluation",
    "IntuitiveGamer",
    "RandomGamer",
    "parse_agent",
]

MAX_SPEC_LENGTH = 200
_KINDS: dict[str, type[Agent]] = {"intuitive": IntuitiveGamer, "random": RandomGamer}


def parse_agent(spec: str) -> Agent:
    try:
        return _parse(spec)
    except BadAgent as error:
        raise BadAgent(f"Bad agent {quoted(spec)}: {error}") from None


def _parse(spec: str) -> Agent:
    if len(spec) > MAX_SPEC_LENGTH:
        raise BadAgent(f"A specification has at most {MAX_SPEC_LENGTH} characters.")
    name, _, settings = (part.strip() for part in spec.lower().partition(":"))
    if name not in _KINDS:
        raise BadAgent(f"The agents are {', '.join(_KINDS)}.")
    known = [field.name for field in fields(_KINDS[name])]
    parameters: dict[str, float] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, _, value = (part.strip() for part in setting.partition("="))
        key = key.replace("center", "centre")
        if key not in known:
            takes = ", ".join(known) or "none"
            raise BadAgent(f"Unknown parameter {quoted(key)}; {name} takes {takes}.")
        if key in parameters:
            raise BadAgent(f"{key} is given twice.")
        try:
            parameters[key] = float(value)
        except ValueError:
            raise BadAgent(f"{key} needs a number, as in {key}=2, not {quoted(value)}.") from None
    return _KINDS[name](**parameters)
