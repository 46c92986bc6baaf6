"""Flags on people and on judgements. Nothing is deleted: analyses leave out what is flagged."""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

Row = Mapping[str, Any]  # of an export's table, with None for an empty cell

DISTANCES = ("sliders", "payoff")  # for outliers among outcome judgements
REASONS = {
    "researcher": "excluded by a researcher",
    "withdrew": "withdrew from the study",
    "erased": "erased at their request",
    "standard_answers": "80% or more of their sliders after matches were near 0, 50 or 100",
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


@dataclass(slots=True)
class _Person:
    name: str
    kind: str
    kept: bool
    note: str | None
    gone: bool = False
    sliders: int = 0  # after matches
    standard: int = 0

    def flag(self, reason: str, game: str | None = None) -> Flag:
        applied = not self.kept or reason in BEYOND_OVERRIDE
        self.gone |= applied and not game
        return Flag(self.name, self.kind, game, reason, applied, self.note)


class _Peers:
    """Judgements that are compared with each other. A large study has many, so they are packed."""

    def __init__(self) -> None:
        self.people: list[_Person] = []
        self.points = array("h")  # two numbers each


def is_standard(value: int) -> bool:
    return value < 10 or 45 < value < 55 or value > 90


def flag_exclusions(
    people: Iterable[Row], judgements: Iterable[Row], study: Row, *, distance: str = "sliders"
) -> list[Flag]:
    """From participants.csv, judgements.csv and study.json. Each filter sees what the last left."""
    known, flags, in_play = {}, [], study["kind"] == "play"
    for row in people:
        name, kind = row["participant"], sys.intern(row["participant_kind"])
        known[name] = _Person(name, kind, row["decision"] == "keep", row["decision_note"])
        if reason := _gone_for(row):
            flags.append(known[name].flag(reason))
    groups: dict[tuple[Any, ...], _Peers] = defaultdict(_Peers)
    for row in judgements:
        person, sliders = known[row["participant"]], _given(row, "win", "draw", "fun")
        # With no skill, no match came before it, or its round is incomplete.
        if skills := _given(row, *(["opponent_skill"] if in_play else ["p1_skill", "p2_skill"])):
            person.sliders += len(sliders + skills)
            person.standard += sum(map(is_standard, sliders + skills))
        peers = groups[person.kind, in_play and row["played_by"], row["condition"], row["game"]]
        peers.people.append(person)
        peers.points.extend(_point(sliders, distance))
    for person in known.values():
        if not person.gone and 5 * person.standard >= 4 * person.sliders > 0:
            flags.append(person.flag("standard_answers"))
    if not (study["citation"] and study["kind"] == "rating"):  # those come already filtered
        for (*_, game), peers in groups.items():
            flags += [person.flag("outlier", game) for person in _outliers(peers)]
    return flags


def _gone_for(person: Row) -> str | None:
    if person.get("erased_at"):
        return "erased"
    if person["status"] == "withdrew":
        return "withdrew"
    return "researcher" if person["decision"] == "exclude" else None


def _given(row: Row, *names: str) -> list[int]:
    return [int(row[name]) for name in names if row.get(name) is not None]


def _point(sliders: list[int], distance: str) -> list[int]:
    if distance == "payoff" and len(sliders) == 2:
        return [(100 - sliders[1]) * (2 * sliders[0] - 100), 0]
    return [*sliders, 0, 0][:2]


def _outliers(peers: _Peers) -> list[_Person]:
    """Distances are scaled to whole numbers, so that ties are exact. The earlier one goes first."""
    left = np.flatnonzero([not person.gone for person in peers.people])
    points = np.array(peers.points, np.int64).reshape(-1, 2)[left]
    far = np.abs(len(left) * points - points.sum(0)).sum(1)
    return [peers.people[at] for at in left[np.argsort(-far, kind="stable")[: len(left) // 10]]]
