"""What a simulated participant does in a rating block."""

from random import Random

import numpy as np

from experiments.blocks.task import Json
from experiments.judging.simulated import judge
from experiments.models import Step
from experiments.participation.simulated import draw_agent
from experiments.tasks.rating.scratchpad import record_scratchpad
from games import Position, Rules

_MOST_PIECES = 12


def answer(step: Step, rng: Random, *, has_scratchpad: bool) -> Json:
    if not step.trial:
        return {}
    if step.name == "rate":
        return judge(step, step.trial.game.rules, rng)
    if has_scratchpad:
        _try_moves(step, step.trial.game.rules, rng)
    return {}


def _try_moves(step: Step, rules: Rules, rng: Random) -> None:
    agent = draw_agent(step, rng)
    position = Position.start(rules)
    generator = np.random.default_rng(rng.getrandbits(62))
    (rows, cols) = rules.shown_size
    events: list[Json] = []
    while not position.outcome and len(events) < _MOST_PIECES:
        cell, _ = agent.choose(position, generator)
        row, col = divmod(cell, rules.cols)
        colour = "blue" if position.seat == 1 else "red"
        events.append(
            {"step": step.number, "key": str(len(events)), "rows": rows, "cols": cols}
            | {"action": "place", "cell": row * cols + col, "colour": colour}
        )
        position = position.play(cell)
    record_scratchpad(step.participant.token, {"events": events})
