"""Flags on people and on judgements. Nothing is deleted: analyses leave out what is flagged."""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from modeling.statistics.blocks import blocks_changed
from modeling.statistics.plan import Plan, plan_in

Row = Mapping[str, Any]  # of an export's table, with None for an empty cell
_Drawn = tuple[tuple[str, str | None], ...]  # a person's levels and orders, with their columns

# With fewer, people who answer in earnest often seem to give standard answers.
_FEWEST_SLIDERS = 8
REASONS = {
    "researcher": "excluded by a researcher",
    "withdrew": "withdrew from the study",
    "erased": "erased at their request",
    "missed_checks": "missed more attention checks than the plan allows",
    "incomplete": "has not completed the study, which the plan requires",
    "standard_answers": "80% or more of their sliders after matches were near 0, 50 or 100",
    "cut_short": "an earlier block of theirs ended early, so they lack the others' experience",
    "outlier": "among the tenth of this game's judgements that are farthest from the others",
}
BEYOND_OVERRIDE = ("withdrew", "erased")
# The other reasons concern judgements alone.
OF_ALL_DATA = ("researcher", *BEYOND_OVERRIDE, "missed_checks", "incomplete")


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
        return total >= _FEWEST_SLIDERS and 5 * self.standard_sliders >= 4 * total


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


def trimmed_by(study: Row) -> Literal["us", "authors"] | None:
    """Who takes the outliers out of a study's judgements, from its study.json."""
    # An older export has only a citation to say so, and only the published ratings were filtered.
    if study.get("already_filtered", study.get("citation") and study["kind"] == "rating"):
        return "authors"
    return "us" if "outlier" in plan_in(study.get("plan")).exclude else None


def flag_exclusions(
    people: Iterable[Row],
    judgements: Iterable[Row],
    study: Row,
    *,
    answers: Iterable[Row] = (),
    distance: str | None = None,
) -> list[Flag]:
    """From participants.csv, judgements.csv, study.json and survey_answers.csv.

    The study's plan says which rules apply, and gives the `distance` unless one is given here.
    People whom an earlier rule excludes are not looked at by the later ones.
    """
    plan = plan_in(study.get("plan"))
    misses = _missed_checks(answers) if "missed_checks" in plan.exclude else Counter()
    has_outliers = trimmed_by(study) == "us"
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
        for reason in _reasons_to_exclude(row, misses[person.name], plan):
            if not person.excluded:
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
        if skills and "standard_answers" in plan.exclude:
            person.sliders_after_matches += len(sliders + skills)
            person.standard_sliders += sum(map(is_standard, sliders + skills))
        if row.get("after_cut_short") and "cut_short" in plan.exclude:
            after_cut_short.append((person, row["game"], block, round))
            if not person.kept:
                continue
        if not has_outliers:
            continue
        played_by = row["played_by"] if task == "play" else None
        treatment = treatment_until(block, person.drawn)
        shared = _Comparison(
            block, person.kind, played_by, row["condition"], row["game"], round, treatment
        )
        peers = groups[shared]
        peers.people.append(person)
        peers.points.extend(point_of(sliders, distance or plan.outliers))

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


def _missed_checks(answers: Iterable[Row]) -> Counter[str]:
    """By person. An answer that is not checked, or that was declined, has no `correct`."""
    checked = (row for row in answers if row.get("correct") is not None)
    return Counter(row["participant"] for row in checked if not row["correct"])


def _reasons_to_exclude(person: Row, missed_checks: int, plan: Plan) -> Iterator[str]:
    if person.get("erased_at"):
        yield "erased"
    if person["status"] == "withdrew":
        yield "withdrew"
    if person["decision"] == "exclude":
        yield "researcher"
    if missed_checks > plan.missed_checks_allowed:
        yield "missed_checks"
    if person["status"] != "completed" and "incomplete" in plan.exclude:
        yield "incomplete"


def _given(row: Row, *names: str) -> list[int]:
    return [int(row[name]) for name in names if row.get(name) is not None]


def point_of(sliders: list[int], distance: str) -> list[int]:
    """A judgement as two coordinates. One that has a single number gets 0 as its second."""
    if distance == "payoff" and len(sliders) == 2:
        win, draw = sliders
        return [(100 - draw) * (2 * win - 100), 0]
    return [*sliders, 0, 0][:2]


def farthest(points: np.ndarray) -> np.ndarray:
    """The indices of the outliers among peers, each of which is a row of whole numbers.

    Distances are scaled to whole numbers too, so that ties are exact. The earlier one goes first.
    """
    distances = np.abs(len(points) * points - points.sum(0)).sum(1)
    return np.argsort(-distances, kind="stable")[: len(points) // 10]


def _outliers(peers: _Peers) -> list[_Person]:
    remaining = np.flatnonzero([not person.excluded for person in peers.people])
    points = np.array(peers.points, np.int64).reshape(-1, 2)[remaining]
    return [peers.people[index] for index in remaining[farthest(points)]]
