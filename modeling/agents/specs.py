"""The specifications that name agents, such as `intuitive:temperature=2,w_block=0`."""

from dataclasses import fields
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from inspect import isabstract
from typing import Any

from groundwork.errors import quoted
from modeling.agents.base import Agent, BadAgent
from modeling.agents.expert import ExpertGamer
from modeling.agents.fitted import FittedGamer, FlexibleGamer, find_weights
from modeling.agents.intuitive import Depth3Gamer, IntuitiveGamer
from modeling.agents.mcts import MonteCarloGamer
from modeling.agents.random import RandomGamer

MAX_SPEC_LENGTH = 200
_KINDS: dict[str, type[Agent]] = {
    agent.kind: agent
    for agent in (
        IntuitiveGamer,
        RandomGamer,
        Depth3Gamer,
        ExpertGamer,
        MonteCarloGamer,
        FittedGamer,
        FlexibleGamer,
    )
}
_ALIASES = {
    "no-centre": "intuitive:w_centre=0",
    "no-connect": "intuitive:w_connect=0",
    "no-block": "intuitive:w_block=0",
    "deterministic": "intuitive:temperature=0",
    "partial": "intuitive:partial=1",
}


def agent_names() -> list[str]:
    return list(dict.fromkeys([*_KINDS, *_ALIASES, *_added()]))


def parse_agent(spec: str) -> Agent:
    try:
        return _parse(spec)
    except BadAgent as error:
        raise BadAgent(f"Bad agent {quoted(spec)}: {error}") from None


def _parse(spec: str) -> Agent:
    if len(spec) > MAX_SPEC_LENGTH:
        raise BadAgent(f"A specification has at most {MAX_SPEC_LENGTH} characters.")
    name, _, settings = (part.strip() for part in spec.lower().partition(":"))
    alias = _ALIASES.get(name.replace("_", "-").replace("center", "centre"))
    if alias:
        name, _, settings = f"{alias},{settings}".partition(":")
    kind = _KINDS.get(name) or _load(name)
    is_fitted = kind in (FittedGamer, FlexibleGamer)
    defaults = {field.name: field.default for field in fields(kind)}
    parameters: dict[str, Any] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, _, value = (part.strip() for part in setting.partition("="))
        key = key if key in defaults else key.replace("center", "centre")
        if key not in defaults:
            raise BadAgent(f"Unknown parameter {quoted(key)}; {name} takes {', '.join(defaults)}.")
        if key in parameters:
            raise BadAgent(f"{key} is given twice.")
        if is_fitted and key == "fit":
            parameters[key] = value
        else:
            parameters[key] = _number(key, value, whole=isinstance(defaults[key], int))
    if is_fitted:
        parameters["fit"] = find_weights(parameters.get("fit", ""), kind.kind)
    return kind(**parameters)


def _number(key: str, text: str, *, whole: bool) -> float:
    try:
        number = float(text)
    except ValueError:
        raise BadAgent(f"{key} needs a number, as in {key}=1, not {quoted(text)}.") from None
    if whole and not number.is_integer():
        raise BadAgent(f"{key} needs a whole number, not {quoted(text)}.")
    return int(number) if whole else number


@cache
def _added() -> dict[str, EntryPoint]:
    return {entry.name.lower(): entry for entry in entry_points(group="firstplay.agents")}


def _load(name: str) -> type[Agent]:
    """An agent from another package is imported only when it is named."""
    entry = _added().get(name)
    if not entry:
        raise BadAgent(f"The agents are {', '.join(agent_names())}.")
    try:
        kind = entry.load()
    except Exception as error:
        raise BadAgent(f"{entry.value} cannot be imported: {error!r}") from error
    if not (isinstance(kind, type) and issubclass(kind, Agent)) or vars(kind).get("kind") != name:
        raise BadAgent(f'{entry.value} must be a subclass of Agent with kind = "{name}".')
    if isabstract(kind):
        raise BadAgent(f"{entry.value} must define think.")
    return kind
