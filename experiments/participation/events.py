"""Batches of small events from the browser."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext
from rest_framework import serializers

from experiments.blocks.answers import MAX_MS, Reader, milliseconds_field, read
from experiments.blocks.task import Json
from experiments.models import Event, Participant, Step
from experiments.participation.flow import visit
from groundwork.errors import Refused
from groundwork.languages.formats import format_number
from groundwork.queries import prepared

MAX_BATCH = 100
MAX_EVENTS_A_STEP = 5000


_BATCH = Reader(
    {
        "events": serializers.ListField(
            child=serializers.DictField(), max_length=MAX_BATCH, min_length=1
        )
    }
)
_ANY_EVENT = Reader(
    {
        "step": serializers.IntegerField(min_value=0, max_value=MAX_MS),
        "key": serializers.CharField(max_length=64),
        "elapsed_ms": milliseconds_field(),
    }
)


def record_batch(token: str, data: Any, build: Callable[[Step, Json], Any]) -> None:
    """Store each event that is new. A late one still belongs to the step that it names."""
    batch = _BATCH.read(data)["events"]
    with visit(token, may_exit=False) as participant:
        begun_step = cache(partial(_begun_step, participant))
        events = [_build(sent, begun_step, build) for sent in batch]
        model: Any = type(events[0])
        model.objects.bulk_create(events, ignore_conflicts=True)
        for step in {event.step for event in events}:
            if sum(_counter_of(model)(step.pk)) > MAX_EVENTS_A_STEP:
                most = format_number(MAX_EVENTS_A_STEP, participant.study.language)
                raise Refused(gettext("A step holds at most %(most)s events.") % {"most": most})


@cache
def _counter_of(model: Any) -> Callable[[int], list[int]]:
    @prepared
    def count_events(step_id: int) -> Any:
        by_step = model.objects.filter(step=step_id).order_by().values("step")
        return by_step.annotate(count=Count("pk")).values_list("count", flat=True)

    return count_events


def _begun_step(participant: Participant, number: int) -> Step:
    step = participant.step_numbered(number)
    if not step or not step.started_at:
        raise Refused(gettext("Step %(number)s has not begun.") % {"number": number})
    return step


def _build(
    sent: Json, begun_step: Callable[[int], Step], build: Callable[[Step, Json], Any]
) -> Any:
    common = _ANY_EVENT.read(sent)
    event = build(begun_step(common["step"]), sent)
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
