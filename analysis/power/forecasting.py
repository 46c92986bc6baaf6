"""From a study and a request to what it would show at each size. Nothing is added to the study."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from analysis.power.cost import Cost
from analysis.power.design import TASKS, blueprint_of
from analysis.power.predictions import StoringPredictions
from analysis.power.request import MAX_PEOPLE, Request, contrast_to_find, planned_rival
from analysis.report.making import Options, read_studies
from experiments.blocks.checks import require_runnable
from experiments.blocks.factors import arms_of
from experiments.blocks.registry import tasks_of
from experiments.design.contrasts import MOST_OFFERED, contrasts_of
from experiments.design.files import describe
from experiments.models import Study
from experiments.participation.places import places_in
from games import parse_code
from groundwork.errors import InputError, quoted
from groundwork.jobs.running import require_active
from modeling import parse_agent
from modeling.mixtures import parse_mixture
from modeling.simulation import papers_pool_size
from modeling.statistics import compared
from modeling.statistics.comparisons import Design, Question
from modeling.statistics.data import Data
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.plan import plan_in
from modeling.statistics.power.aims import MEASURES, Aim, ChoiceFit, Contrast, JudgementFit
from modeling.statistics.power.answers import Answers
from modeling.statistics.power.dealing import deal
from modeling.statistics.power.model import MATCHES, ModelAnswers, true_pool_size
from modeling.statistics.power.pilot import PilotAnswers
from modeling.statistics.power.prospects import Prospect, prospects_of

MAX_TRIALS = 50_000_000  # over all runs and sizes
MAX_MINUTES = 20  # for the agents to play
USUAL_SIZE = 0.5  # of a contrast, in standard deviations of people's values for one game
_UNLIMITED = 40  # stands for the places of a study that has no limit
_TRIAL_PEOPLE = 200  # for a first look at the answers
_WIDEST_DIFFERENCES = {
    compared.PAYOFF: 2,
    compared.DRAW: 100,
    compared.FUN: 100,
    compared.DISTANCE: 2,
    compared.CORRELATION: 2,
    compared.WINS: 1,
}
_Maker = Callable[[Answers], Aim]


@dataclass
class Outlook:
    """One aim at every size."""

    aim: Aim
    games: int
    why_not_pilot: str = ""
    spread: float = math.nan  # for a contrast: of people's values for one game
    prospects: list[Prospect] = field(default_factory=list)
    with_twice_the_people: Prospect | None = None  # as at the reference size
    with_twice_the_games: Prospect | None = None


class Forecaster:
    """Making one checks the request, and `outlooks` does the work."""

    def __init__(self, study: Study, request: Request, pilot: Data | None = None) -> None:
        require_runnable(study)
        self.study = study
        self.request = request
        self.plan = plan_in(study.plan)
        self.truth = parse_agent(study.agent)
        self.rival = parse_agent(request.rival) if request.rival else planned_rival(study)
        self.blueprint = blueprint_of(study)
        self.design = Design(describe(study) | {"arms": arms_of(study)})
        self.cost = Cost.of(study, request.fee)
        self.question = self._question()
        self.places = places_in(study)
        self.sizes = self._sizes()
        planned = self._rounded(self.places) if self.places else 0
        self.reference = planned if planned in self.sizes else self.sizes[len(self.sizes) // 2]
        self.predictions = StoringPredictions(self.plan.seed)
        self.pilot: PilotAnswers | None = None
        if pilot:
            self.pilot = PilotAnswers(self.blueprint, pilot, self.rival, self.predictions)
        self.model = ModelAnswers(
            self.blueprint, self.truth, self.rival, self.predictions, require_active
        )
        self.left_out = [
            f"Block “{task.block}”: only rating, play and watch blocks are simulated."
            for task in tasks_of(study)
            if task.is_main and task.block.task not in TASKS
        ]
        self._require_a_short_job()

    def outlooks(self) -> list[Outlook]:
        outlooks = list(self._aims())
        simulate = partial(
            prospects_of, runs=self.request.runs, seed=self.request.seed, pulse=require_active
        )
        aims = [outlook.aim for outlook in outlooks]
        by_size = {people: simulate(aims, self.blueprint, people) for people in self.sizes}
        doubled = 2 * self.reference
        more_games = self.blueprint.with_twice_the_games()
        for index, outlook in enumerate(outlooks):
            outlook.prospects = [prospects[index] for prospects in by_size.values()]
            if isinstance(outlook.aim, Contrast):
                continue
            [outlook.with_twice_the_games] = simulate([outlook.aim], more_games, self.reference)
            if doubled in by_size:
                outlook.with_twice_the_people = by_size[doubled][index]
            else:
                [outlook.with_twice_the_people] = simulate([outlook.aim], self.blueprint, doubled)
        return outlooks

    def _rounded(self, people: float) -> int:
        step = self.blueprint.smallest_size
        return step * math.ceil(people / step)

    def _sizes(self) -> list[int]:
        places = self.places or _UNLIMITED
        usual = [min(places * share, MAX_PEOPLE) for share in (0.25, 0.5, 1, 2)]
        return sorted({self._rounded(people) for people in self.request.people or usual})

    def _question(self) -> Question | None:
        key = contrast_to_find(self.study, self.request)
        size = self.request.size
        if not key:
            return None
        question = next((asked for asked in contrasts_of(self.study) if asked.key == key), None)
        if not question:
            offered = [asked.key for asked in islice(contrasts_of(self.study), MOST_OFFERED)]
            nearest = get_close_matches(key[:200], offered, n=1, cutoff=0)
            hint = f"The nearest is “{nearest[0]}”." if nearest else "It has none."
            raise InputError(f"The design has no contrast {quoted(key)}. {hint}")
        if question.measure.is_time and size is not None and (size < 0 or size == 1):
            raise InputError("Times differ by a ratio, such as 1.2 or 0.8. Give that as the size.")
        widest = _WIDEST_DIFFERENCES.get(question.measure, math.inf)
        if size is not None and abs(size) > widest:
            raise InputError(f"{question.measure.words} can differ by {widest} at most.")
        return question

    def _require_a_short_job(self) -> None:
        step = self.blueprint.smallest_size
        trials_each = len(deal(self.blueprint, step, np.random.default_rng(0))) / step
        trials = trials_each * (sum(self.sizes) + 3 * self.reference) * self.request.runs
        if trials > MAX_TRIALS:
            raise InputError(
                f"That makes {trials:,.0f} simulated trials, and the limit is {MAX_TRIALS:,}. "
                "Ask for fewer people or fewer runs."
            )
        minutes = self._seconds_of_play() / 60
        if minutes > MAX_MINUTES:
            raise InputError(
                f"The agents would play for about {minutes:,.0f} minutes, and the limit is "
                f"{MAX_MINUTES}. Choose a quicker agent, here or under Settings."
            )

    def _seconds_of_play(self) -> float:
        """Roughly, if nothing is stored."""
        seconds = 0.0
        for part in {part.key: part for part in self.blueprint.parts}.values():
            games = [parse_code(game) for game in self.blueprint.games_in([part])]
            matches = {self.truth: true_pool_size(self.truth)}
            matches[self.rival] = matches.get(self.rival, 0) + papers_pool_size(self.rival)
            if part.task != "rating":
                rungs = [agent for spec in part.opponents for agent in parse_mixture(spec).weights]
                matches = dict.fromkeys([*matches, *rungs], MATCHES // len(games) + 1)
            for agent, count in matches.items():
                seconds += count * sum(map(agent.effort, games))
        return seconds

    def _aims(self) -> Iterator[Outlook]:
        rng = np.random.default_rng(self.request.seed)
        trials = deal(self.blueprint, self._rounded(_TRIAL_PEOPLE), rng)
        for name, make in self._makers():
            try:
                outlook = self._first_look(make, trials)
            except CannotEstimate as reason:
                self.left_out.append(f"{name}: {reason}.")
                continue
            aim = outlook.aim
            if isinstance(aim, Contrast):
                outlook.spread = aim.spread_in(aim.trials_among(trials), rng)
                outlook.aim = replace(aim, size=aim.size or USUAL_SIZE * outlook.spread)
            yield outlook

    def _first_look(self, make: _Maker, trials: pd.DataFrame) -> Outlook:
        """With the pilot's people if they can serve, or else with the model."""
        aim = make(self.model)
        trials = aim.trials_among(trials)
        if trials.empty:
            raise CannotEstimate("nobody would give such answers")
        games = trials.game.nunique()
        objection = ""
        if self.pilot:
            try:
                make(self.pilot).prepare(trials)
                return Outlook(make(self.pilot), games)
            except CannotEstimate as reason:
                objection = f"{self.pilot.name} cannot serve, since {reason}"
        try:
            aim.prepare(trials)
        except CannotEstimate as reason:
            raise CannotEstimate(f"{objection}, and {reason}" if objection else reason) from None
        return Outlook(aim, games, objection)

    def _makers(self) -> Iterator[tuple[str, _Maker]]:
        """What the design can show, by name."""
        if self.question:
            name = f"The contrast “{self.question.key}”"
            if self.question.measure in MEASURES:
                yield name, self._contrast
            else:
                self.left_out.append(f"{name}: questionnaires and positions are not simulated.")
        parts = self.blueprint.parts
        for ask, name in (("outcome", "The payoff fit"), ("fun", "The funness fit")):
            for key in self.design.blocks:
                if any((part.key, part.task, part.ask) == (key, "rating", ask) for part in parts):
                    yield name, partial(self._judgement_fit, key, ask)
                    break
        tasks = {part.task for part in parts}
        choice_fit = partial(ChoiceFit, rival=self.rival)
        if "play" in tasks:
            against_model = not any(part.needs_a_partner for part in parts)
            yield "The fit to moves", partial(choice_fit, task="play", against_model=against_model)
        if "watch" in tasks:
            yield "The fit to clicks", partial(choice_fit, task="watch")

    def _judgement_fit(self, block: str, ask: str, answers: Answers) -> Aim:
        return JudgementFit(
            answers, block, ask, self.rival, self.predictions, self.design, self.plan
        )

    def _contrast(self, answers: Answers) -> Aim:
        """Its size is 0 until the answers have shown their spread, unless one was asked for."""
        assert self.question
        size = self.request.size or 0
        if size and self.question.measure.is_time:
            size = math.log(size)
        family = len(self.plan.contrasts)
        if self.question.key not in self.plan.contrasts:
            family = sum(1 for _ in contrasts_of(self.study)) - family
        return Contrast(answers, self.question, size, family, self.design)


def read_pilot(study: Study) -> Data:
    data = read_studies([study], Options())
    if data.participants.empty:
        raise InputError(f"{study} has no participants to take the noise from.")
    return data
