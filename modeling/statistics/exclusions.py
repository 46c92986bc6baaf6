"""Flags on people and on judgements. Nothing is deleted: analyses leave out what is flagged."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from modeling.statistics.blocks import blocks_changed

Row = Mapping[str, Any]  # of an export's table, with None for an empty cell
_Drawn = tuple[tuple[str, str | None], ...]  # a person's levels and orders, with their columns

DISTANCES = ("sliders", "payoff")  # for outliers among outcome judgements
REASONS = {
    "researcher": "excluded by a researcher",
    "withdrew": "withdrew from the study",
    "erased": "erased at their request",
    "standard_answers": "80% or more of their sliders after matches were near 0, 50 or 100",
    "cut_short": "an earlier block of theirs ended early, so they lack the others' experience",
    "outlier": "among the tenth of this game's judgements that are farthest from the others",
}
BEYOND_OVERRIDE = ("withdrew", "erased")
OF_ALL_DATA = ("researcher", *BEYOND_OVERRIDE)  # the others concern judgements alone


@dataclass(frozen=True, slots=True)
class Flag:
    participant: str
    participant_kind: str
    game: str | None  # None for the whole person
    reason: str
    applied: bool  # False if a researcher has overridden it
    note: str | None
    block: str | None = None  # None for the whole person, and in an export that has no blocks
    round: int | None = None  # likewise


@dataclass(slots=True)
class _Person:
    name: str
    kind: str
    kept: bool  # by a researcher's decision
    note: str | None
    drawn: _Drawn
    excluded: bool = False
    sliders_after_matches: int = 0
    standard_sliders: int = 0

    def flag(
        self,
        reason: str,
        game: str | None = None,
        block: str | None = None,
        round: int | None = None,
    ) -> Flag:
        applied = not self.kept or reason in BEYOND_OVERRIDE
        if applied and game is None:
            self.excluded = True
        return Flag(self.name, self.kind, game, reason, applied, self.note, block, round)

    @property
    def gives_standard_answers(self) -> bool:
        total = self.sliders_after_matches
        return total > 0 and 5 * self.standard_sliders >= 4 * total


class _Comparison(NamedTuple):
    """What judgements must share to be compared with each other."""

    block: str | None
    participant_kind: str
    played_by: str | None
    condition: str
    game: str
    round: int | None  # so that a person counts once
    treatment: tuple[str | None, ...]  # so that a true difference makes nobody an outlier


class _Peers:
    """Judgements that are compared with each other. A large study has many, so they are packed."""

    def __init__(self) -> None:
        self.people: list[_Person] = []
        self.points = array("h")  # two numbers each


def is_standard(value: int) -> bool:
    return value < 10 or 45 < value < 55 or value > 90


def is_treatment(column: str) -> bool:
    """Whether this column of participants.csv says what the design gave a person."""
    return column == "arm" or column.startswith(("factor_", "order_"))


def flag_exclusions(
    people: Iterable[Row], judgements: Iterable[Row], study: Row, *, distance: str = "sliders"
) -> list[Flag]:
    """From participants.csv, judgements.csv and study.json.

    People whom an earlier rule excludes are not looked at by the later ones.
    """
    flags = []
    known = {}
    for row in people:
        person = _Person(
            name=row["participant"],
            kind=sys.intern(row["participant_kind"]),
            kept=row["decision"] == "keep",
            note=row["decision_note"],
            drawn=tuple((name, row[name]) for name in row if is_treatment(name)),
        )
        known[person.name] = person
        reason = _reason_to_exclude(row)
        if reason:
            flags.append(person.flag(reason))

    tasks = {block["key"]: block["task"] for block in study.get("blocks", ())}
    groups: dict[_Comparison, _Peers] = defaultdict(_Peers)
    treatment_until = cache(partial(_treatment_until, study))
    after_cut_short = []
    for row in judgements:
        person = known[row["participant"]]
        block = row.get("block")
        round = row.get("round")
        task = tasks.get(block, study["kind"])
        sliders = _given(row, "win", "draw", "fun")
        # Only a complete judgement after a match has a rating of skill.
        skills = _given(row, "opponent_skill", "p1_skill", "p2_skill")
        if skills:
            person.sliders_after_matches += len(sliders + skills)
            person.standard_sliders += sum(map(is_standard, sliders + skills))
        if row.get("after_cut_short"):
            after_cut_short.append((person, row["game"], block, round))
            if not person.kept:
                continue
        if study["citation"] and task == "rating":
            continue  # the authors of published ratings have already removed the outliers
        played_by = row["played_by"] if task == "play" else None
        treatment = treatment_until(block, person.drawn)
        shared = _Comparison(
            block, person.kind, played_by, row["condition"], row["game"], round, treatment
        )
        peers = groups[shared]
        peers.people.append(person)
        peers.points.extend(_point(sliders, distance))

    for person in known.values():
        if not person.excluded and person.gives_standard_answers:
            flags.append(person.flag("standard_answers"))
    for person, game, block, round in after_cut_short:
        if not person.excluded:
            flags.append(person.flag("cut_short", game, block, round))
    for shared, peers in groups.items():
        for person in _outliers(peers):
            flags.append(person.flag("outlier", shared.game, shared.block, shared.round))
    return flags


def _treatment_until(study: Row, key: str | None, drawn: _Drawn) -> tuple[str | None, ...]:
    """Somebody's blocks up to this one, in their order, and their levels that changed those.

    Only the factors that the design names count. Those that `ask: both` and `opponents: both`
    make act through a judgement's own `condition` and `played_by`.
    """
    columns = dict(drawn)
    keys: list[str] = []
    for block in study.get("blocks", ()):
        if key in keys:
            break
        order = columns.get(f"order_{block.get('shuffle')}") or block["key"]
        keys += [other for other in order.split() if other not in keys]
    met = keys[: keys.index(key) + 1] if key in keys else keys
    levels = []
    for factor, changes in study.get("factors", {}).items():
        changed = blocks_changed(changes)
        if not changed or changed.intersection(met):  # as in contrasts, which test such a factor
            levels.append(columns.get(f"factor_{factor}"))
    return *met, *levels


def _reason_to_exclude(person: Row) -> str | None:
    if person.get("erased_at"):
        return "erased"
    if person["status"] == "withdrew":
        return "withdrew"
    return "researcher" if person["decision"] == "exclude" else None


def _given(row: Row, *names: str) -> list[int]:
    return [int(row[name]) for name in names if row.get(name) is not None]


def _point(sliders: list[int], distance: str) -> list[int]:
    """A judgement as two coordinates. One that has a single number gets 0 as its second."""
    if distance == "payoff" and len(sliders) == 2:
        win, draw = sliders
        return [(100 - draw) * (2 * win - 100), 0]
    return [*sliders, 0, 0][:2]


def _outliers(peers: _Peers) -> list[_Person]:
    """Distances are scaled to whole numbers, so that ties are exact. The earlier one goes first."""
    remaining = np.flatnonzero([not person.excluded for person in peers.people])
    points = np.array(peers.points, np.int64).reshape(-1, 2)[remaining]
    distances = np.abs(len(remaining) * points - points.sum(0)).sum(1)
    farthest = np.argsort(-distances, kind="stable")[: len(remaining) // 10]
    return [peers.people[index] for index in remaining[farthest]]
