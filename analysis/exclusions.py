"""Flags on people and on judgements. Nothing is deleted: analyses leave out what is flagged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

Row = Mapping[str, Any]  # of an export's table, with None for an empty cell

DISTANCES = ("sliders", "payoff")  # for outliers among outcome judgements
REASONS = {
    "researcher": "excluded by a researcher",
    "withdrew": "withdrew from the study",
    "standard_answers": "80% or more of their sliders after matches were near 0, 50 or 100",
    "outlier": "among the tenth of this game's judgements that are farthest from the others",
}
OF_ALL_DATA = ("researcher", "withdrew")  # the others concern judgements alone
_SKILLS = ("opponent_skill", "p1_skill", "p2_skill")


@dataclass(frozen=True)
class Flag:
    participant: str
    participant_kind: str
    game: str | None  # None for the whole person
    reason: str
    applied: bool  # False if a researcher has overridden it
    note: str | None


class _Judged(NamedTuple):
    participant: str
    peers: tuple[object, ...]  # judgements are compared within these, the last being the game
    sliders: tuple[int, ...]
    skills: tuple[int, ...]


def flag_exclusions(
    people: Iterable[Row], judgements: Iterable[Row], study: Row, *, distance: str = "sliders"
) -> list[Flag]:
    """From participants.csv, judgements.csv and study.json. Each filter sees what the last left."""
    known = {
        row["participant"]: (
            row["participant_kind"],
            row["status"],
            row["decision"],
            row["decision_note"],
        )
        for row in people
    }
    flags: list[Flag] = []

    def flag(participant: str, reason: str, game: Any = None) -> None:
        kind, _, decision, note = known[participant]
        applied = decision != "keep" or reason == "withdrew"
        flags.append(Flag(participant, kind, game, reason, applied, note))

    def remaining() -> list[_Judged]:
        gone = {one.participant for one in flags if one.applied}
        return [one for one in judged if one.participant not in gone]

    judged = [_read(row, study["kind"]) for row in judgements]
    for participant, (_, status, decision, _) in known.items():
        if status == "withdrew" or decision == "exclude":
            flag(participant, "withdrew" if status == "withdrew" else "researcher")
    for participant in _standard(remaining()):
        flag(participant, "standard_answers")
    if not (study["citation"] and study["kind"] == "rating"):  # those come already filtered
        for one in _outliers(remaining(), distance):
            flag(one.participant, "outlier", one.peers[-1])
    return flags


def _read(row: Row, kind: str) -> _Judged:
    def given(*names: str) -> tuple[int, ...]:
        return tuple(int(row[name]) for name in names if row.get(name) is not None)

    opponent = row["played_by"] if kind == "play" else None
    peers = row["participant_kind"], opponent, row["condition"], row["game"]
    skills = given(*(_SKILLS[:1] if kind == "play" else _SKILLS[1:]))
    return _Judged(row["participant"], peers, given("win", "draw", "fun"), skills)


def _standard(judged: list[_Judged]) -> Iterator[str]:
    values: dict[str, list[int]] = defaultdict(list)
    for one in judged:
        if one.skills:  # else no match came before it, or its round is incomplete
            values[one.participant] += [*one.sliders, *one.skills]
    for participant, own in values.items():
        if 5 * sum(value < 10 or 45 < value < 55 or value > 90 for value in own) >= 4 * len(own):
            yield participant


def _outliers(judged: list[_Judged], distance: str) -> Iterator[_Judged]:
    """Distances are scaled to whole numbers, so that ties are exact. The earlier one goes first."""
    groups = defaultdict(list)
    for one in judged:
        groups[one.peers].append(one)
    for group in groups.values():
        points = [_point(one.sliders, distance) for one in group]
        totals, count = [sum(axis) for axis in zip(*points, strict=True)], len(group)
        far = [
            sum(abs(count * value - total) for value, total in zip(point, totals, strict=True))
            for point in points
        ]
        ranked = sorted(range(count), key=far.__getitem__, reverse=True)
        yield from (group[at] for at in ranked[: count // 10])


def _point(sliders: tuple[int, ...], distance: str) -> tuple[int, ...]:
    if distance == "payoff" and len(sliders) == 2:
        return ((100 - sliders[1]) * (2 * sliders[0] - 100),)
    return sliders
