"""Player models and simulation. What is exported here needs neither Django nor a database."""

from modeling.agents import (
    Agent,
    BadAgent,
    Depth3Gamer,
    Evaluation,
    ExpertGamer,
    HeldOutFlexibleGamer,
    HeldOutGamer,
    IntuitiveGamer,
    MonteCarloGamer,
    RandomGamer,
    parse_agent,
)
from modeling.check import ModelCheckFailed, check_model
from modeling.funness import FunnessFeatures, funness_features
from modeling.reasoning import Estimate, reason
from modeling.simulation import Simulations, simulate
from modeling.solver import Solution, solve

__all__ = [
    "Agent",
    "BadAgent",
    "Depth3Gamer",
    "Estimate",
    "Evaluation",
    "ExpertGamer",
    "FunnessFeatures",
    "HeldOutFlexibleGamer",
    "HeldOutGamer",
    "IntuitiveGamer",
    "ModelCheckFailed",
    "MonteCarloGamer",
    "RandomGamer",
    "Simulations",
    "Solution",
    "check_model",
    "funness_features",
    "parse_agent",
    "reason",
    "simulate",
    "solve",
]
