"""Moving a locked participant from block to block. A block's steps are laid out when reached."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import takewhile
from random import Random

from django.db.models import Count, Max
from django.utils import timezone

from experiments.blocks.registry import task_class, task_of
from experiments.blocks.shuffling import balanced_orders, order_factor
from experiments.blocks.task import Task
from experiments.models import Block, Participant, Passage, Step, Trial
from experiments.participation.levels import draw_for_a_skipped_task, draw_for_blocks, draw_levels


def set_out(participant: Participant, blocks: Sequence[Block], rng: Random) -> None:
    """Hold a newcomer's place in each block, and start their first step."""
    for number, block in enumerate(blocks, 1):
        task = task_of(block)
        if block.overrides:
            task.assign_condition(participant)
        else:
            task.assign(participant, rng)
        participant.passages.create(
            block=block, number=number, minutes=task.minutes(), is_assigned=not block.overrides
        )
    factors = participant.study.levels_by_factor
    varying = {factor for block in blocks for factor in block.overrides}
    # No block would ever draw a factor that changes nothing.
    draw_levels([participant], {name: factors[name] for name in factors if name not in varying})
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
    for passage, task in _ahead_of(participant):
        steps = task.steps(participant) if task else []
        passage.state = Passage.State.CURRENT if steps else Passage.State.SKIPPED
        passage.save(update_fields=["state"])
        if steps:
            _add_steps(participant, passage.block, steps)
            return
    _add_steps(participant, None, [Step(name="debrief")])


def prepare_next_main_block(participant: Participant) -> None:
    """So that its instructions can be shown ahead of it, in the version of their arm."""
    for _, task in _ahead_of(participant):
        if task and task.is_main:
            return


def blocks_after(participant: Participant, block: Block) -> list[Block]:
    """In their own order, and as their arm has them."""
    blocks = [passage.block for passage in participant.passages.select_related("block")]
    if blocks == [block]:  # a preview of this block alone
        later = participant.study.blocks.filter(order__gt=block.order)
        blocks += [other.as_in(participant.levels) for other in later]
    return [other for other in blocks[blocks.index(block) + 1 :] if not other.skip]


def _ahead_of(participant: Participant) -> Iterator[tuple[Passage, Task | None]]:
    """Each waiting passage, made ready as its turn comes, with its task if they are to get it."""
    waiting = participant.passages.filter(state=Passage.State.WAITING).select_related("block")
    passages = list(waiting)
    while passages:
        if passages[0].block.shuffle and not participant.earned_exit:
            passages = _shuffled(participant, passages)
        passage = passages.pop(0)
        is_wanted = task_of(passage.block).follows_an_early_end or not participant.earned_exit
        yield passage, _prepared(passage) if is_wanted else None


def _shuffled(participant: Participant, passages: list[Passage]) -> list[Passage]:
    """With those at the front that share a `shuffle` name in this person's order."""
    name = passages[0].block.shuffle
    group = list(takewhile(lambda passage: passage.block.shuffle == name, passages))
    # Levels come first, so that the orders are balanced within each arm.
    draw_for_blocks(participant, [passage.block for passage in group])
    orders = balanced_orders([passage.block.key for passage in group])
    [order] = draw_levels([participant], {order_factor(name): orders}).values()
    places = {key: place for place, key in enumerate(order.split())}
    numbers = [passage.number for passage in group]
    group.sort(key=lambda passage: places.get(passage.block.key, len(places)))
    for passage, number in zip(group, numbers, strict=True):
        passage.number = number
    Passage.objects.bulk_update(group, ["number"])
    return group + passages[len(group) :]


def _prepared(passage: Passage) -> Task | None:
    participant = passage.participant
    draw_for_blocks(participant, [passage.block])
    task = task_of(passage.block)
    if passage.block.skip and passage.block.overrides:
        draw_for_a_skipped_task(participant, task)
        return None
    if not passage.is_assigned:
        participant.study.lock()
        task.assign(participant, task.rng_for(participant))
        passage.is_assigned = True
        passage.minutes = task.minutes()
        passage.save(update_fields=["is_assigned", "minutes"])
    return task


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
