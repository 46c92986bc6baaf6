"""The clock of a step that has a limit. The browser shows it, and the server keeps it."""

import math

from django.utils import timezone

from experiments.blocks.task import Json
from experiments.models import Participant, Step
from experiments.participation.uptime import uptime_since

# For the step's way to the browser and the answer's way back, together.
NETWORK_ALLOWANCE_SECONDS = 15
# A browser's clock may run a little faster than the server's.
_DRIFT_SECONDS = 1


def start_clock(step: Step) -> None:
    """When the step is first sent, so that loading the page costs none of its time."""
    if step.limit_seconds and not step.first_sent_at:
        unsent = Step.objects.filter(pk=step.pk, first_sent_at=None)
        now = timezone.now()
        if unsent.update(first_sent_at=now):
            step.first_sent_at = now


def show_clock(step: Step) -> Json | None:
    if not step.limit_seconds:
        return None
    left = _seconds_left(step)
    return {
        "full_ms": step.limit_seconds * 1000,
        "left_ms": _milliseconds(left),
        "allowed_ms": _milliseconds(left + NETWORK_ALLOWANCE_SECONDS),
    }


def has_timed_out(step: Step, *, browser_says_so: bool) -> bool:
    if not step.limit_seconds or step.participant.kind == Participant.Kind.SIMULATED:
        return False
    if browser_says_so:
        # A page that stayed open during an outage has gone on counting, and showing the step.
        passed = timezone.now() - step.clock_started_at
        return passed.total_seconds() >= step.limit_seconds - _DRIFT_SECONDS
    return _seconds_left(step) < -NETWORK_ALLOWANCE_SECONDS


def _seconds_left(step: Step) -> float:
    """Negative once the limit has passed."""
    return step.limit_seconds - uptime_since(step.clock_started_at).total_seconds()


def _milliseconds(seconds: float) -> int:
    return max(0, math.ceil(seconds * 1000))
