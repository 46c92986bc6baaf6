"""What a simulated participant does in a watch block."""

from functools import cache
from random import Random

import numpy as np

from experiments.blocks.task import Plan, block_of
from experiments.judging.simulated import judge
from experiments.models import Step
from experiments.participation.simulated import draw_agent
from experiments.tasks.watch.clicks import position_at
from experiments.tasks.watch.models import ClickEvent
from experiments.tasks.watch.settings import settings_of


def plan(step: Step, rng: Random) -> Plan:
    if step.name == "suggest":
        cells = _click(step, rng)
        events = [
            ClickEvent(step_id=step.pk, key=str(index), action=ClickEvent.Action.CLICK, cell=cell)
            for index, cell in enumerate(cells)
        ]
        return Plan({"cells": cells}, events)
    if step.name == "rate" and step.trial:
        skills = {"p1_skill": rng.randint(0, 100), "p2_skill": rng.randint(0, 100)}
        return Plan(skills | judge(step, step.trial.game.rules, rng))
    return Plan()


def _click(step: Step, rng: Random) -> list[int]:
    """Each click is an independent draw from the participant's mixture."""
    position = position_at(step)
    generator = np.random.default_rng(rng.getrandbits(62))
    model_seed = step.participant.study.model_seed
    clicks = settings_of(block_of(step)).clicks
    view_of = cache(lambda agent: agent.evaluate(position, seed=model_seed))
    return [view_of(draw_agent(step, rng)).sample(generator) for _ in range(clicks)]
