"""What a simulated participant does in a watch study."""

from functools import cache
from random import Random

import numpy as np

from experiments.blocks.task import Json
from experiments.models import Participant, Step
from experiments.participation.simulated import draw_agent, judge
from experiments.tasks.watch.clicks import position_at, record_clicks


def answer(step: Step, rng: Random, party: list[Participant]) -> Json:
    if step.name == "suggest":
        return {"cells": _click(step, rng)}
    if step.name == "rate" and step.trial:
        skills = {"p1_skill": rng.randint(0, 100), "p2_skill": rng.randint(0, 100)}
        return skills | judge(step, step.trial.game.rules, rng)
    return {}


def _click(step: Step, rng: Random) -> list[int]:
    """Each click is an independent draw from the participant's mixture."""
    position, generator = position_at(step), np.random.default_rng(rng.getrandbits(62))
    design = step.participant.study.watchstudy
    view_of = cache(lambda agent: agent.evaluate(position, seed=design.model_seed))
    cells = [view_of(draw_agent(step, rng)).sample(generator) for _ in range(design.clicks)]
    events = [
        {"step": step.number, "key": str(index), "action": "click", "cell": cell}
        for index, cell in enumerate(cells)
    ]
    record_clicks(step.participant.token, {"events": events})
    return cells
