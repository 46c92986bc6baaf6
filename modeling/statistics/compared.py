"""The measures that contrasts compare."""

from typing import NamedTuple

FEWEST_TO_CORRELATE = 5  # games


class ComparedMeasure(NamedTuple):
    key: str
    words: str
    unit: str = "game"  # what else than people it is a sample of
    is_time: bool = False  # then its values are logarithms of seconds
    axis: str = ""  # its units, as the axis of a figure names them


PAYOFF = ComparedMeasure("payoff", "Judged payoff", axis="payoff")
DRAW = ComparedMeasure("draw", "Judged chance of a draw", axis="percentage points")
FUN = ComparedMeasure("fun", "Judged fun", axis="points of 100")
DISTANCE = ComparedMeasure("distance", "Distance from the model's payoff", axis="payoff")
CORRELATION = ComparedMeasure("correlation", "Correlation with the model's payoffs", axis="r")
MOVE_FIT = ComparedMeasure("move_likelihood", "A move's log-likelihood over chance", axis="nats")
CLICK_FIT = ComparedMeasure("click_likelihood", "A click's log-likelihood over chance", axis="nats")
WINS = ComparedMeasure("wins", "Share of wins against a model", axis="share")
RIGHT = ComparedMeasure(
    "right_of_all", "Share right, with no answer as wrong", "position", axis="share"
)
AHEAD = ComparedMeasure(
    "ahead", "Judged chance that player 1 wins", "position", axis="percentage points"
)
ANSWER_FIT = ComparedMeasure(
    "answer_probability", "The model's probability of the answer", "position", axis="probability"
)
LATE = ComparedMeasure(
    "timed_out", "Share of answers that ran out of time", "position", axis="share"
)
THINK_TIME = ComparedMeasure("think_time", "Time to think", is_time=True, axis="seconds")
SLIDER_TIME = ComparedMeasure("slider_time", "Time at the sliders", is_time=True, axis="seconds")
MOVE_TIME = ComparedMeasure("move_time", "Time for a move", is_time=True, axis="seconds")
POSITION_TIME = ComparedMeasure(
    "position_time", "Time for a position", "position", is_time=True, axis="seconds"
)


def answer_to(name: str) -> ComparedMeasure:
    """`name` is a question's key, with a dot and a statement's key if it has statements."""
    return ComparedMeasure(f"answer.{name}", f"The answer to “{name}”", unit="", axis="value")
