"""A participant's way through their steps. Each action is one transaction, and safe to repeat."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone
from rest_framework import serializers

from experiments.blocks.answers import milliseconds_field, read
from experiments.blocks.task import Json, Screen, Verdict, kind_of
from experiments.blocks.texts import page_html
from experiments.models import ExitReason, Participant, Step, Trial
from experiments.participation.exits import leave, show_own_exit
from experiments.participation.places import has_room
from experiments.tasks.questionnaire import screens as survey
from experiments.tasks.quiz import screens as quiz
from groundwork.errors import Refused, UnknownLink


def _show_debrief(step: Step) -> Json:
    study = step.participant.study
    return {"html": kind_of(study).disclosure(step.participant) + page_html(study, "debrief")}


_COMMON_SCREENS = {
    "quiz": Screen(quiz.show, quiz.save),
    "survey": Screen(survey.show, survey.save),
    "debrief": Screen(_show_debrief),
}


def lay_out_steps(participant: Participant, rng: Random) -> None:
    """Assign a new participant, and start their first step."""
    trials = kind_of(participant.study).assign(participant, rng)
    opening = [Step(name="instructions", started_at=timezone.now()), Step(name="quiz")]
    _add_steps(participant, [*opening, *trials], first=1)


def reroute(participant: Participant, steps: list[Step], *, keep: Iterable[Trial] = ()) -> None:
    """Send a locked participant through `steps` instead, once they finish the trials in `keep`."""
    now, left = timezone.now(), participant.steps.filter(finished_at=None).exclude(trial__in=keep)
    left.filter(started_at=None).delete()
    left.update(finished_at=now)
    _add_steps(participant, steps, first=participant.steps.count() + 1)
    if (step := participant.current_step) and not step.started_at:
        step.started_at = now
        step.save()
        participant.version += 1


def _add_steps(participant: Participant, steps: list[Step], *, first: int) -> None:
    """The survey and the debrief come after them."""
    asked = [Step(name="survey")] if survey.questions_for(participant) else []
    steps = [*steps, *asked, Step(name="debrief")]
    for number, step in enumerate(steps, first):
        step.participant, step.number = participant, number
        if participant.kind != Participant.Kind.HUMAN:
            step.wait_seconds = 0
    Step.objects.bulk_create(steps)


def find_participant(token: str, *, lock: bool = False) -> Participant:
    people = Participant.objects.filter(token=token, started_at__isnull=False)
    if participant := (people.select_for_update(no_key=True) if lock else people).first():
        return participant
    raise UnknownLink(
        "This link no longer works. If you have opened the study in another tab or on another "
        "device, please go on there. Otherwise open the link that you were first given."
    )


@contextmanager
def visit(token: str, *, may_exit: bool = True) -> Iterator[Participant]:
    """Lock a participant for one action, which also counts as a sign of life.

    Whether a lapsed place is lost is decided after the action, so that its answer is saved.
    A small event leaves that decision open, because an answer may be queued behind it.
    """
    with transaction.atomic():
        participant = find_participant(token, lock=True)
        yield participant
        if _has_lapsed(participant):
            if not may_exit:
                return
            if _lost_place(participant):
                leave(participant, ExitReason.INACTIVE)
        kind_of(participant.study).follow(participant)
        participant.hold_place()
        participant.save(update_fields=["held_until", "version"])


def _has_lapsed(participant: Participant) -> bool:
    if participant.paid_as or participant.kind != Participant.Kind.HUMAN:
        return False
    return participant.held_until is None or participant.held_until < timezone.now()


def _lost_place(participant: Participant) -> bool:
    study = participant.study
    study.lock()  # a newcomer may be taking the last place right now
    dropped_out = not study.participants.with_a_place().filter(pk=participant.pk).exists()
    return dropped_out and not has_room(study)


def resume(token: str) -> Json:
    with visit(token) as participant:
        pass
    return snapshot(participant)


def finish_step(token: str, number: int, data: Any) -> Json:
    return snapshot(take_answer(token, number, data))


def take_answer(token: str, number: int, data: Any) -> Participant:
    """The first answer to a step stands."""
    given = read(
        data, {"answer": serializers.DictField(default=dict), "response_ms": milliseconds_field()}
    )
    with visit(token) as participant:
        step = participant.current_step
        if step and number > step.number:
            raise Refused(f"Step {number} has not begun; you are at step {step.number}.")
        if step and number == step.number:
            _finish(step, **given)
    return participant


def _finish(step: Step, *, answer: Json, response_ms: int | None) -> None:
    if seconds := step.seconds_to_wait:
        raise Refused(f"Please take {math.ceil(seconds)} more seconds before you continue.")
    participant = step.participant
    verdict = _screens(participant)[step.name].save(step, answer)
    participant.version += 1
    if verdict == Verdict.AGAIN:
        return
    step.finished_at, step.response_ms = timezone.now(), response_ms
    step.save()
    if verdict == Verdict.FAILED:
        leave(participant, ExitReason.FAILED_QUIZ)
    elif not participant.steps.filter(number=step.number + 1).update(started_at=step.finished_at):
        leave(participant, participant.earned_exit or ExitReason.COMPLETED)


def withdraw(token: str) -> Json:
    with visit(token) as participant:
        leave(participant, ExitReason.WITHDREW)
    return snapshot(participant)


def snapshot(participant: Participant) -> Json:
    """All that the browser needs to draw the page. Call it after committing: it may hold a code."""
    step = participant.current_step
    if step is None:
        participant.refresh_from_db()  # another tab may have just finished the last step
        return {"version": participant.version, "step": None, "exit": show_own_exit(participant)}
    shown = {
        "number": step.number,
        "count": participant.steps.count(),
        "name": step.name,
        "full_wait_ms": step.wait_seconds * 1000,
        "wait_ms": math.ceil(step.seconds_to_wait * 1000),
        **_screens(participant)[step.name].show(step),
    }
    return {"version": participant.version, "step": shown, "exit": None}


def _screens(participant: Participant) -> Mapping[str, Screen]:
    return {**_COMMON_SCREENS, **kind_of(participant.study).screens}
