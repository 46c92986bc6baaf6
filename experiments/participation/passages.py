"""Moving a locked participant from block to block. A block's steps are laid out when reached."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from random import Random

from django.db.models import QuerySet
from django.utils import timezone

from experiments.blocks.registry import task_of
from experiments.blocks.shuffling import balanced_orders, order_factor
from experiments.blocks.task import Task
from experiments.models import Block, Participant, Passage, Step, Trial
from experiments.participation.levels import draw_for_a_skipped_task, draw_for_blocks, draw_levels
from groundwork.queries import prepared


def set_out(participant: Participant, blocks: Sequence[Block], rng: Random) -> None:
    """Hold a newcomer's place in each block, and start their first step."""
    passages = []
    for number, block in enumerate(blocks, 1):
        task = task_of(block)
        if block.overrides:
            task.assign_condition(participant)
        else:
            task.assign(participant, rng)
        passage = Passage(participant=participant, block=block, number=number)
        passage.minutes = block.recall("minutes", task.minutes)
        passage.is_assigned = not block.overrides
        passages.append(passage)
    Passage.objects.bulk_create(passages)
    factors = participant.study.levels_by_factor
    varying = {factor for block in blocks for factor in block.overrides}
    # No block would ever draw a factor that changes nothing.
    draw_levels([participant], {name: factors[name] for name in factors if name not in varying})
    start_next_step(participant)


def start_next_step(participant: Participant) -> None:
    """If their block has no step left, that is in a later block, or it is the debrief."""
    finishes = dict(_finishes(participant.pk))
    unfinished = [number for number, finish in finishes.items() if not finish]
    start = max(filter(None, finishes.values()), default=None) or timezone.now()
    if unfinished:
        participant.steps.filter(number=unfinished[0], started_at=None).update(started_at=start)
        return
    block, steps = _enter_next_block(participant)
    steps[0].started_at = start
    _add_steps(participant, block, steps, first_number=len(finishes) + 1)


@prepared
def _finishes(participant_id: int) -> QuerySet[Step, tuple[int, datetime | None]]:
    return Step.objects.filter(participant=participant_id).values_list("number", "finished_at")


def reroute(
    participant: Participant, block: Block, steps: list[Step], *, keep: Iterable[Trial] = ()
) -> None:
    """Replace the rest of their block with `steps`, which come after the trials in `keep`."""
    dropped = participant.steps.filter(finished_at=None).exclude(trial__in=keep)
    dropped.filter(started_at=None).delete()
    dropped.update(finished_at=timezone.now())
    _add_steps(participant, block, steps, first_number=participant.steps.count() + 1)
    step = participant.current_step
    if not step or not step.started_at:
        start_next_step(participant)
        participant.version += 1


def cut_short(participant: Participant, block: Block, reason: str) -> None:
    """Their place in the block's target is given out again."""
    participant.passages.filter(block=block).update(cut_short=reason)


def _enter_next_block(participant: Participant) -> tuple[Block | None, list[Step]]:
    """Return it with its unsaved steps."""
    last = participant.current_passage
    if last:
        last.state = Passage.State.FINISHED
        last.save(update_fields=["state"])
    _end_any_longer_hold(participant)
    for passage, task in _ahead_of(participant):
        steps = task.steps(participant) if task else []
        passage.state = Passage.State.CURRENT if steps else Passage.State.SKIPPED
        passage.save(update_fields=["state"])
        if steps:
            return passage.block, steps
    return None, [Step(name="debrief")]


def prepare_next_main_block(participant: Participant) -> None:
    """So that its instructions can be shown ahead of it, in the version of their arm."""
    for _, task in _ahead_of(participant):
        if task and task.is_main:
            return


def blocks_after(participant: Participant, block: Block) -> list[Block]:
    """In their own order, and as their arm has them."""
    blocks = [passage.block for passage in participant.all_passages]
    if blocks == [block]:  # a preview of this block alone
        later = participant.study.blocks.filter(order__gt=block.order)
        blocks += [other.as_in(participant.levels) for other in later]
    return [other for other in blocks[blocks.index(block) + 1 :] if not other.skip]


def _ahead_of(participant: Participant) -> Iterator[tuple[Passage, Task | None]]:
    """Each waiting passage, made ready as its turn comes, with its task if they are to get it."""
    passages = [
        passage for passage in participant.all_passages if passage.state == Passage.State.WAITING
    ]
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


def _add_steps(
    participant: Participant, block: Block | None, steps: list[Step], *, first_number: int
) -> None:
    for number, step in enumerate(steps, first_number):
        step.participant = participant
        step.block = step.block or block
        step.number = number
        if participant.kind != Participant.Kind.HUMAN:
            step.wait_seconds = 0
    Step.objects.bulk_create(steps)
