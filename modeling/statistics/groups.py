"""A design's comparisons, made on the groups that the data have."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.comparisons import BLOCK, PLACE, Design, Group, Question, Term, signs_of
from modeling.statistics.differences import Difference, GroupModel

_FEWEST_CLUSTERS = 2  # in a group, or its spread is unknown


class Comparison(NamedTuple):
    blocks: tuple[str, ...]
    terms: tuple[Term, ...]  # two make a difference of differences
    difference: Difference | None  # None if the data cannot give it
    people: int


def compare(rows: pd.DataFrame, design: Design, measure: ComparedMeasure) -> Iterator[Comparison]:
    """`rows` are the measure's, with each person's `cluster`, levels and orders."""
    keys = [key for key in design.blocks if key in set(rows.block.unique())]
    for key in keys:
        if design.acting_on(key):
            yield from _of_arms(rows, key, design).compare_each(design.between_arms(key))
    for change in design.changes(keys, measure):
        yield from _of_blocks(rows, change, design).compare_each(design.between_blocks(change))
    for shuffle, shuffled in design.shuffles.items():
        present = tuple(key for key in shuffled if key in keys)
        if present:
            groups = _of_places(rows, present, design)
            yield from groups.compare_each(design.between_places(shuffle))


def compare_one(rows: pd.DataFrame, design: Design, question: Question) -> Comparison | None:
    """As `compare` would. None if some side has nobody."""
    first = question.terms[0]
    if first.column == BLOCK:
        groups = _of_blocks(rows, first, design)
    elif first.column == PLACE:
        groups = _of_places(rows, question.blocks, design)
    else:
        groups = _of_arms(rows, question.blocks[0], design)
    return groups.compare(question.terms)


def with_places(rows: pd.DataFrame, shuffle: str) -> pd.DataFrame:
    places = [
        order.split().index(key) + 1 if key in order.split() else ""
        for key, order in zip(rows.block, rows[f"order_{shuffle}"], strict=True)
    ]
    return rows.assign(**{PLACE: places})


def _of_arms(rows: pd.DataFrame, key: str, design: Design) -> "_Groups":
    return _Groups(rows[rows.block == key], design.acting_on(key), (key,))


def _of_blocks(rows: pd.DataFrame, change: Term, design: Design) -> "_Groups":
    """Of those who had both, so that who dropped out makes no difference between them."""
    keys = (change.base, change.other)
    rows = rows[rows.block.isin(keys)]
    had_both = rows.groupby("participant").block.transform("nunique") == len(keys)
    if not had_both.any():  # each arm skips one of them
        return _Groups(rows, [BLOCK], keys)
    return _Groups(rows[had_both], [BLOCK, *design.acting_on(*keys)], keys)


def _of_places(rows: pd.DataFrame, keys: tuple[str, ...], design: Design) -> "_Groups":
    """Each block is compared with itself in another place."""
    placed = with_places(rows[rows.block.isin(keys)], design.blocks[keys[0]]["shuffle"])
    return _Groups(placed, [BLOCK, PLACE], keys)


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

    def compare_each(self, candidates: Iterable[tuple[Term, ...]]) -> Iterator[Comparison]:
        return filter(None, map(self.compare, candidates))

    def compare(self, terms: tuple[Term, ...]) -> Comparison | None:
        """None if some side has nobody: an arm may leave the block out."""
        if not self._weights(terms, self.met):
            return None
        weights = self._weights(terms, self.members)
        if not weights:
            return Comparison(self.blocks, terms, None, 0)
        difference = self.model.difference(np.array([weights.get(key, 0) for key in self.members]))
        members = np.concatenate([self.members[key] for key in weights])
        people = len(set(self.rows.participant.to_numpy()[members]))
        return Comparison(self.blocks, terms, difference, people)

    def _weights(self, terms: Sequence[Term], groups: Collection[Group]) -> dict[Group, float]:
        """The values of the other columns count equally, wherever they have all of the sides."""
        signs = dict(signs_of(terms, self.columns, groups))
        return {group: sign * 2 ** len(terms) / len(signs) for group, sign in signs.items()}
