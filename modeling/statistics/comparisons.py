"""Which comparisons a design asks for: between arms, between a person's blocks, and of order."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

from modeling.statistics.blocks import blocks_changed
from modeling.statistics.compared import ComparedMeasure

BLOCK = "block"
PLACE = "place"  # in a shuffled order, from 1
_FACTOR = "factor_"
Group = tuple[Any, ...]  # one value of each of some columns


class Term(NamedTuple):
    """`other` less `base`, which are values of a column: BLOCK, PLACE or a factor's."""

    column: str
    base: Any
    other: Any

    @property
    def factor(self) -> str:
        return self.column.removeprefix(_FACTOR)

    @property
    def label(self) -> str:
        sides = f"{self.other} vs {self.base}"
        return sides if self.column == BLOCK else f"{self.factor} {sides}"


class Question(NamedTuple):
    """A contrast as a design asks it, before there are data."""

    measure: ComparedMeasure
    blocks: tuple[str, ...]
    terms: tuple[Term, ...]  # two make a difference of differences
    study: str = ""  # empty unless a report is on several

    @property
    def places(self) -> list[str]:
        """The blocks that it is in, unless it is between them."""
        return [] if self.terms[0].column == BLOCK else list(self.blocks)

    @property
    def label(self) -> str:
        label = " × ".join(term.label for term in self.terms)
        if self.places:
            label += f" in {', '.join(self.places)}"
        return f"{self.study}: {label}" if self.study else label

    @property
    def key(self) -> str:
        """Its name in results.csv and in a plan."""
        ratio = "_ratio" if self.measure.is_time else ""
        return f"{self.measure.key}{ratio}: {self.label}"

    @property
    def name(self) -> str:
        return f"{self.measure.words} ({self.label})"


class Design:
    """What contrasts need of study.json."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.blocks = {block["key"]: block for block in settings.get("blocks", ())}
        self._overrides = settings.get("factors", {})
        self.levels: dict[str, list[str]] = {}  # by column
        for arm in settings.get("arms", {}).values():
            for factor, level in arm.items():
                levels = self.levels.setdefault(_FACTOR + factor, [])
                if level not in levels:
                    levels.append(level)
        if "condition" not in self._overrides:
            # Its arms answer different questions, and the paper pools their play.
            self.levels.pop(f"{_FACTOR}condition", None)

    @property
    def factors(self) -> list[str]:
        return [column.removeprefix(_FACTOR) for column in self.levels]

    @cached_property
    def shuffles(self) -> dict[str, list[str]]:
        shuffles: dict[str, list[str]] = {}
        for key, block in self.blocks.items():
            if block.get("shuffle"):
                shuffles.setdefault(block["shuffle"], []).append(key)
        return shuffles

    def acting_on(self, *keys: str) -> list[str]:
        """The factors' columns. Before a factor has changed anything, its arms differ by chance."""
        order = list(self.blocks)
        mates = [mate for same in self.shuffles.values() if set(same) & set(keys) for mate in same]
        so_far = set(order[: 1 + max(map(order.index, [*keys, *mates]))])
        return [column for column in self.levels if so_far & self._changed_by(column)]

    def _changed_by(self, column: str) -> set[str]:
        factor = column.removeprefix(_FACTOR)
        if factor in self._overrides:
            changed = blocks_changed(self._overrides[factor])
        else:
            changed = {key for key, block in self.blocks.items() if block.get(factor) == "both"}
        return changed or set(self.blocks)

    def between_arms(self, key: str) -> Iterator[tuple[Term, ...]]:
        factors = self.acting_on(key)
        for factor in factors:
            for term in self._pairs(factor):
                yield (term,)
        for first, second in combinations(factors, 2):
            yield from product(self._against_first(first), self._against_first(second))

    def changes(self, keys: Sequence[str], measure: ComparedMeasure) -> Iterator[Term]:
        """From each of these blocks to each later one."""
        for first, second in combinations(keys, 2):
            # The time to think about rules is not comparable with the time to look over a match.
            if not measure.is_time or self.blocks[first]["task"] == self.blocks[second]["task"]:
                yield Term(BLOCK, first, second)

    def between_blocks(self, change: Term) -> Iterator[tuple[Term, ...]]:
        """The change itself, and how it differs between levels."""
        yield (change,)
        for factor in self.acting_on(change.base, change.other):
            for term in self._pairs(factor):
                yield change, term

    def between_places(self, shuffle: str) -> Iterator[tuple[Term, ...]]:
        for places in combinations(range(1, len(self.shuffles[shuffle]) + 1), 2):
            yield (Term(PLACE, *places),)

    def _pairs(self, column: str) -> list[Term]:
        return [Term(column, *levels) for levels in combinations(self.levels[column], 2)]

    def _against_first(self, column: str) -> list[Term]:
        first, *others = self.levels[column]
        return [Term(column, first, other) for other in others]


def signs_of(
    terms: Sequence[Term], columns: Sequence[str], groups: Collection[Group]
) -> Iterator[tuple[Group, int]]:
    """The groups that the terms compare: those whose counterparts on all sides are there too."""
    if any(term.column not in columns for term in terms):
        return
    for group in groups:
        sides = dict(_sides(group, terms, columns))
        if group in sides and all(side in groups for side in sides):
            yield group, sides[group]


def _sides(
    group: Group, terms: Sequence[Term], columns: Sequence[str]
) -> Iterator[tuple[Group, int]]:
    """The groups that are like this one but for the terms, each with its sign."""
    for signs in product((-1, 1), repeat=len(terms)):
        values = dict(zip(columns, group, strict=True))
        for term, sign in zip(terms, signs, strict=True):
            values[term.column] = term.other if sign > 0 else term.base
        yield tuple(values.values()), math.prod(signs)
