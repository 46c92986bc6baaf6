"""Player models and simulation. What is exported here needs neither Django nor a database."""

from modeling.agents import (
    Agent,
    BadAgent,
    Evaluation,
    IntuitiveGamer,
    RandomGamer,
    parse_agent,
)
from modeling.check import ModelCheckFailed, check_model
from modeling.funness import FunnessFeatures, funness_features
from modeling.reasoning import Estimate, reason
from modeling.simulation import Simulations, simulate

__all__ = [
    "Agent",
    "BadAgent",
    "Estimate",
    "Evaluation",
    "FunnessFeatures",
    "IntuitiveGamer",
    "ModelCheckFailed",
    "RandomGamer",
    "Simulations",
    "check_model",
    "funness_features",
    "parse_agent",
    "reason",
    "simulate",
]
