"""Batches of small events from the browser."""

from collections.abc import Callable
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import MAX_MS, milliseconds_field, read
from experiments.blocks.task import Json
from experiments.models import Event, Step
from experiments.participation.flow import visit
from groundwork.errors import Refused
from groundwork.languages.formats import format_number

MAX_BATCH = 100
MAX_EVENTS_A_STEP = 5000


def record_batch(token: str, data: Any, build: Callable[[Step, Json], Any]) -> None:
    """Store each event that is new. A late one still belongs to the step that it names."""
    batch = serializers.ListField(child=serializers.DictField(), max_length=MAX_BATCH, min_length=1)
    sent = read(data, {"events": batch})["events"]
    with visit(token, may_exit=False) as participant:
        begun = {step.number: step for step in participant.steps.exclude(started_at=None)}
        events = [_build(fields, begun, build) for fields in sent]
        stored = type(events[0]).objects
        stored.bulk_create(events, ignore_conflicts=True)
        for step in {event.step for event in events}:
            if stored.filter(step=step).count() > MAX_EVENTS_A_STEP:
                most = format_number(MAX_EVENTS_A_STEP, participant.study.language)
                raise Refused(gettext("A step holds at most %(most)s events.") % {"most": most})


def _build(sent: Json, begun: dict[int, Step], build: Callable[[Step, Json], Any]) -> Any:
    common = read(
        sent,
        {
            "step": serializers.IntegerField(),
            "key": serializers.CharField(max_length=64),
            "elapsed_ms": milliseconds_field(),
        },
    )
    if common["step"] not in begun:
        raise Refused(gettext("Step %(number)s has not begun.") % {"number": common["step"]})
    event = build(begun[common["step"]], sent)
    event.key = common["key"]
    event.elapsed_ms = common["elapsed_ms"]
    event.received_at = timezone.now()
    return event


def record_events(token: str, data: Any) -> None:
    """Tab changes, pastes and translations of the page."""

    def build(step: Step, sent: Json) -> Event:
        kinds = [Event.Kind.HIDDEN, Event.Kind.VISIBLE, Event.Kind.PASTE, Event.Kind.TRANSLATED]
        fields: dict[str, serializers.Field] = {
            "kind": serializers.ChoiceField([kind.value for kind in kinds]),
            "field": serializers.CharField(max_length=64, allow_blank=True, default=""),
            "characters": serializers.IntegerField(min_value=0, max_value=MAX_MS, required=False),
        }
        return Event(step=step, **read(sent, fields))

    record_batch(token, data, build)
