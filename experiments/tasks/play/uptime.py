"""Downtime of the server is nobody's absence, so every clock for absence starts after it."""

from datetime import datetime, timedelta

from django.db.models import Case, F, Value, When
from django.utils import timezone

from experiments.tasks.play.models import Heartbeat, Pair

LONGEST_GAP = timedelta(seconds=5)


def beat() -> None:
    now = timezone.now()
    since = Case(When(beat_at__lt=now - LONGEST_GAP, then=Value(now)), default=F("up_since"))
    if not Heartbeat.objects.update(beat_at=now, up_since=since):
        Heartbeat.objects.get_or_create(pk=1, defaults={"beat_at": now, "up_since": now})


def up_since() -> datetime:
    now = timezone.now()
    fresh = Heartbeat.objects.filter(beat_at__gte=now - LONGEST_GAP).first()
    return fresh.up_since if fresh else now


def reachable_since(pair: Pair) -> datetime:
    """The end of the last outage. Both players being gone counts as one, of the network."""
    return max(filter(None, (up_since(), pair.resumed_at)))
