"""A contrast as a name, a row and a sentence, and what a report says of them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from modeling.statistics.clustered import FEWEST_ITEMS
from modeling.statistics.comparisons import BLOCK, PLACE, Comparison, Term
from modeling.statistics.differences import Difference
from modeling.statistics.measures import DISTANCE, ComparedMeasure

LEVEL = 0.05  # the chance of any false report
_MOST_REPORTED = 6  # sentences
_MOST_UNCLEAR = 4


@dataclass(frozen=True)
class Contrast:
    study: str  # empty in a report on one
    measure: ComparedMeasure
    comparison: Comparison
    p_holm: float = math.nan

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
    def places(self) -> list[str]:
        """The blocks that it is in, unless it is between them."""
        return [] if self.comparison.terms[0].column == BLOCK else list(self.comparison.blocks)

    @property
    def label(self) -> str:
        label = " × ".join(map(_label, self.comparison.terms))
        if self.places:
            label += f" in {', '.join(self.places)}"
        return f"{self.study}: {label}" if self.study else label

    @property
    def key(self) -> str:
        """For results.csv."""
        ratio = "_ratio" if self.measure.is_time else ""
        return f"{self.measure.key}{ratio}: {self.label}"

    @property
    def name(self) -> str:
        return f"{self.measure.words} ({self.label})"

    @property
    def row(self) -> dict[str, Any]:
        return {
            "measure": self.measure.words,
            "contrast": self.label,
            "scale": "ratio" if self.measure.is_time else "difference",
            **dict(zip(("estimate", "low", "high"), self.figures, strict=True)),
            "p": self.difference.p,
            "p_holm": self.p_holm,
            "reported": self.is_reported,
            "people": self.comparison.people,
            "games": self.difference.games if self.measure.unit else None,
        }

    @property
    def line(self) -> dict[str, str]:
        """For the report's table."""
        estimate, low, high = self._written(*self.figures)
        sign = "×" if self.measure.is_time else ""
        return {
            "measure": self.measure.words,
            "contrast": self.label,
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
            bounds = (low, high) if estimate >= 0 else (-high, -low)
            size, low_text, high_text = self._written(abs(estimate), *bounds)
            verb = f"{size} {'higher' if estimate >= 0 else 'lower'}"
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
        if self.places:
            subject += " in " + ", ".join(f"“{key}”" for key in self.places)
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


def summarise(tested: Sequence[Contrast]) -> list[str]:
    """The differences; and anyway the first measure and the model's fit, as most studies ask."""
    reported = [contrast for contrast in tested if contrast.is_reported]
    sentences = [_count(len(tested), len(reported))]
    sentences += [contrast.sentence for contrast in reported[:_MOST_REPORTED]]
    if len(reported) > _MOST_REPORTED:
        sentences.append(f"The table marks {len(reported) - _MOST_REPORTED} more.")
    leading = [contrast for contrast in tested if contrast.measure in (tested[0].measure, DISTANCE)]
    unclear = [contrast for contrast in leading if not contrast.is_reported]
    # Simple differences say more than interactions.
    unclear.sort(key=lambda contrast: len(contrast.comparison.terms))
    for contrast in unclear[:_MOST_UNCLEAR]:
        sentences.append(f"Could be chance: {contrast.sentence}")
    return sentences


def _count(tested: int, reported: int) -> str:
    looked_at = "1 contrast was" if tested == 1 else f"{tested:,} contrasts were"
    found = {0: "none shows", 1: "1 shows"}.get(reported, f"{reported:,} show")
    sentence = (
        f"{looked_at} looked at, and {found} a difference after Holm's correction, which holds "
        f"the chance of any false report to {LEVEL:.0%}."
    )
    return sentence if reported else f"{sentence} The intervals say how large one could still be."


def _label(term: Term) -> str:
    if term.column == BLOCK:
        return f"{term.other} vs {term.base}"
    return f"{term.factor} {term.other} vs {term.base}"


def _side(term: Term, value: Any) -> str:
    if term.column == BLOCK:
        return f"in “{value}”"
    if term.column == PLACE:
        return f"at place {value} in the order"
    return f"with {term.factor} “{value}”"


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"
