"""How a study's people are spread over its arms, and over the orders of shuffled blocks."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

from experiments.blocks.factors import arm_name, arms_of, factors_of, levels_by_person
from experiments.blocks.shuffling import balanced_orders, order_factor, shuffle_names
from experiments.models import ExitReason, Study
from experiments.models.block import Levels
from experiments.models.participant import IN_PROGRESS, ParticipantQuerySet
from experiments.participation.places import fills_by_arm, places_in

_NOT_DRAWN = "Not drawn yet"


@dataclass(frozen=True)
class Spread:
    title: str
    counts: dict[str, Counter[str]]  # by arm or order: completed, under_way and left
    wanted: int = 0  # in each


def spreads(study: Study, people: ParticipantQuerySet) -> list[Spread]:
    """Whoever was excluded or erased counts as having left, since their place is free again."""
    arms = arms_of(study)
    shuffles = shuffle_names(study)
    if not arms and not shuffles:
        return []
    levels = levels_by_person(study, people)
    statuses = dict(people.usable().with_status().values_list("pk", "status"))
    columns = {ExitReason.COMPLETED.value: "completed", IN_PROGRESS: "under_way"}

    def count(names: list[str], name_of: Callable[[Levels], str]) -> dict[str, Counter[str]]:
        counts = {name: Counter[str]() for name in names}
        for person, own_levels in levels.items():
            column = columns.get(statuses.get(person, ""), "left")
            counts.setdefault(name_of(own_levels) or _NOT_DRAWN, Counter())[column] += 1
        return counts

    found = []
    if arms:
        factors = factors_of(study)
        wanted = places_in(study) // len(arms) if fills_by_arm(study) else 0
        counts = count(list(arms), partial(arm_name, factors))
        found.append(Spread(f"Arm: {' / '.join(factors)}", counts, wanted))
    for name in shuffles:
        keys = study.blocks.filter(skip=False, shuffle=name).values_list("key", flat=True)
        counts = count(balanced_orders(list(keys)), methodcaller("get", order_factor(name)))
        found.append(Spread(f"Order of “{name}”", counts))
    return found
