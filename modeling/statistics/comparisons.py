"""Which comparisons a design asks for: between arms, between a person's blocks, and of order."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.statistics.blocks import blocks_changed
from modeling.statistics.differences import Difference, GroupModel

BLOCK = "block"
PLACE = "place"  # in a shuffled order, from 1
_FACTOR = "factor_"
_FEWEST_CLUSTERS = 2  # in a group, or its spread is unknown


class Term(NamedTuple):
    """`other` less `base`, which are values of a column: BLOCK, PLACE or a factor's."""

    column: str
    base: Any
    other: Any

    @property
    def factor(self) -> str:
        return self.column.removeprefix(_FACTOR)


class Comparison(NamedTuple):
    blocks: tuple[str, ...]
    terms: tuple[Term, ...]  # two make a difference of differences
    difference: Difference | None  # None if the data cannot give it
    people: int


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

    def pairs(self, column: str) -> list[Term]:
        return [Term(column, *levels) for levels in combinations(self.levels[column], 2)]

    def against_first(self, column: str) -> list[Term]:
        first, *others = self.levels[column]
        return [Term(column, first, other) for other in others]


def compare(rows: pd.DataFrame, design: Design, *, across_tasks: bool) -> Iterator[Comparison]:
    """`rows` are one measure's, with each person's `cluster`, levels and orders."""
    keys = [key for key in design.blocks if key in set(rows.block.unique())]
    for key in keys:
        yield from _between_arms(rows[rows.block == key], key, design)
    for first, second in combinations(keys, 2):
        if across_tasks or design.blocks[first]["task"] == design.blocks[second]["task"]:
            yield from _between_blocks(rows, Term(BLOCK, first, second), design)
    for name, shuffled in design.shuffles.items():
        yield from _between_places(rows[rows.block.isin(shuffled)], name, design)


def with_places(rows: pd.DataFrame, shuffle: str) -> pd.DataFrame:
    places = [
        order.split().index(key) + 1 if key in order.split() else ""
        for key, order in zip(rows.block, rows[f"order_{shuffle}"], strict=True)
    ]
    return rows.assign(**{PLACE: places})


def _between_arms(rows: pd.DataFrame, key: str, design: Design) -> Iterator[Comparison]:
    factors = design.acting_on(key)
    if not factors:
        return
    groups = _Groups(rows, factors, (key,))
    for factor in factors:
        for term in design.pairs(factor):
            yield from groups.compare(term)
    for first, second in combinations(factors, 2):
        for terms in product(design.against_first(first), design.against_first(second)):
            yield from groups.compare(*terms)


def _between_blocks(rows: pd.DataFrame, change: Term, design: Design) -> Iterator[Comparison]:
    """Of those who had both, so that who dropped out makes no difference between them."""
    keys = (change.base, change.other)
    rows = rows[rows.block.isin(keys)]
    had_both = rows.groupby("participant").block.transform("nunique") == len(keys)
    if not had_both.any():  # each arm skips one of them
        yield from _Groups(rows, [BLOCK], keys).compare(change)
        return
    rows = rows[had_both]
    factors = design.acting_on(*keys)
    groups = _Groups(rows, [BLOCK, *factors], keys)
    yield from groups.compare(change)
    for factor in factors:
        for term in design.pairs(factor):
            yield from groups.compare(change, term)


def _between_places(rows: pd.DataFrame, shuffle: str, design: Design) -> Iterator[Comparison]:
    """Each block is compared with itself in another place."""
    if rows.empty:
        return
    shuffled = design.shuffles[shuffle]
    present = tuple(key for key in shuffled if key in set(rows.block.unique()))
    groups = _Groups(with_places(rows, shuffle), [BLOCK, PLACE], present)
    for places in combinations(range(1, len(shuffled) + 1), 2):
        yield from groups.compare(Term(PLACE, *places))


class _Groups:
    """A group is one value of each column. An empty value is a level that was never drawn."""

    def __init__(self, rows: pd.DataFrame, columns: Sequence[str], blocks: tuple[str, ...]) -> None:
        self.columns = list(columns)
        self.blocks = blocks
        by_group = rows.groupby(self.columns, sort=False)
        self.met = {
            (key if isinstance(key, tuple) else (key,)): members
            for key, members in by_group.indices.items()
        }
        clusters = rows.cluster.to_numpy()
        self.members = {
            key: members
            for key, members in self.met.items()
            if "" not in key and len(set(clusters[members])) >= _FEWEST_CLUSTERS
        }
        self.rows = rows

    @cached_property
    def model(self) -> GroupModel:
        members = list(self.members.values())
        rows = self.rows.iloc[np.concatenate(members)]
        groups = np.repeat(np.arange(len(members)), list(map(len, members)))
        clusters = rows.cluster.to_numpy()
        return GroupModel(rows.value.to_numpy(), groups, clusters, rows.game.to_numpy())

    def compare(self, *terms: Term) -> Iterator[Comparison]:
        """Nothing, if some side has nobody: an arm may leave the block out."""
        if not self._weights(terms, self.met):
            return
        weights = self._weights(terms, self.members)
        if not weights:
            yield Comparison(self.blocks, terms, None, 0)
            return
        difference = self.model.difference(np.array([weights.get(key, 0) for key in self.members]))
        members = np.concatenate([self.members[key] for key in weights])
        people = len(set(self.rows.participant.to_numpy()[members]))
        yield Comparison(self.blocks, terms, difference, people)

    def _weights(self, terms: Sequence[Term], groups: Mapping[Any, Any]) -> dict[Any, float]:
        """The values of the other columns count equally, wherever they have all of the sides."""
        signs = {}
        for key in groups:
            sides = dict(self._sides(key, terms))
            if key in sides and sides.keys() <= groups.keys():
                signs[key] = sides[key]
        return {key: sign * 2 ** len(terms) / len(signs) for key, sign in signs.items()}

    def _sides(self, key: tuple[Any, ...], terms: Sequence[Term]) -> Iterator[tuple[Any, int]]:
        """The groups that are like this one but for the terms, each with its sign."""
        for signs in product((-1, 1), repeat=len(terms)):
            values = dict(zip(self.columns, key, strict=True))
            for term, sign in zip(terms, signs, strict=True):
                values[term.column] = term.other if sign > 0 else term.base
            yield tuple(values.values()), math.prod(signs)
