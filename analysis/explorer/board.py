"""The explorer's board: a position, with an agent's view of it."""

import numpy as np

from experiments.blocks.positions import seats_of_moves
from experiments.blocks.task import Json
from games import Position
from games.drawing import shape_of
from modeling import Agent, IntuitiveGamer


def after_replies(position: Position, agent: Agent, seat: int | None) -> Position:
    """Once the agent has made whatever moves are its to make from that seat."""
    rng = np.random.default_rng()
    while not position.outcome and position.seat == seat:
        position = position.play(agent.choose(position, rng)[0])
    return position


def show_position(position: Position, agent: Agent) -> Json:
    rules = position.rules
    outcome = position.outcome
    numbers = {}
    if not outcome:
        view = agent.evaluate(position)
        numbers = {"chance": view.probabilities, "value": view.values}
        if type(agent) is IntuitiveGamer:
            numbers |= agent.terms(position)
    return {
        "shape": shape_of(rules),
        "legal": position.legal_moves,
        "misere": rules.misere,
        "cells": position.moves,
        "seats": seats_of_moves(rules, len(position.moves) + 1),
        "result": outcome and {"winner": outcome.winner, "line": outcome.line},
        "numbers": numbers,
    }
