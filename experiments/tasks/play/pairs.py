"""A pair's life: readiness, absence, and its end. Locks go pair, then match, then players."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from experiments.models import Participant
from experiments.tasks.play import opponent, referee
from experiments.tasks.play.absence import Clocks, read_clocks
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.push import update_players
from groundwork.errors import Refused

_AFRESH = {"ready_for": 0, "ready_at": None, "answer_by": None, "hurried": False, "may_end": False}


def get_ready(player_id: int, number: int) -> None:
    """Match `number` starts when all of its people are ready."""
    with _running(player_id) as (pair, match):
        if not pair or not match or match.number != number or match.started_at:
            return
        now, players = timezone.now(), pair.players.all()
        players.filter(pk=player_id).update(ready_for=number, ready_at=now)
        if all(player.ready_for == number for player in players):
            started = {"started_at": now, "moved_at": now, "version": F("version") + 1}
            Match.objects.filter(pk=match.pk).update(**started)
            update_players(players)


def say_here(player_id: int) -> None:
    with _running(player_id) as (pair, match):
        if pair:
            pair.players.filter(pk=player_id).update(answered_at=timezone.now())
            _review(pair, match)


def stop_waiting(player_id: int) -> None:
    """End the pair, for a player who has been kept waiting for too long."""
    with _running(player_id) as (pair, match):
        if not pair or not match:
            raise Refused("You have no opponent to wait for.")
        others = [own for own in read_clocks(pair, match) if own.player.pk != player_id]
        if not any(own.tries_patience for own in others):
            raise Refused("Your opponent has not kept you waiting for long enough.")
        _abandon(pair, match, [own.player for own in others], cause=Pair.Cause.STALLED)


def stop_pair(pair_id: int) -> None:
    """A researcher ends a pair. Nobody is at fault."""
    with _locked(pair_id) as (pair, match):
        if not pair or not match:
            raise Refused("This pair has no match left to stop.")
        _stop(pair, match)


def review_pair(pair_id: int) -> None:
    """Act on whatever deadlines have passed. Calling it at any time is harmless."""
    with _locked(pair_id) as (pair, match):
        if pair:
            _review(pair, match)


@contextmanager
def _locked(pair_id: int | None) -> Iterator[tuple[Pair | None, Match | None]]:
    """The pair unless it has ended, and the match that it is playing or is to play next."""
    with transaction.atomic():
        pair = (
            Pair.objects.select_for_update(no_key=True).filter(pk=pair_id or 0, ending="").first()
        )
        left = Match.objects.select_for_update(no_key=True).filter(pair=pair, ending="")
        yield pair, left.order_by("number").first() if pair else None


@contextmanager
def _running(player_id: int) -> Iterator[tuple[Pair | None, Match | None]]:
    with _locked(Player.objects.get(pk=player_id).pair_id) as locked:
        yield locked


def _review(pair: Pair, match: Match | None) -> None:
    if not match:
        _close(pair, Pair.Ending.COMPLETED)
        return
    if pair.kind == Participant.Kind.SIMULATED:  # their job runs whenever a worker is free
        Pair.objects.filter(pk=pair.pk).update(check_at=None)
        return
    clocks = read_clocks(pair, match)
    if absent := _absent(clocks):
        _abandon(pair, match, absent)
        return
    model_deadline = opponent.deadline(pair, match)
    if model_deadline and model_deadline <= timezone.now():
        _stop(pair, match, cause=Pair.Cause.MODEL_LATE)
        return
    for own in clocks:
        _warn(own, may_end=any(other.tries_patience for other in clocks if other is not own))
    if any(own.player.connected for own in clocks):
        check_at = min(own.next_check for own in clocks)
    else:
        check_at = max(own.idle_at for own in clocks)
    check_at = min(check_at, model_deadline or check_at)
    pair.check_at = max(check_at, timezone.now() + timedelta(seconds=1))
    pair.save(update_fields=["check_at"])


def _absent(clocks: list[Clocks]) -> list[Player]:
    if withdrawn := [own.player for own in clocks if own.player.participant.exit]:
        return withdrawn
    if not any(own.player.connected for own in clocks):
        # Nobody is kept waiting, and the fault may be in the network.
        return (
            [own.player for own in clocks] if all(own.idle_at <= own.now for own in clocks) else []
        )
    # Somebody who is also disconnected has not stayed, unless they come back in time.
    decided = all(own.is_absent or own.player.connected for own in clocks)
    return [own.player for own in clocks if decided and own.is_absent]


def _warn(own: Clocks, *, may_end: bool) -> None:
    warnings = {"answer_by": own.answer_by, "hurried": own.is_hurried, "may_end": may_end}
    if any(getattr(own.player, name) != value for name, value in warnings.items()):
        update_players([own.player], **warnings)


def _stop(pair: Pair, match: Match, *, cause: str = "") -> None:
    pair.cause = cause
    referee.abandon(match)
    _close(pair, Pair.Ending.STOPPED, due=Player.Due.CUT_SHORT)


def _abandon(pair: Pair, match: Match, absent: list[Player], *, cause: str = "") -> None:
    pair.cause = cause
    stayed = list(pair.players.exclude(pk__in=[player.pk for player in absent]))
    if match.number == 1 and not match.started_at:
        _close(pair, Pair.Ending.NO_SHOW)
        update_players(stayed, pair=None, due=Player.Due.LOBBY, **_AFRESH)
    else:
        referee.abandon(match)
        _close(pair, Pair.Ending.ABANDONED, due=Player.Due.CUT_SHORT)
        for player in stayed:
            referee.pay_bonus(match, player.pk)
    update_players(absent, due=Player.Due.INACTIVE)


def _close(pair: Pair, ending: str, **changes: object) -> None:
    pair.ending, pair.ended_at, pair.check_at = ending, timezone.now(), None
    pair.save()
    update_players(pair.players.all(), **changes)
