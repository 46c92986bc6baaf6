"""The time for a move. It follows from the match's row, so a reload changes nothing."""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from experiments.models import Participant
from experiments.participation.uptime import up_since
from experiments.tasks.play.models import Match
from experiments.tasks.play.presence import reachable_since
from groundwork.queries import prepared

# For the turn's way to the browser and the move's way back, together.
NETWORK_ALLOWANCE = timedelta(seconds=2)
# A browser without a socket hears of its turn up to a second late.
LEAST_SECONDS = 2
_TIME_TO_RECONNECT = timedelta(seconds=5)


def time_left(match: Match) -> timedelta:
    """For a running match with a limit. It is negative once the limit has passed."""
    limit = timedelta(seconds=match.move_limit_seconds)
    return min(limit, _started_at(match) + limit - timezone.now())


def has_run_out(match: Match) -> bool:
    if not _may_have_run_out(match) or match.pair.kind == Participant.Kind.SIMULATED:
        return False
    if not match.pair.model_agent and not match.pair.players.filter(connected=True).exists():
        return False  # two people are gone at once, so the fault may be on the way to the server
    return time_left(match) + NETWORK_ALLOWANCE < timedelta(0)


def overdue_matches() -> list[int]:
    return [match.pk for match in _timed_matches() if has_run_out(match)]


@prepared
def _timed_matches() -> QuerySet[Match]:
    return Match.objects.live().filter(move_limit_seconds__gt=0).select_related("game", "pair")


def _may_have_run_out(match: Match) -> bool:
    """It needs no query, so a move that is in time costs no more than one without a clock."""
    if not match.move_limit_seconds or not match.moved_at or match.ending:
        return False
    if match.player_id_at(match.seat_to_move) is None:  # the model has no clock
        return False
    return timezone.now() > match.moved_at + timedelta(seconds=match.move_limit_seconds)


def _started_at(match: Match) -> datetime:
    """After an outage the clock starts afresh.

    One person who is gone is no outage, or closing the tab would buy time against a model.
    """
    assert match.moved_at
    outage_ended_at = up_since() if match.pair.model_agent else reachable_since(match.pair)
    if outage_ended_at <= match.moved_at:
        return match.moved_at
    return outage_ended_at + _TIME_TO_RECONNECT
