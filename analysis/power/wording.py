"""A forecast in sentences and tables, which the page and the command share."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from analysis.power.cost import Cost
from analysis.power.forecasting import Forecaster, Outlook
from analysis.report.legend import Legend
from experiments.blocks.factors import arms_of
from modeling.funness import FEWEST_GAMES as FEWEST_FOR_FUN
from modeling.statistics.clustered import FEWEST_ITEMS
from modeling.statistics.power.aims import Aim, ChoiceFit, Contrast, JudgementFit
from modeling.statistics.power.prospects import Prospect

WANTED = 0.8  # the usual bar for a chance
_HUGE = 2  # standard deviations
_HARDLY = 0.1  # of an interval's width


class Names(NamedTuple):
    key: str  # the report's `analysis`, or a contrast's `measure`
    title: str
    measure: str


def names_of(aim: Aim) -> Names:
    if isinstance(aim, Contrast):
        measure = "Ratio" if aim.question.measure.is_time else "Difference"
        return Names(aim.question.key, aim.question.name, measure)
    if isinstance(aim, JudgementFit):
        if aim.ask == "fun":
            return Names("funness", f"Fit to the fun judged in “{aim.block}”", "R²")
        return Names("payoff", f"Fit to the payoffs judged in “{aim.block}”", "R²")
    assert isinstance(aim, ChoiceFit)
    measure = "Log-likelihood over chance"
    if aim.task == "watch":
        return Names("watchers", "Fit to watchers' clicks", measure)
    if aim.against_model:
        return Names("moves_against_model", "Fit to moves against a model", measure)
    return Names("moves", "Fit to moves", measure)


def interval_of(aim: Aim, prospect: Prospect) -> tuple[float, float, float]:
    """The value and its ends, on the report's scale."""
    value, low, high = prospect.value, prospect.low, prospect.high
    if _is_a_ratio(aim):
        return math.exp(value), math.exp(low), math.exp(high)
    return value, low, high


def general_notes(forecaster: Forecaster) -> list[str]:
    arms = arms_of(forecaster.study)
    people = "People are those who complete"
    notes = [
        f"{people}, in all arms together." if arms else f"{people}.",
        _about_cost(forecaster.cost),
        f"Each row is the mean of {forecaster.request.runs:,} simulated studies. The ± of a width "
        "and the range of a chance are the simulation's own error, at 95%. They do not cover "
        "doubt about the assumptions.",
    ]
    if set(forecaster.request.people) - set(forecaster.sizes):
        notes.append("Numbers of people are rounded up to equal arms and whole pairs.")
    return notes


def source_of_noise(outlooks: list[Outlook]) -> str:
    """A pilot that was asked for may not have served."""
    names = dict.fromkeys(outlook.aim.answers.name or "the model" for outlook in outlooks)
    return " and ".join(names)


def costs_table(forecaster: Forecaster) -> dict[str, Any]:
    """For a design of which nothing else can be said."""
    rows = [[f"{people:,}", _cost(forecaster.cost, people)] for people in forecaster.sizes]
    return {"columns": ["People", f"Cost, {forecaster.cost.currency}"], "rows": rows}


def section_of(outlook: Outlook, forecaster: Forecaster) -> dict[str, Any]:
    names = names_of(outlook.aim)
    writer = _Writer(outlook, forecaster)
    rows = [writer.row(prospect) for prospect in outlook.prospects]
    columns = ["People", f"Cost, {forecaster.cost.currency}", writer.chance_heading]
    return {
        "title": names.title,
        "warnings": list(writer.warnings()),
        "findings": list(writer.findings()),
        "assumed": list(writer.assumptions()),
        "columns": [*columns, f"{names.measure} [95% interval]", "Its width"],
        "rows": rows,
    }


def _is_a_ratio(aim: Aim) -> bool:
    return isinstance(aim, Contrast) and aim.question.measure.is_time


def _cost(cost: Cost, people: int) -> str:
    least = f"{cost.least(people):,.0f}"
    return f"{least} to {cost.most(people):,.0f}" if cost.bonuses else least


def _about_cost(cost: Cost) -> str:
    bonuses = f", up to {cost.bonuses:.2f} more in bonuses" if cost.bonuses else ""
    return (
        f"The cost is {cost.pay:.2f} {cost.currency} a person{bonuses}, and a recruiter's fee of "
        f"{cost.fee:g}%. It leaves out tax, and any pay for people who do not complete."
    )


class _Writer:
    def __init__(self, outlook: Outlook, forecaster: Forecaster) -> None:
        self.outlook = outlook
        self.aim = outlook.aim
        self.forecaster = forecaster
        self.rival = Legend().name(str(forecaster.rival))
        self.at_reference = outlook.prospects[forecaster.sizes.index(forecaster.reference)]
        widths = [prospect.width for prospect in outlook.prospects if prospect.width > 0]
        # Enough to give the narrowest width two digits.
        self.decimals = min(4, max(0, 1 - math.floor(math.log10(min(widths, default=0.1)))))

    @property
    def chance_heading(self) -> str:
        return (
            "Chance of finding it" if isinstance(self.aim, Contrast) else "Chance of telling apart"
        )

    def number(self, value: float) -> str:
        return f"{value:z,.{self.decimals}f}"

    def row(self, prospect: Prospect) -> list[str]:
        about = [f"{prospect.people:,}", _cost(self.forecaster.cost, prospect.people)]
        if not prospect.has_interval:
            return [*about, "", "No interval", ""]
        value, low, high = map(self.number, interval_of(self.aim, prospect))
        width = f"{self.number(prospect.width)} ± {prospect.width_error:.{self.decimals + 1}f}"
        if _is_a_ratio(self.aim):
            width = f"×{math.exp(prospect.width):.2f} ± {prospect.width_error:.1%}"
        chance = (
            f"{prospect.chance:.0%} ({prospect.chance_low * 100:.0f} to {prospect.chance_high:.0%})"
        )
        return [*about, chance, f"{value} [{low}, {high}]", width]

    def warnings(self) -> Iterator[str]:
        """What a reader must know before trusting any number."""
        aim = self.aim
        pilot = self.forecaster.pilot
        if self.outlook.why_not_pilot:
            yield f"The noise is the model's, which is optimistic: {self.outlook.why_not_pilot}."
        if isinstance(aim, Contrast) and abs(aim.size) > _HUGE * self.outlook.spread:
            yield f"The size is over {_HUGE} standard deviations, which is rare. Check its units."
        is_of_payoffs = isinstance(aim, JudgementFit) and aim.ask == "outcome"
        if is_of_payoffs and pilot and aim.answers is pilot and pilot.contradicts_the_model():
            yield (
                f"In {pilot.name}, judgements correlate negatively with the Intuitive Gamer. "
                "The R² below is of that negative relation."
            )

    def findings(self) -> Iterator[str]:
        prospect = self.at_reference
        if not any(other.has_interval for other in self.outlook.prospects):
            yield self._why_no_interval()
            return
        people = f"{prospect.people:,} people"
        if prospect.people == self.forecaster.places:
            people = f"the planned {people}"
        if not prospect.has_interval:
            yield f"With {people} there are too few answers for an interval."
        elif isinstance(self.aim, Contrast):
            yield f"With {people}, the chance of finding this difference is {prospect.chance:.0%}."
        else:
            value, low, high = map(self.number, interval_of(self.aim, prospect))
            measure = (
                "an R²" if isinstance(self.aim, JudgementFit) else "a log-likelihood over chance"
            )
            place = "ahead of" if prospect.tested > 0 else "behind"
            yield (
                f"With {people}, expect {measure} of {value} for the Intuitive Gamer, with an "
                f"interval from {low} to {high}. "
                f"It is {self.number(abs(prospect.tested))} {place} "
                f"{self.rival}, and the chance of telling the two apart is {prospect.chance:.0%}."
            )
        yield self._enough_people()
        yield from self._games_or_people()

    def _why_no_interval(self) -> str:
        if isinstance(self.aim, JudgementFit):
            fewest = FEWEST_FOR_FUN if self.aim.ask == "fun" else FEWEST_ITEMS
            if self.outlook.games < fewest:
                return (
                    f"This fit needs {fewest} games for an interval, and the design has "
                    f"{self.outlook.games}. More games would help, and more people would not."
                )
        return "At none of these sizes are there enough answers that vary for an interval."

    def _enough_people(self) -> str:
        for prospect in self.outlook.prospects:
            if prospect.chance >= WANTED:
                doubt = ", though only within the simulation's error" * (
                    prospect.chance_low < WANTED
                )
                return (
                    f"Of these sizes, {prospect.people:,} is the smallest with a chance of "
                    f"at least {WANTED:.0%}{doubt}."
                )
        return f"None of these sizes gives a chance of {WANTED:.0%}."

    def _games_or_people(self) -> Iterator[str]:
        if self.outlook.games < FEWEST_ITEMS:
            yield (
                f"With fewer than {FEWEST_ITEMS} games, the interval holds for these games only. "
                "To speak of games like them, more games would help, and more people would not."
            )
            return
        now = self.at_reference
        people = self.outlook.with_twice_the_people
        games = self.outlook.with_twice_the_games
        if not (people and games and all(other.has_interval for other in (now, people, games))):
            return
        error = math.hypot(people.width_error, games.width_error)
        if games.width < people.width - error:
            verdict = "more games would help more than more people"
            if people.width > (1 - _HARDLY) * now.width:
                verdict = "more games would help, and more people hardly would"
        elif people.width < games.width - error:
            verdict = "more people would help more than more games"
        else:
            verdict = "neither more games nor more people are clearly better"
        yield (
            f"To narrow the interval, {verdict}. "
            f"It is {self.number(now.width)} wide. With twice the people it "
            f"is {self.number(people.width)}, and the chance {people.chance:.0%}. With twice the "
            f"games, shared among the same people at the same cost, it is "
            f"{self.number(games.width)}, and the chance {games.chance:.0%}."
        )

    def assumptions(self) -> Iterator[str]:
        if isinstance(self.aim, Contrast):
            yield from self._about_the_contrast(self.aim)
        yield self._about_the_pilot() if self.aim.answers.name else self._about_the_model()
        if self.aim.share_excluded:
            yield f"As there, {self.aim.share_excluded:.0%} of the people are excluded."
        if isinstance(self.aim, JudgementFit) and "outlier" in self.aim.plan.exclude:
            yield "Outliers are dropped as in the report."
        if isinstance(self.aim, ChoiceFit) and self.aim.task == "play":
            yield from self._about_play(self.aim)

    def _about_the_contrast(self, aim: Contrast) -> Iterator[str]:
        size = f"a ratio of {math.exp(aim.size):.3g}" if _is_a_ratio(aim) else f"{aim.size:.3g}"
        spreads = abs(aim.size) / self.outlook.spread if self.outlook.spread else math.inf
        default = (
            "" if self.forecaster.request.size else " No size was given, so this is a default."
        )
        yield (
            f"The true difference is {size}, which is {spreads:.2g} standard deviations of "
            f"people's values for one game.{default} It is the same in every game. If it varies "
            "between games, the chance is lower, and only more games make up for that."
        )
        if aim.family > 1:
            advice = " Planning it would raise its chance." * (
                aim.question.key not in self.forecaster.plan.contrasts
            )
            yield (
                f"It is one of {aim.family:,} contrasts under Holm's correction, and the others "
                f"show nothing.{advice}"
            )

    def _about_the_pilot(self) -> str:
        assert self.forecaster.pilot
        pilot = self.forecaster.pilot.name
        is_simulated = self.forecaster.pilot.source.participant_kind == "simulated"
        who = "simulated participants" if is_simulated else "people"
        sentence = f"Answers vary between people and games as they did among the {who} of {pilot}."
        if isinstance(self.aim, Contrast):
            return sentence
        return (
            f"{sentence} Both agents fit as well as they did there. That fit is taken as exact, so "
            "a pilot with few games can give a chance that is far off."
        )

    def _about_the_model(self) -> str:
        truth = Legend().name(str(self.forecaster.truth))
        return (
            f"Everybody answers exactly as a simulated participant with the agent {truth} does. "
            "Real people differ from it and from each other, so this is optimistic. For a "
            "realistic answer, take the noise from a pilot, or from a published study that a "
            "superuser has shared with you."
        )

    def _about_play(self, aim: ChoiceFit) -> Iterator[str]:
        if not aim.against_model:
            yield "Everybody finds a partner."
        if not aim.answers.name:
            yield "Matches are played to their end, with no draw agreed and no clock."
            if any(len(part.opponents) > 1 for part in self.forecaster.blueprint.parts):
                yield "Each rung of the ladder is met equally often."
