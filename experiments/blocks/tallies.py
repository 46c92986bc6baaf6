"""Counting the people who have a place, at a cost that does not grow with those who have left.

Whether somebody counts who has left or dropped out can only change by a researcher's decision, by
erasure, or by their coming back. All of these revise the study. So each process counts such people
once, and remembers the sum. They are counted in batches, which have nothing to do with payments.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from datetime import datetime
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from experiments.models import Participant, Study
from experiments.models.participant import NO_BATCH_YET
from groundwork.queries import prepared

People = QuerySet[Participant]
Rows = QuerySet[Any, Any]  # as from `values_list`
ARRIVALS_A_BATCH = 10


def close_a_batch(newcomer: Participant) -> None:
    """At every tenth arrival, put those who have left since the last batch into a new one.

    A batch is numbered by this newcomer's key. The study's lock keeps those numbers in order.
    """
    if count_arrivals(newcomer.study, newcomer.kind) % ARRIVALS_A_BATCH:
        return
    has_left = ~Q(exit="") | Q(held_until__lt=timezone.now())
    waiting = _humans(newcomer.study_id).filter(has_left, batch=NO_BATCH_YET)
    # Erasure locks a participant and then the study, so waiting for one could be a deadlock.
    unlocked = waiting.select_for_update(no_key=True, skip_locked=True)
    Participant.objects.filter(pk__in=unlocked.values("pk")).update(batch=newcomer.pk)


def take_out_of_their_batch(participant: Participant) -> None:
    """Before anything changes for a locked participant, who may be a dropout coming back."""
    if participant.batch != NO_BATCH_YET and not participant.exit:
        participant.batch = NO_BATCH_YET
        participant.save(update_fields=["batch"])
        participant.study.revise()


def tally(study: Study, name: Hashable, count: Callable[[int, int], Counter[Any]]) -> Counter[Any]:
    """Count everybody. `count(after, up_to)` counts the people of the batches in that range.

    Each person must add to the count by themselves, and `name` must stand for this count alone.
    """
    if study.memory is None:
        return count(0, NO_BATCH_YET)
    remembered: tuple[int, Counter[Any]] = study.memory.get(name, (0, Counter()))
    counted_batch, counts = remembered
    last_batch = max(_last_batch(study.pk), default=0)
    if last_batch > counted_batch:
        counts = counts + count(counted_batch, last_batch)
        counted_batch = last_batch
        transaction.on_commit(partial(study.memory.update, {name: (counted_batch, counts)}))
    return counts + count(counted_batch, NO_BATCH_YET)


def tally_rows(
    study: Study,
    name: Hashable,
    people: Callable[[datetime], People],
    rows: Callable[[People], Rows],
) -> Counter[Any]:
    """How often each row comes among the `rows` of the `people` at this time."""

    def counted_rows(after: int, up_to: int, now: datetime) -> Rows:
        some = people(now).filter(batch__gt=after, batch__lte=up_to)
        counted: Rows = rows(some).order_by().annotate(Count("pk"))
        return counted

    def count(after: int, up_to: int) -> Counter[Any]:
        query = study.recall((name, "query"), lambda: prepared(counted_rows))
        return Counter({row[:-1]: row[-1] for row in query(after, up_to, timezone.now())})

    return tally(study, name, count)


def count_arrivals(study: Study, kind: str) -> int:
    """Everybody who has started, with a place or not. It reads only an index."""
    return sum(_arrivals(study.pk, kind))


@prepared
def _arrivals(study_id: int, kind: str) -> QuerySet[Any, int]:
    by_study = Participant.objects.filter(study=study_id, kind=kind).values("study")
    return by_study.annotate(count=Count("pk")).values_list("count", flat=True)


@prepared
def _last_batch(study_id: int) -> QuerySet[Any, int]:
    batches = _humans(study_id).filter(batch__lt=NO_BATCH_YET).values_list("batch", flat=True)
    return batches.order_by("-batch")[:1]


def _humans(study_id: int) -> People:
    return Participant.objects.filter(study=study_id, kind=Participant.Kind.HUMAN)
