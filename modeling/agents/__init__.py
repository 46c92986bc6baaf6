"""Player models."""

from modeling.agents.base import Agent, BadAgent, Evaluation
from modeling.agents.expert import ExpertGamer
from modeling.agents.fitted import FittedGamer, FlexibleGamer, HeldOutFlexibleGamer, HeldOutGamer
from modeling.agents.intuitive import Depth3Gamer, IntuitiveGamer
from modeling.agents.mcts import MonteCarloGamer
from modeling.agents.random import RandomGamer
from modeling.agents.specs import parse_agent

__all__ = [
    "Agent",
    "BadAgent",
    "Depth3Gamer",
    "Evaluation",
    "ExpertGamer",
    "FittedGamer",
    "FlexibleGamer",
    "HeldOutFlexibleGamer",
    "HeldOutGamer",
    "IntuitiveGamer",
    "MonteCarloGamer",
    "RandomGamer",
    "parse_agent",
]
