"""A contrast as a name, a row and a sentence, and what a report says of them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from modeling.statistics.clustered import FEWEST_ITEMS
from modeling.statistics.compared import DISTANCE, ComparedMeasure
from modeling.statistics.comparisons import BLOCK, PLACE, Question, Term
from modeling.statistics.differences import Difference
from modeling.statistics.groups import Comparison

LEVEL = 0.05  # the chance of any false report in a family
_MOST_REPORTED = 6  # sentences
_MOST_UNCLEAR = 4
_MOST_PLANNED = 12


@dataclass(frozen=True)
class Contrast:
    study: str  # empty in a report on one
    measure: ComparedMeasure
    comparison: Comparison
    p_holm: float = math.nan
    is_planned: bool = False

    @property
    def difference(self) -> Difference:
        assert self.comparison.difference
        return self.comparison.difference

    @property
    def is_reported(self) -> bool:
        return self.p_holm < LEVEL

    @property
    def figures(self) -> tuple[float, float, float]:
        """The estimate and its interval. Times differ by a ratio."""
        estimate, low, high = self.difference[:3]
        if self.measure.is_time:
            return math.exp(estimate), math.exp(low), math.exp(high)
        return estimate, low, high

    @property
    def question(self) -> Question:
        return Question(self.measure, self.comparison.blocks, self.comparison.terms, self.study)

    @property
    def key(self) -> str:
        """For results.csv."""
        return self.question.key

    @property
    def key_in_a_plan(self) -> str:
        return self.question._replace(study="").key

    @property
    def row(self) -> dict[str, Any]:
        return {
            "measure": self.measure.words,
            "contrast": self.question.label,
            "scale": "ratio" if self.measure.is_time else "difference",
            **dict(zip(("estimate", "low", "high"), self.figures, strict=True)),
            "p": self.difference.p,
            "p_holm": self.p_holm,
            "reported": self.is_reported,
            "people": self.comparison.people,
            "games": self.difference.games if self.measure.unit else None,
            "units": self.measure.axis,
            "planned": self.is_planned,
            "study": self.study,
            "key": self.key_in_a_plan,
        }

    @property
    def line(self) -> dict[str, str]:
        """For the report's table."""
        estimate, low, high = self._written(*self.figures)
        sign = "×" if self.measure.is_time else ""
        return {
            "measure": self.measure.words,
            "contrast": self.question.label,
            "family": "planned" if self.is_planned else "exploratory",
            "estimate [95%]": f"{sign}{estimate} [{low}, {high}]",
            "corrected": f"p {_p(self.p_holm)}" + (" *" if self.is_reported else ""),
        }

    @property
    def sentence(self) -> str:
        estimate, low, high = self.figures
        if self.measure.is_time:
            size, low_text, high_text = self._written(estimate, low, high)
            verb = f"{size} times as great"
            link = "as"
        else:
            verb, low_text, high_text = map(_higher_or_lower, self._written(estimate, low, high))
            link = "than"
        last = self.comparison.terms[-1]
        return (
            f"{self._subject} is {verb} {_side(last, last.other)} {link} {_side(last, last.base)} "
            f"(95% interval {low_text} to {high_text}; corrected p {_p(self.p_holm)}; "
            f"{self._scope})."
        )

    @property
    def _subject(self) -> str:
        subject = self.measure.words
        if self.question.places:
            subject += " in " + ", ".join(f"“{key}”" for key in self.question.places)
        if self.study:
            subject += f" ({self.study})"
        if len(self.comparison.terms) == 1:
            return subject
        first = self.comparison.terms[0]
        if first.column == BLOCK:
            return f"{subject}: the change from “{first.base}” to “{first.other}”"
        return f"{subject}: the effect of {first.factor} “{first.other}” against “{first.base}”"

    @property
    def _scope(self) -> str:
        people = f"{self.comparison.people:,} participants"
        games = self.difference.games
        unit = self.measure.unit
        if not unit:
            return people
        if games >= FEWEST_ITEMS:
            return f"{people}, {games:,} {unit}s"
        return f"{people}, for {f'this {unit}' if games == 1 else f'these {games} {unit}s'} only"

    def _written(self, estimate: float, low: float, high: float) -> list[str]:
        """With the decimals that give the interval's margin two digits, up to four."""
        decimals = min(4, max(0, 1 - math.floor(math.log10((high - low) / 2))))
        return [f"{value:z,.{decimals}f}" for value in (estimate, low, high)]


def summarise(tested: Sequence[Contrast], planned_count: int = 0) -> list[str]:
    """The planned contrasts, whatever they show; then the others, as exploratory."""
    planned = [contrast for contrast in tested if contrast.is_planned]
    others = [contrast for contrast in tested if not contrast.is_planned]
    if not planned_count:
        count = _count(others, f"{_were(len(others))} looked at")
        first = f"{count} Nothing was planned, so all of this is exploratory."
        return [first, *_differences(others), *_leading(others)]
    sentences = [_count(planned, f"{_were(planned_count)} planned")]
    if len(planned) < planned_count:
        sentences[0] += f" Of those planned, {planned_count - len(planned)} cannot be estimated."
    for contrast in planned[:_MOST_PLANNED]:
        mark = "Planned" if contrast.is_reported else "Planned, and could be chance"
        sentences.append(f"{mark}: {contrast.sentence}")
    if len(planned) > _MOST_PLANNED:
        sentences.append(f"The table has {len(planned) - _MOST_PLANNED} more that were planned.")
    if others:
        explored = _count(others, f"{_were(len(others))} also looked at")
        sentences.append(f"Exploratory, and corrected as a family of their own: {explored}")
        sentences += _differences(others, "Exploratory: ")
    return sentences


def _differences(family: Sequence[Contrast], mark: str = "") -> list[str]:
    reported = [contrast for contrast in family if contrast.is_reported]
    sentences = [mark + contrast.sentence for contrast in reported[:_MOST_REPORTED]]
    if len(reported) > _MOST_REPORTED:
        sentences.append(f"The table marks {len(reported) - _MOST_REPORTED} more.")
    return sentences


def _leading(family: Sequence[Contrast]) -> list[str]:
    """Most studies ask about the first measure and the model's fit, so these are never left out."""
    leading = [contrast for contrast in family if contrast.measure in (family[0].measure, DISTANCE)]
    unclear = [contrast for contrast in leading if not contrast.is_reported]
    # Simple differences say more than interactions.
    unclear.sort(key=lambda contrast: len(contrast.comparison.terms))
    return [f"Could be chance: {contrast.sentence}" for contrast in unclear[:_MOST_UNCLEAR]]


def _were(count: int) -> str:
    return "1 contrast was" if count == 1 else f"{count:,} contrasts were"


def _count(family: Sequence[Contrast], opening: str) -> str:
    reported = sum(contrast.is_reported for contrast in family)
    found = {0: "none shows", 1: "1 shows"}.get(reported, f"{reported:,} show")
    sentence = (
        f"{opening}, and {found} a difference after Holm's correction, which holds "
        f"the chance of any false report among them to {LEVEL:.0%}."
    )
    if reported or not family:
        return sentence
    return f"{sentence} The intervals say how large one could still be."


def _higher_or_lower(difference: str) -> str:
    """In words, so that no end of an interval can be read with the wrong sign."""
    return f"{difference[1:]} lower" if difference.startswith("-") else f"{difference} higher"


def _side(term: Term, value: Any) -> str:
    if term.column == BLOCK:
        return f"in “{value}”"
    if term.column == PLACE:
        return f"at place {value} in the order"
    return f"with {term.factor} “{value}”"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"
