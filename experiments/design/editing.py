"""Adding, copying, moving and removing blocks, and keeping the rest of the study in line."""

import itertools
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F

from experiments.blocks import wording
from experiments.blocks.checks import require_runnable
from experiments.blocks.registry import task_class, task_of, tasks_of
from experiments.blocks.settings import to_json
from experiments.blocks.task import Games
from experiments.blocks.texts import all_texts, translated
from experiments.models import Block, Exit, ExitReason, Study
from experiments.models.block import MAX_BLOCKS
from experiments.models.choices import CUT_SHORT
from experiments.models.memory import remembering
from experiments.models.study import MIXED
from experiments.predictions.self_play import follow_with_predictions
from experiments.recruiting.recruiters import recruiter_of, renew_code
from experiments.researchers.making_way import remove_spoilt
from games.models import GameSet
from groundwork.errors import Refused


@contextmanager
def editing(study: Study, *, only: Collection[Block] | None = None) -> Iterator[None]:
    """One edit of the study's blocks. An open study must still be able to run afterwards.

    `only` promises that it changes no other block's content. It may add, move and remove any.
    """
    with transaction.atomic():
        study.lock()  # the first participant may be arriving right now
        study.require_unfrozen()
        before = {block.pk: task_of(block) for block in study.blocks.all()}
        yield
        blocks = list(study.blocks.all())
        affected = blocks if only is None else _affected(blocks, only, old=before.keys())
        last_of_each_task = {block.task: block for block in blocks}  # it may queue for them all
        for block in blocks:
            if block in affected or block == last_of_each_task[block.task]:
                task = task_of(block)
                task.follow_edit(before.get(block.pk, task))
        follow_blocks(study)
        if study.status in (Study.Status.OPEN, Study.Status.PAUSED):
            require_runnable(remembering(study), only=affected)
        if study.predictions.exists():
            follow_with_predictions(study)


def _affected(blocks: list[Block], changed: Collection[Block], old: Collection[int]) -> list[Block]:
    """With the new ones, and those that depend on others."""
    return [
        block
        for block in blocks
        if block in changed or block.pk not in old or block.games_from_id or block.shuffle
    ]


def add_block(study: Study, task: str, key: str = "", **settings: Any) -> Block:
    """At the end, with its own copy of all the default words. Call it while `editing`."""
    count = study.blocks.count()
    if count >= MAX_BLOCKS:
        raise Refused(f"A study has at most {MAX_BLOCKS} blocks.")
    block = Block(study=study, task=task, key=key or free_key(study, task), order=count + 1)
    block.settings = to_json(task_class(task).settings_class(**settings))
    block.texts = all_texts(block)
    block.save()
    return block


def move_block(block: Block, order: int) -> None:
    """To that place, from 1. Call it while `editing`."""
    blocks = list(block.study.blocks.exclude(pk=block.pk))
    blocks.insert(max(order, 1) - 1, block)
    for place, moved in enumerate(blocks, 1):
        moved.order = place
    for moved in blocks:
        source = next((other for other in blocks if other.pk == moved.games_from_id), None)
        if source and source.order > moved.order:
            raise Refused(f"“{moved}” takes its games from “{source}”, so it must come after it.")
    Block.objects.bulk_update(blocks, ["order"])


def require_removable(block: Block) -> None:
    heir = block.heirs.first()
    if heir:
        raise Refused(f"“{heir}” takes its games from “{block}”. Change that first.")


def remove_block(block: Block) -> None:
    """Previews and simulated participants that it was part of go too. Call it while `editing`."""
    require_removable(block)
    study = block.study
    study.require_unfrozen()
    remove_spoilt(study.participants.filter(passages__block=block))
    remove_spoilt(study.participants.filter(steps__block=block))
    study.blocks.filter(order__gt=block.order).update(order=F("order") - 1)
    block.delete()


def copy_stored_set(block: Block, game_set: GameSet) -> None:
    """As a set of the block's own, or else into its list of games. Call it while `editing`."""
    games = game_set.games.exclude(pk__in=block.anchors.all())
    if task_class(block.task).games == Games.LIST:
        block.games.add(*games)
    elif block.sets.filter(name=game_set.name).exists():
        raise Refused(f"The block already has a set named “{game_set}”.")
    else:
        block.sets.create(name=game_set.name).games.set(games)


def follow_blocks(study: Study) -> None:
    """Give the study the kind and the exits that its blocks call for."""
    tasks = tasks_of(study)
    kinds = {task.block.task for task in tasks if task.is_main}
    study.kind = kinds.pop() if len(kinds) == 1 else MIXED
    study.save(update_fields=["kind"])
    messages = dict(wording.EXIT_MESSAGES)
    for block in study.blocks.all():
        messages |= task_of(block).exits
    messages = translated(messages, study.language)
    common = translated(wording.EXIT_MESSAGES, study.language)
    study.exits.exclude(reason__in=messages).delete()
    stored = {way_out.reason: way_out for way_out in study.exits.all()}
    for reason, message in messages.items():
        if reason not in stored:
            _add_exit(study, reason, message)
        elif stored[reason].message == common.get(reason):  # it is not reworded
            study.exits.filter(reason=reason).update(message=message)


def _add_exit(study: Study, reason: str, message: str) -> None:
    """Whoever is cut short gets as much as the reward: as credit, or else by batch."""
    way_out = Exit(study=study, reason=reason, message=message)
    is_credited = reason in CUT_SHORT and recruiter_of(study).gives_credit
    way_out.earns_reward = reason == ExitReason.COMPLETED or is_credited
    if reason in CUT_SHORT and not is_credited:
        way_out.amount = study.reward
    renew_code(way_out)


def free_key(study: Study, key: str) -> str:
    taken = set(study.blocks.values_list("key", flat=True))
    return next(name for name in _numbered(key, 34) if name not in taken)


def free_slug(slug: str) -> str:
    candidates = _numbered(slug, 44)
    return next(name for name in candidates if not Study.objects.filter(slug=name).exists())


def _numbered(name: str, longest_stem: int) -> Iterator[str]:
    yield name
    for number in itertools.count(2):
        yield f"{name[:longest_stem]}-{number}"
