"""Moving a locked participant from block to block. A block's steps are laid out when reached."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from random import Random

from django.db.models import Count, Max
from django.utils import timezone

from experiments.blocks.registry import task_class, task_of
from experiments.models import Block, Participant, Passage, Step, Trial


def set_out(participant: Participant, blocks: Sequence[Block], rng: Random) -> None:
    """Hold a newcomer's place in each block, and start their first step."""
    for number, block in enumerate(blocks, 1):
        task = task_of(block)
        task.assign(participant, rng)
        participant.passages.create(block=block, number=number, minutes=task.minutes())
    start_next_step(participant)


def start_next_step(participant: Participant) -> None:
    """If their block has no step left, that is in a later block, or it is the debrief."""
    unfinished = participant.steps.filter(finished_at=None)
    if not unfinished.exists():
        _enter_next_block(participant)
    step = unfinished.first()
    if step and not step.started_at:
        last_finish = participant.steps.aggregate(last=Max("finished_at"))["last"]
        step.started_at = last_finish or timezone.now()
        step.save(update_fields=["started_at"])


def reroute(
    participant: Participant, block: Block, steps: list[Step], *, keep: Iterable[Trial] = ()
) -> None:
    """Replace the rest of their block with `steps`, which come after the trials in `keep`."""
    dropped = participant.steps.filter(finished_at=None).exclude(trial__in=keep)
    dropped.filter(started_at=None).delete()
    dropped.update(finished_at=timezone.now())
    _add_steps(participant, block, steps)
    step = participant.current_step
    if not step or not step.started_at:
        start_next_step(participant)
        participant.version += 1


def cut_short(participant: Participant, block: Block, reason: str) -> None:
    """Their place in the block's target is given out again."""
    participant.passages.filter(block=block).update(cut_short=reason)


def progress_of(participant: Participant) -> float:
    """From 0 to 1. Each block counts by its expected minutes."""
    passages = list(participant.passages.select_related("block"))
    behind = 0.0
    for passage in passages:
        if passage.state == Passage.State.CURRENT:
            behind += passage.minutes * _share_done(participant, passage.block)
        elif passage.state != Passage.State.WAITING:
            behind += passage.minutes
    in_all = sum(passage.minutes for passage in passages)
    return behind / in_all if in_all else 1


def _share_done(participant: Participant, block: Block) -> float:
    steps = participant.steps.filter(block=block)
    if task_class(block.task).party_size > 1:
        # Most steps come with the partner, so counting those before would set the line back.
        steps = steps.exclude(trial=None)
    counts = steps.aggregate(all=Count("pk"), finished=Count("finished_at"))
    return float(counts["finished"] / max(1, counts["all"]))


def _enter_next_block(participant: Participant) -> None:
    participant.passages.filter(state=Passage.State.CURRENT).update(state=Passage.State.FINISHED)
    _end_any_longer_hold(participant)
    for passage in participant.passages.filter(state=Passage.State.WAITING).select_related("block"):
        task = task_of(passage.block)
        is_wanted = task.follows_an_early_end or not participant.earned_exit
        steps = task.steps(participant) if is_wanted else []
        passage.state = Passage.State.CURRENT if steps else Passage.State.SKIPPED
        passage.save(update_fields=["state"])
        if steps:
            _add_steps(participant, passage.block, steps)
            return
    _add_steps(participant, None, [Step(name="debrief")])


def _end_any_longer_hold(participant: Participant) -> None:
    """A block may have held their place for longer than the study's idle minutes."""
    usual = timezone.now() + timedelta(minutes=participant.study.idle_minutes)
    if participant.held_until and participant.held_until > usual:
        participant.held_until = usual


def _add_steps(participant: Participant, block: Block | None, steps: list[Step]) -> None:
    for number, step in enumerate(steps, participant.steps.count() + 1):
        step.participant = participant
        step.block = step.block or block
        step.number = number
        if participant.kind != Participant.Kind.HUMAN:
            step.wait_seconds = 0
    Step.objects.bulk_create(steps)
