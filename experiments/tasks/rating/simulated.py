"""What a simulated participant does in a rating block."""

from random import Random

import numpy as np

from experiments.blocks.task import Plan
from experiments.judging.simulated import judge
from experiments.models import Step
from experiments.participation.simulated import draw_agent
from experiments.tasks.rating.models import ScratchpadEvent
from games import Position, Rules

_MOST_PIECES = 12


def plan(step: Step, rng: Random, *, has_scratchpad: bool) -> Plan:
    if not step.trial:
        return Plan()
    if step.name == "rate":
        return Plan(judge(step, step.trial.game.rules, rng))
    return Plan(events=_try_moves(step, step.trial.game.rules, rng)) if has_scratchpad else Plan()


def _try_moves(step: Step, rules: Rules, rng: Random) -> list[ScratchpadEvent]:
    agent = draw_agent(step, rng)
    position = Position.start(rules)
    generator = np.random.default_rng(rng.getrandbits(62))
    (rows, cols) = rules.shown_size
    events: list[ScratchpadEvent] = []
    while not position.outcome and len(events) < _MOST_PIECES:
        cell, _ = agent.choose(position, generator)
        row, col = divmod(cell, rules.cols)
        event = ScratchpadEvent(
            step_id=step.pk,
            key=str(len(events)),
            action=ScratchpadEvent.Action.PLACE,
            cell=row * cols + col,
            colour="blue" if position.seat == 1 else "red",
            rows=rows,
            cols=cols,
        )
        events.append(event)
        position = position.play(cell)
    return events
