from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from experiments.tasks.positions.block import PositionsBlock
from experiments.tasks.positions.models import PositionAnswer
from experiments.tasks.positions.scoring import AnswerKey
from firstplay.tasks import Column, Step, block_table, trial_table

Row = dict[str, Any]


def _answers(task: PositionsBlock, trials: Any) -> Iterator[tuple[Any, Row]]:
    keys = task.keys()
    forecasts = task.forecasts(task.positions())
    steps = Step.objects.filter(trial__in=trials, name="position").exclude(finished_at=None)
    finished = {
        step["trial"]: step for step in steps.values("trial", "number", "response_ms", "timed_out")
    }
    for trial in trials.select_related("answer").iterator():
        if trial.pk not in finished:
            continue
        step = finished[trial.pk]
        answer = trial.answer
        listed_key = keys[answer.position - 1]
        key = AnswerKey(listed_key.listed, answer.response, listed_key.proof)  # in their own arm
        forecast = forecasts[answer.position - 1]
        row = {
            "position": answer.position,
            "moves": key.listed.position.moves,
            "response": answer.response,
            "cell": answer.cell,
            "clicks": answer.clicks,
            "ahead": answer.ahead,
            "choices": key.offered if answer.response == "choice" else (),
            "response_ms": step["response_ms"],
            "timed_out": step["timed_out"],
            "right": key.is_right(answer),
            "bonus": float(answer.bonus),
            "model_probability": _probability_of(answer, key, forecast.probabilities),
            "model_payoff": forecast.payoff,
            "model_agent": forecast.agent,
            "step": step["number"],
        }
        yield trial, row


def _probability_of(
    answer: PositionAnswer, key: AnswerKey, probabilities: Sequence[float] | None
) -> float | None:
    cells = answer.clicks if answer.cell is None else [answer.cell]
    if not probabilities or not cells:
        return None
    chance = fmean(probabilities[cell] for cell in cells)
    if answer.response != "choice":
        return chance
    of_both = sum(probabilities[cell] for cell in key.offered)
    return chance / of_both if of_both else 0.5


def _moves(task: PositionsBlock) -> Iterator[Row]:
    pairs = zip(task.keys(), task.forecasts(task.positions()), strict=True)
    for number, (key, forecast) in enumerate(pairs, 1):
        probabilities = forecast.probabilities
        for cell, value in key.proof.by_cell.items():
            yield {
                "position": number,
                "game": key.listed.game,
                "moves": key.listed.position.moves,
                "cell": cell,
                "model_probability": probabilities[cell] if probabilities else None,
                "value": value,
            }


_POSITION = Column("position", "integer", "The position's number in the block's list, from 1.")
_MOVES = Column("moves", "string", "The cells played so far, in order, with spaces.")

ANSWERS = trial_table(
    "position_answers",
    "One row per person and position answered, with the model's figures beside it.",
    _answers,
    _POSITION,
    _MOVES,
    Column("response", "string", "move, clicks, choice or ahead."),
    Column("cell", "integer", "For move and choice, the cell: row * cols + column, from 0."),
    Column("clicks", "string", "For clicks, a cell for each click, in order, with spaces."),
    Column("ahead", "integer", "For ahead: 0 if player 2 is sure to win, 100 if player 1 is."),
    Column("choices", "string", "For choice, the two cells offered, with a space."),
    Column("response_ms", "integer", "Time on the position, by the browser's clock."),
    Column("timed_out", "boolean", "Whether time ran out. The answer is what had been given."),
    Column(
        "right",
        "boolean",
        "Whether the move, or more than half of the clicks allowed, had the best proved value of "
        "the moves offered; or the slider was on the proved winner's side of 50. No answer is "
        "wrong. Empty if the solver cannot tell, and for ahead in a drawn position.",
    ),
    Column("bonus", "number", "What the answer earns, in whole units. Only people are paid it."),
    Column(
        "model_probability",
        "number",
        "The agent's chance of playing the cell; the mean over the clicks; or, for choice, the "
        "cell's share of the two cells' chances. Empty for ahead, or until it is computed.",
    ),
    Column("model_payoff", "number", "Player 1's mean payoff in the agent's self-play from there."),
    Column("model_agent", "string", "The study's agent."),
    Column("step", "integer", "The step's number, as in steps.csv and scratchpad_events.csv."),
)
MOVES = block_table(
    "position_moves",
    "One row per position and legal move, with what the model and the solver say of that move.",
    _moves,
    _POSITION,
    Column("game", "string", "The game's canonical code."),
    _MOVES,
    Column("cell", "integer", "row * cols + column, from 0."),
    Column("model_probability", "number", "The chance that the study's agent plays it."),
    Column(
        "value",
        "integer",
        "The mover's result after it, with best play: 1, 0 or -1. Empty if it is unproved.",
    ),
)
