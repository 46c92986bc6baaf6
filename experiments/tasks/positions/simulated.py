"""A simulated participant answers as their agent would."""

from functools import cache
from random import Random
from typing import Any

from experiments.tasks.positions.scoring import EVEN
from experiments.tasks.positions.screens import task_and_answer
from firstplay.tasks import Step, draw_agent
from modeling import simulate

_IMAGINED_MATCHES = 6  # as when a game is judged from its rules


def answer_of(step: Step, rng: Random) -> dict[str, Any]:
    task, answer = task_and_answer(step)
    key = task.key_for(answer)
    position = key.listed.position
    if answer.response == "ahead":
        agent = draw_agent(step, rng)
        games = simulate(position, agent, n=_IMAGINED_MATCHES, seed=rng.getrandbits(62))
        return {"ahead": round(EVEN * (1 + games.payoff))}
    seed = task.study.model_seed
    view_of = cache(lambda agent: agent.evaluate(position, seed=seed))
    cells = []
    for _ in range(answer.clicks_allowed if answer.response == "clicks" else 1):
        view = view_of(draw_agent(step, rng))
        odds = [view.probabilities[cell] for cell in key.offered]
        cells += rng.choices(key.offered, odds if any(odds) else None)
    return {"cells": cells}
