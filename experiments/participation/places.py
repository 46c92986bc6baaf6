"""Whether a study has a place for one more person."""

import math
from collections import Counter

from django.db.models import Q, QuerySet

from experiments.blocks.registry import conditions_of, tasks_of
from experiments.blocks.task import Task
from experiments.models import ExitReason, Participant, Study


def has_room(study: Study) -> bool:
    """With neither a number of people nor a block that has a target, it always has."""
    if study.people:
        is_short = placed_people(study).count() < places_in(study)
        is_short = is_short or any(task.lacks_a_partner() for task in tasks_of(study))
    else:
        tasks = _tasks_with_targets(study)
        is_short = not tasks or any(task.has_room() for task in tasks)
    return is_short or _has_a_spare_place(study)


def is_full(study: Study) -> bool:
    return study.status == Study.Status.OPEN and not has_room(study)


def places_in(study: Study) -> int:
    """How many people must complete. It is 0 if there is no limit."""
    if study.people:
        return _people_an_arm(study) * max(1, len(conditions_of(study)))
    return max((task.places() for task in _tasks_with_targets(study)), default=0)


def placed_people(study: Study, kind: str = Participant.Kind.HUMAN) -> QuerySet[Participant]:
    """The people who count towards the whole study."""
    tasks = tasks_of(study)
    main_blocks = [task.block for task in tasks if task.is_main]
    people = study.participants.filter(kind=kind)
    placed = people.with_a_place(main_blocks)
    if not study.people:
        return placed
    # A number of people is also a budget, so whoever can complete counts, even if a block of
    # theirs ended early.
    on_course = people.with_a_place([])
    return people.filter(Q(pk__in=placed.values("pk")) | Q(pk__in=on_course.values("pk")))


def has_lost_place(participant: Participant) -> bool:
    """Whether the place of somebody who has been away for too long is now another person's.

    Only a block that still needed them can have given it away.
    """
    study = participant.study
    if participant.passages.exclude(cut_short="").exists():
        return False  # they gave up their place through no fault of theirs, and may finish
    if study.people:
        placed = placed_people(study)
    else:
        blocks = [task.block for task in _tasks_with_targets(study)]
        placed = study.participants.with_a_place(blocks)
    return not placed.filter(pk=participant.pk).exists() and not has_room(study)


def conditions_with_room(study: Study, kind: str) -> list[str]:
    """The arms that have fewer than the study's number of `people`."""
    counts = people_by_condition(study, kind)
    wanted = _people_an_arm(study)
    return [arm for arm in conditions_of(study) if counts[arm] < wanted]


def people_by_condition(study: Study, kind: str) -> Counter[str]:
    return Counter(placed_people(study, kind).values_list("condition", flat=True))


def _people_an_arm(study: Study) -> int:
    """In whole pairs, if people play each other, or the last one would wait alone."""
    together = max((task.group_size() for task in tasks_of(study)), default=1)
    return together * math.ceil((study.people or 0) / together)


def _tasks_with_targets(study: Study) -> list[Task]:
    return [task for task in tasks_of(study) if task.target()]


def _has_a_spare_place(study: Study) -> bool:
    """Spare places stand in for people who may have left, so they end when the target is met."""
    if not study.spare_places:
        return False
    needed = places_in(study)
    placed = placed_people(study)
    held = placed.count()
    completed = placed.filter(exit=ExitReason.COMPLETED).count()
    return completed < min(held, needed) and held < needed + study.spare_places
