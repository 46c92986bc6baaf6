"""A positions block's answers, beside the model and the solver."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from analysis.results.play import mean_or_none
from analysis.results.sample import Sample
from experiments.models import Step
from experiments.predictions.positions import Forecast
from experiments.tasks.positions.block import PositionsBlock
from experiments.tasks.positions.scoring import EVEN, AnswerKey
from games.drawing import Marks

_AHEAD = "ahead"


class Answer(NamedTuple):
    person: int
    position: int
    timed_out: bool
    cells: list[int]
    ahead: int | None

    @property
    def is_empty(self) -> bool:
        """Whatever somebody had chosen when their time ran out is their answer."""
        return not self.cells and self.ahead is None


class Shares(NamedTuple):
    """Of right answers, in percent."""

    people: float
    model: float | None
    chance: float


@dataclass(frozen=True)
class PositionResult:
    number: int
    key: AnswerKey
    forecast: Forecast
    chosen: list[Answer]  # those that are not empty
    timed_out: int

    @property
    def judged_payoff(self) -> float | None:
        sliders = (answer.ahead for answer in self.chosen if answer.ahead is not None)
        return mean_or_none((slider - EVEN) / EVEN for slider in sliders)

    @property
    def people_map(self) -> Marks:
        shares = [0.0] * len(self.key.listed.position.board)
        for answer in self.chosen:
            for cell in answer.cells:
                shares[cell] += 1 / len(answer.cells) / len(self.chosen)
        return Marks(heat=shares)

    @property
    def model_map(self) -> Marks | None:
        """Among the moves on offer."""
        if not self.forecast.probabilities:
            return None
        offered = self.key.offered
        total = sum(self.forecast.probabilities[cell] for cell in offered)
        shares = [0.0] * len(self.forecast.probabilities)
        for cell in offered:
            shares[cell] = self.forecast.probabilities[cell] / total if total else 1 / len(offered)
        return Marks(heat=shares)

    @property
    def solver_map(self) -> Marks:
        return Marks(highlighted=self.key.best_moves or ())

    @property
    def right(self) -> Shares | None:
        """None unless there are answers, and the solver can tell right ones from wrong ones."""
        if not self.chosen or not self.key.is_proved or self.key.is_indifferent:
            return None
        return self._right_sides() if self.key.response == _AHEAD else self._right_moves()

    def _right_moves(self) -> Shares:
        best = self.key.best_moves or []
        people = self.people_map
        model = self.model_map
        return Shares(
            people=100 * sum(people.heat[cell] for cell in best),
            model=100 * sum(model.heat[cell] for cell in best) if model else None,
            chance=100 * len(best) / len(self.key.offered),
        )

    def _right_sides(self) -> Shares:
        proved = self.key.payoff or 0
        sliders = [answer.ahead for answer in self.chosen if answer.ahead is not None]
        predicted = self.forecast.payoff
        return Shares(
            people=100 * fmean((slider - EVEN) * proved > 0 for slider in sliders),
            model=None if predicted is None else 100 * (predicted * proved > 0),
            chance=50,
        )


@dataclass(frozen=True)
class Overall:
    people: int
    answers: int
    timed_out: int
    right: Shares | None


@dataclass(frozen=True)
class ResponseResult:
    """Arms may respond in different ways, which are never pooled."""

    response: str
    groups: dict[str, Overall]  # everybody, and then each arm
    positions: list[PositionResult]


def response_results(task: PositionsBlock, sample: Sample) -> list[ResponseResult]:
    keys = task.keys()
    forecasts = task.forecasts(task.positions())

    def by_position(response: str, answers: Sequence[Answer]) -> list[PositionResult]:
        given = defaultdict(list)
        for answer in answers:
            given[answer.position].append(answer)
        results = []
        for number, (key, forecast) in enumerate(zip(keys, forecasts, strict=True), 1):
            chosen = [answer for answer in given[number] if not answer.is_empty]
            own_key = AnswerKey(key.listed, response, key.proof)
            timed_out = sum(answer.timed_out for answer in given[number])
            results.append(PositionResult(number, own_key, forecast, chosen, timed_out))
        return results

    results = []
    by_response = _answers_in(task, sample) or {task.settings.response: []}
    for response, answers in by_response.items():
        groups = {"All": answers} | sample.by_arm(answers)
        overall = {name: _overall(own, by_position(response, own)) for name, own in groups.items()}
        results.append(ResponseResult(response, overall, by_position(response, answers)))
    return results


def _answers_in(task: PositionsBlock, sample: Sample) -> dict[str, list[Answer]]:
    steps = Step.objects.filter(block=task.block, name="position").exclude(finished_at=None)
    fields = (
        f"trial__answer__{name}" for name in ("response", "position", "cell", "clicks", _AHEAD)
    )
    rows = steps.order_by("pk").values_list("participant", "timed_out", *fields)
    by_response = defaultdict(list)
    for person, timed_out, response, position, cell, clicks, ahead in rows:
        if person in sample:
            cells = clicks if cell is None else [cell]
            by_response[response].append(Answer(person, position, timed_out, cells, ahead))
    return by_response


def _overall(answers: Sequence[Answer], positions: Sequence[PositionResult]) -> Overall:
    """A position weighs as much as it has answers, for the model and for chance too."""
    scored: list[Shares] = []
    for position in positions:
        shares = position.right
        if shares:
            scored += [shares] * len(position.chosen)
    right = None
    if scored:
        model = [shares.model for shares in scored if shares.model is not None]
        right = Shares(
            people=fmean(shares.people for shares in scored),
            model=fmean(model) if len(model) == len(scored) else None,
            chance=fmean(shares.chance for shares in scored),
        )
    timed_out = sum(answer.timed_out for answer in answers)
    people = len({answer.person for answer in answers})
    chosen = sum(not answer.is_empty for answer in answers)
    return Overall(people, chosen, timed_out, right)
