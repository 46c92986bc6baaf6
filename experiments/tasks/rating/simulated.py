"""What a simulated participant does in a rating study."""

from random import Random

import numpy as np

from experiments.blocks.task import Json
from experiments.models import Participant, Step
from experiments.participation.simulated import draw_agent, judge
from experiments.tasks.rating.scratchpad import record_scratchpad
from games import Position, Rules, parse_code, rule_text

_INVENTED = "6x6, 4"
_MOST_PIECES = 12


def answer(step: Step, rng: Random, party: list[Participant]) -> Json:
    rules = step.trial.game.rules if step.trial else parse_code(_INVENTED)
    if step.name == "think":
        _try_moves(step, rules, rng)
    if step.name == "create":
        return {"board_size": "6 x 6", "rules": f"(simulated) {rule_text(rules)}"}
    return judge(step, rules, rng) if step.name in ("rate", "rate_own") else {}


def _try_moves(step: Step, rules: Rules, rng: Random) -> None:
    agent, position = draw_agent(step, rng), Position.start(rules)
    generator, (rows, cols) = np.random.default_rng(rng.getrandbits(62)), rules.shown_size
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
