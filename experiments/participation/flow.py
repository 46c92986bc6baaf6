"""A participant's way through their steps. Each action is one transaction, and safe to repeat."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext, ngettext
from rest_framework import serializers

from experiments.blocks.answers import Reader, milliseconds_field
from experiments.blocks.registry import installed_tasks, task_class, task_of
from experiments.blocks.tallies import take_out_of_their_batch
from experiments.blocks.task import Json, Plan, Screen, Task, Verdict
from experiments.blocks.texts import labels_of, page_html
from experiments.models import ExitReason, Participant, Step, Study
from experiments.models.memory import study_at
from experiments.participation.clocks import has_timed_out, show_clock, start_clock
from experiments.participation.exits import disclosures_to, leave, show_own_exit
from experiments.participation.passages import start_next_step
from experiments.participation.places import has_lost_place
from experiments.participation.progress import progress_of
from groundwork.errors import Refused, UnknownLink
from groundwork.queries import prepared


def _show_debrief(step: Step) -> Json:
    participant = step.participant
    return {"html": disclosures_to(participant) + page_html(participant.study, "debrief")}


_DEBRIEF = Screen(_show_debrief)
_ANSWER = Reader(
    {
        "answer": serializers.DictField(default=dict),
        "response_ms": milliseconds_field(),
        "timed_out": serializers.BooleanField(default=False),
    }
)


def _with_token(token: str) -> QuerySet[Any]:
    people = Participant.objects.filter(token=token, started_at__isnull=False)
    return people.annotate(revision=F("study__revision"))


_find = prepared(_with_token)


@prepared
def _find_and_lock(token: str) -> QuerySet[Any]:
    return _with_token(token).select_for_update(of=["self"], no_key=True)


def find_participant(token: str, *, lock: bool = False) -> Participant:
    found = _find_and_lock(token) if lock else _find(token)
    if found:
        participant: Participant = found[0]
        participant.study = study_at(participant.study_id, found[0].revision)
        return participant
    raise UnknownLink(
        gettext(
            "This link no longer works. If you have opened the study in another tab or on another "
            "device, please go on there. Otherwise open the link that you were first given."
        )
    )


@contextmanager
def visit(token: str, *, may_exit: bool = True) -> Iterator[Participant]:
    """Lock a participant for one action, which also counts as a sign of life.

    Somebody who was away for too long may have lost their place. That is checked after the action,
    so that their answer is saved. Small events pass `may_exit=False` to put the check off, because
    an answer may be queued behind them.
    """
    with transaction.atomic():
        participant = find_participant(token, lock=True)
        take_out_of_their_batch(participant)
        before = (participant.held_until, participant.version)
        yield participant
        if _has_lapsed(participant):
            if not may_exit:
                return
            participant.study.lock()  # a newcomer may be taking the last place right now
            if has_lost_place(participant):
                leave(participant, ExitReason.INACTIVE)
        follow(participant)
        has_changed = (participant.held_until, participant.version) != before
        if has_changed or not participant.has_a_fresh_hold:
            participant.hold_place()
            participant.save(update_fields=["held_until", "version"])


def follow(participant: Participant) -> None:
    """Let the block that a locked participant is in react to what they or others have done."""
    task = _task_with_others(participant)
    if task:
        task.follow(participant)


def _task_with_others(participant: Participant) -> Task | None:
    """That of their current block, if what other people do there can move them on."""
    if not _has_parties(participant.study):
        return None
    passage = participant.current_passage
    task = task_of(passage.block) if passage else None
    return task if task and task.party_size > 1 else None


def _has_parties(study: Study) -> bool:
    tasks = study.recall("tasks", lambda: {block.task for block in study.all_blocks})
    return any(task.party_size > 1 for name, task in installed_tasks().items() if name in tasks)


def _has_lapsed(participant: Participant) -> bool:
    if participant.paid_as or participant.kind != Participant.Kind.HUMAN:
        return False
    return participant.held_until is None or participant.held_until < timezone.now()


def resume(token: str) -> Json:
    """It writes, and so takes a lock, only if their hold or their partner calls for it."""
    participant = find_participant(token)
    task = _task_with_others(participant)
    if participant.has_a_fresh_hold and not (task and task.has_to_follow(participant)):
        return snapshot(participant)
    with visit(token) as participant:
        pass
    return snapshot(participant)


def finish_step(token: str, number: int, data: Any) -> Json:
    return snapshot(take_answer(token, number, data))


def take_answer(token: str, number: int, data: Any) -> Participant:
    """The first answer to a step stands."""
    given = _ANSWER.read(data)
    with visit(token) as participant:
        step = participant.current_step
        if step and number > step.number:
            message = gettext("Step %(number)s has not begun; you are at step %(current)s.")
            raise Refused(message % {"number": number, "current": step.number})
        if step and number == step.number:
            _finish(step, **given)
    return participant


def take_plans(token: str, plans: dict[int, Plan]) -> Participant:
    """A simulated participant's next steps in one block, by number. They all take one moment."""
    with visit(token) as participant:
        steps = list(participant.steps_ahead.filter(number__in=plans))
        if participant.exit or not steps:  # another worker was first
            return participant
        now = timezone.now()
        events = [event for step in steps for event in plans[step.number].events]
        for event in events:
            event.received_at = now
        if events:
            type(events[0])._default_manager.bulk_create(events, ignore_conflicts=True)
        *earlier, last = steps
        for step in earlier:
            _screen_of(step).save(step, plans[step.number].answer)
        if earlier:
            participant.version += len(earlier)
            Step.objects.filter(pk__in=[step.pk for step in earlier]).update(finished_at=now)
            Step.objects.filter(pk__in=[step.pk for step in steps[1:]]).update(started_at=now)
        _finish(last, answer=plans[last.number].answer, response_ms=None, timed_out=False)
    return participant


def _finish(step: Step, *, answer: Json, response_ms: int | None, timed_out: bool) -> None:
    seconds = math.ceil(step.seconds_to_wait)
    if seconds:
        message = ngettext(
            "Please take %(seconds)s more second before you continue.",
            "Please take %(seconds)s more seconds before you continue.",
            seconds,
        )
        raise Refused(message % {"seconds": seconds})
    participant = step.participant
    step.timed_out = has_timed_out(step, browser_says_so=timed_out)
    verdict = _screen_of(step).save(step, answer)
    participant.version += 1
    if verdict == Verdict.AGAIN and not step.timed_out:
        return
    step.finished_at = timezone.now()
    step.response_ms = response_ms
    step.save(update_fields=["finished_at", "response_ms", "timed_out"])
    if verdict == Verdict.FAILED:
        leave(participant, ExitReason.FAILED_QUIZ)
    elif step.block is None:
        leave(participant, participant.earned_exit or ExitReason.COMPLETED)
    else:
        following_step = participant.steps.filter(number=step.number + 1)
        if not following_step.update(started_at=step.finished_at):  # the block has no more
            start_next_step(participant)


def withdraw(token: str) -> Json:
    with visit(token) as participant:
        leave(participant, ExitReason.WITHDREW)
    return snapshot(participant)


def snapshot(participant: Participant) -> Json:
    """All that the browser needs to draw the page. Call it after committing: it may hold a code."""
    step = participant.current_step
    if step is None:
        # Another tab may have just finished the last step.
        participant.refresh_from_db(fields=["version", "exit", "earned_exit"])
        return {"version": participant.version, "step": None, "exit": show_own_exit(participant)}
    start_clock(step)
    shown = {
        "number": step.number,
        "progress": progress_of(participant),
        "block": step.block_id,
        "name": step.name,
        "full_wait_ms": step.wait_seconds * 1000,
        "wait_ms": math.ceil(step.seconds_to_wait * 1000),
        "clock": show_clock(step),
        **_screen_of(step).show(step),
    }
    if step.block and step.block.overrides:  # the page was loaded before their arm was known
        shown["labels"] = labels_of(step.block)
    return {"version": participant.version, "step": shown, "exit": None}


def _screen_of(step: Step) -> Screen:
    if not step.block:
        return _DEBRIEF
    screens = task_class(step.block.task).screens
    if step.name not in screens:
        raise LookupError(f"The task {step.block.task} has no screen for its step {step.name}.")
    return screens[step.name]
