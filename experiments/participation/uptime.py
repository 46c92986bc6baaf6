"""When the server was down. That time is nobody's absence, and no participant's clock counts it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from experiments.models import Heartbeat, Outage

LONGEST_GAP = timedelta(seconds=5)


def beat(longest_gap: timedelta = LONGEST_GAP) -> None:
    now = timezone.now()
    if Heartbeat.objects.filter(beat_at__gte=now - longest_gap).update(beat_at=now):
        return
    with transaction.atomic():
        last, _ = Heartbeat.objects.get_or_create(pk=1, defaults={"beat_at": now, "up_since": now})
        # Of several processes that start together, only one finds the gap still open.
        stale = Heartbeat.objects.filter(beat_at__lt=now - longest_gap)
        if stale.update(beat_at=now, up_since=now):
            Outage.objects.create(began_at=last.beat_at, ended_at=now)


def first_beat() -> None:
    """For a process that is starting. A quick restart is an outage too."""
    # With Redis, other processes may be running, and they beat every second.
    beat(longest_gap=timedelta(seconds=1.5 if settings.REDIS_URL else 0))


def up_since() -> datetime:
    now = timezone.now()
    fresh = Heartbeat.objects.filter(beat_at__gte=now - LONGEST_GAP).first()
    return fresh.up_since if fresh else now


def uptime_since(moment: datetime) -> timedelta:
    """The time from then until now, without the outages."""
    now = timezone.now()
    last = Heartbeat.objects.first()
    if last and last.beat_at < now - LONGEST_GAP:
        now = last.beat_at  # the first beat after an outage is yet to come
    uptime = now - moment
    for outage in Outage.objects.filter(ended_at__gt=moment, began_at__lt=now):
        uptime -= min(outage.ended_at, now) - max(outage.began_at, moment)
    return max(uptime, timedelta(0))
