"""How far along a participant's progress line is."""

from typing import Any

from django.db.models import Count, QuerySet

from experiments.blocks.registry import task_class
from experiments.models import Block, Participant, Passage, Step
from groundwork.queries import prepared


def progress_of(participant: Participant) -> float:
    """From 0 to 1. Each block counts by its expected minutes."""
    behind = 0.0
    in_all = 0.0
    for block_id, state, minutes in _passages(participant.pk):
        in_all += minutes
        if state == Passage.State.CURRENT:
            behind += minutes * _share_done(participant, participant.study.block_with(block_id))
        elif state != Passage.State.WAITING:
            behind += minutes
    return behind / in_all if in_all else 1


def _share_done(participant: Participant, block: Block) -> float:
    # Most steps of a match come with the partner, so counting those before would set the line back.
    count = _count_trial_steps if task_class(block.task).party_size > 1 else _count_steps
    for finished, in_all in count(participant.pk, block.pk):
        return float(finished / in_all)
    return 0


@prepared
def _passages(participant_id: int) -> QuerySet[Any, Any]:
    passages = Passage.objects.filter(participant=participant_id)
    return passages.values_list("block", "state", "minutes")


@prepared
def _count_steps(participant_id: int, block_id: int) -> QuerySet[Any, Any]:
    return _finished_and_all(Step.objects.filter(participant=participant_id, block=block_id))


@prepared
def _count_trial_steps(participant_id: int, block_id: int) -> QuerySet[Any, Any]:
    steps = Step.objects.filter(participant=participant_id, block=block_id)
    return _finished_and_all(steps.exclude(trial=None))


def _finished_and_all(steps: QuerySet[Step]) -> QuerySet[Any, Any]:
    """One row, or none if there are no steps."""
    counts = steps.values("block").annotate(finished=Count("finished_at"), in_all=Count("pk"))
    return counts.order_by().values_list("finished", "in_all")
