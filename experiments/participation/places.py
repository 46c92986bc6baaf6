"""Whether a study has a place for one more person."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from django.db.models import QuerySet

from experiments.blocks.factors import (
    all_versions,
    arms_of,
    combinations,
    has_levels,
    levels_by_person,
    levels_of,
)
from experiments.blocks.registry import tasks_of
from experiments.blocks.tallies import tally, tally_rows
from experiments.blocks.task import Task
from experiments.models import Block, ExitReason, Participant, Passage, Study
from experiments.models.block import Levels

Taken = Counter[frozenset[tuple[str, str]]]  # by the items of people's levels


def fills_by_arm(study: Study) -> bool:
    """Whether its places are counted in people, and not in each block's judgements."""
    return bool(study.people or study.factors)


def has_room(study: Study) -> bool:
    """With neither a number of people nor a block that has a target, it always has."""
    if fills_by_arm(study):
        places = places_in(study)
        is_short = not places or _count_by_exit(study).total() < places
        is_short = is_short or _lacks_a_partner(study)
    else:
        tasks = _tasks_with_targets(study)
        is_short = not tasks or any(task.has_room() for task in tasks)
    return is_short or _has_a_spare_place(study)


def _lacks_a_partner(study: Study) -> bool:
    """A block has one lobby, so one of its versions speaks for all."""
    with_lobbies = {task.block: task for task in all_versions(study) if task.group_size() > 1}
    return any(task.lacks_a_partner() for task in with_lobbies.values())


def is_full(study: Study) -> bool:
    return study.status == Study.Status.OPEN and not has_room(study)


def places_in(study: Study) -> int:
    """How many people must complete. It is 0 if there is no limit."""
    if study.people:
        return _people_an_arm(study) * max(1, len(arms_of(study)))
    for_the_targets = max((task.places() for task in _tasks_with_targets(study)), default=0)
    return for_the_targets * len(combinations(study.levels_by_factor))


def placed_people(
    study: Study, kind: str = Participant.Kind.HUMAN, now: datetime | None = None
) -> QuerySet[Participant]:
    """The people who count towards the whole study."""
    people = study.participants.filter(kind=kind)
    # A number of people is also a budget, so whoever can complete counts, even if a block of
    # theirs ended early. A dropout is replaced wherever they left, so that arms end up equal.
    return people.with_a_place([] if fills_by_arm(study) else _main_blocks(study), now)


def arms_taken(
    study: Study, kind: str = Participant.Kind.HUMAN, *, but: Sequence[Participant] = ()
) -> Taken:
    """How many people with a place have each set of levels. Those in `but` have not left."""
    people = placed_people(study, kind).exclude(pk__in=[person.pk for person in but])

    def count(after: int, up_to: int) -> Taken:
        by_person = levels_by_person(study, people.filter(batch__gt=after, batch__lte=up_to))
        return Counter(frozenset(levels.items()) for levels in by_person.values())

    return tally(study, ("levels", kind), count)


def count_with(levels: Levels, taken: Taken) -> int:
    return sum(count for theirs, count in taken.items() if levels.items() <= theirs)


def _main_blocks(study: Study) -> list[Block]:
    return [task.block for task in tasks_of(study) if task.is_main]


def has_lost_place(participant: Participant) -> bool:
    """Whether the place of somebody who has been away for too long is now another person's.

    Only a block that still needed them can have given it away.
    """
    study = participant.study
    if participant.passages.exclude(cut_short="").exists():
        return False  # they gave up their place through no fault of theirs, and may finish
    if _has_done_the_work(participant):
        return False
    return not has_room(study) or _arm_is_full(participant)


def _has_done_the_work(participant: Participant) -> bool:
    study = participant.study
    if not fills_by_arm(study):
        blocks = [task.block for task in _tasks_with_targets(study)]
        return study.participants.with_a_place(blocks).filter(pk=participant.pk).exists()
    passages = participant.passages.filter(block__in=_main_blocks(study))
    states = set(passages.values_list("state", flat=True))
    return states - {Passage.State.SKIPPED} == {Passage.State.FINISHED}


def _arm_is_full(participant: Participant) -> bool:
    """Going by the levels that they have so far."""
    study = participant.study
    arms = list(arms_of(study).values())
    if not arms or not fills_by_arm(study) or _has_a_spare_place(study):
        return False
    levels = {factor: name for factor, name in levels_of(participant).items() if factor in arms[0]}
    share = sum(has_levels(arm, levels) for arm in arms) / len(arms)
    return 0 < places_in(study) * share <= count_with(levels, arms_taken(study))


def _people_an_arm(study: Study) -> int:
    """In whole pairs, if people play each other, or the last one would wait alone."""
    together = max((task.group_size() for task in all_versions(study)), default=1)
    return together * math.ceil((study.people or 0) / together)


def _tasks_with_targets(study: Study) -> list[Task]:
    return [task for task in all_versions(study) if task.target()]


def _has_a_spare_place(study: Study) -> bool:
    """Spare places stand in for people who may have left, so they end when the target is met."""
    if not study.spare_places:
        return False
    needed = places_in(study)
    by_exit = _count_by_exit(study)
    held = by_exit.total()
    completed = by_exit[ExitReason.COMPLETED,]
    return completed < min(held, needed) and held < needed + study.spare_places


def _count_by_exit(study: Study) -> Counter[tuple[str]]:
    """The people who have a place."""
    people = partial(placed_people, study, Participant.Kind.HUMAN)
    return tally_rows(study, "exits", people, lambda placed: placed.values_list("exit"))
