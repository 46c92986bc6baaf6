"""A simulated participant's judgement."""

from random import Random

from experiments.blocks.task import Json
from experiments.models import Step
from experiments.participation.simulated import draw_agent
from games import Rules
from modeling import simulate
from modeling.funness import balance
from modeling.reasoning import DEFAULT_K, estimate


def judge(step: Step, rules: Rules, rng: Random) -> Json:
    """The sliders of both conditions, from a few imagined games."""
    games = simulate(rules, draw_agent(step, rng), n=DEFAULT_K, seed=rng.getrandbits(62))
    reasoned = estimate(games)
    # A rule of thumb that gives the pipeline varied numbers. It is no model of people's fun.
    fun = (1 + balance(games)) / 2 + min(games.mean_length / 30, 1) / 2
    values = {"win": reasoned.win, "draw": reasoned.draw, "fun": fun}
    return {key: round(100 * value) for key, value in values.items()}
