"""Whose data the page shows: one kind of participant, in one arm or in all of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from experiments.blocks.factors import arm_name, arms_of, factors_of, levels_by_person
from experiments.models import Study


class _OfAPerson(Protocol):
    @property
    def person(self) -> int: ...


_Row = TypeVar("_Row", bound=_OfAPerson)


@dataclass(frozen=True)
class Sample:
    kind: str
    arms: list[str]  # all of the study's
    arm: str  # empty for all of them
    arm_by_person: dict[int, str]  # of those who are shown; empty until every level is drawn

    def __contains__(self, person: int | None) -> bool:
        return person in self.arm_by_person

    @property
    def is_pooled(self) -> bool:
        return len(self.arms) > 1 and not self.arm

    def by_arm(self, rows: Iterable[_Row]) -> dict[str, list[_Row]]:
        """To stand side by side, so there are none unless arms are pooled."""
        if not self.is_pooled:
            return {}
        groups: dict[str, list[_Row]] = {arm: [] for arm in [*self.arms, ""]}
        for row in rows:
            groups[self.arm_by_person[row.person]].append(row)
        return {arm or "No whole arm yet": own for arm, own in groups.items() if own}


def sample_of(study: Study, kind: str, arm: str = "") -> Sample:
    """Without those who withdrew, were erased or were excluded."""
    factors = factors_of(study)
    levels = levels_by_person(study, study.participants.usable().filter(kind=kind))
    arms = {person: arm_name(factors, own) for person, own in levels.items()}
    shown = {person: own for person, own in arms.items() if not arm or own == arm}
    return Sample(kind, list(arms_of(study)), arm, shown)
