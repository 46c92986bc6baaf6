"""A pair's life: readiness, absence, and its end. Locks go pair, then match, then players."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from experiments.models import Participant
from experiments.tasks.play import opponent, referee
from experiments.tasks.play.absence import Clocks, read_clocks
from experiments.tasks.play.ladder import rung_for
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.push import update_players
from experiments.tasks.play.settings import settings_of
from groundwork.errors import Refused
from groundwork.queries import prepared

_AFRESH = {"ready_for": 0, "ready_at": None, "answer_by": None, "hurried": False, "may_end": False}


def get_ready(player_id: int, number: int) -> None:
    """Match `number` starts when all of its people are ready."""
    with _running(player_id) as (pair, match):
        if not pair or not match or match.number != number or match.started_at:
            return
        players = pair.players.all()
        players.filter(pk=player_id).update(ready_for=number, ready_at=timezone.now())
        if all(player.ready_for == number for player in players):
            _start(pair, match)
            update_players(players)


def _start(pair: Pair, match: Match) -> None:
    if pair.model_agent:
        ladder = settings_of(pair.block).ladder
        rung = rung_for(match, len(ladder))
        match.model_agent = ladder[rung - 1]
        match.rung = rung if len(ladder) > 1 else None
    match.started_at = match.moved_at = timezone.now()
    match.version += 1
    match.save(update_fields=["model_agent", "rung", "started_at", "moved_at", "version"])


def say_here(player_id: int) -> None:
    """A page that is in use says so every few seconds, mostly with no warning to take down."""
    unasked = Player.objects.filter(pk=player_id, pair__ending="", answer_by=None)
    if unasked.update(answered_at=timezone.now()):
        return
    with _running(player_id) as (pair, match):
        if pair:
            pair.players.filter(pk=player_id).update(answered_at=timezone.now())
            _review(pair, match)


def stop_waiting(player_id: int) -> None:
    """End the pair, for a player who has been kept waiting for too long."""
    with _running(player_id) as (pair, match):
        if not pair or not match:
            raise Refused(gettext("You have no opponent to wait for."))
        others = [clock for clock in read_clocks(pair, match) if clock.player.pk != player_id]
        if not any(clock.has_stalled for clock in others):
            raise Refused(gettext("Your opponent has not kept you waiting for long enough."))
        _abandon(pair, match, [clock.player for clock in others], cause=Pair.Cause.STALLED)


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
        pair = next(iter(_lock_pair(pair_id or 0)), None)
        match = next(iter(_lock_next_match(pair.pk)), None) if pair else None
        if match and pair:
            match.pair = pair
        yield pair, match


@prepared
def _lock_pair(pair_id: int) -> QuerySet[Pair]:
    return Pair.objects.select_for_update(no_key=True).filter(pk=pair_id, ending="")


@prepared
def _lock_next_match(pair_id: int) -> QuerySet[Match]:
    left = Match.objects.select_for_update(no_key=True).filter(pair=pair_id, ending="")
    return left.order_by("number")[:1]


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
    absent = _absent(clocks)
    if absent:
        _abandon(pair, match, absent)
        return
    model_deadline = opponent.deadline(pair, match)
    if model_deadline and model_deadline <= timezone.now():
        _stop(pair, match, cause=Pair.Cause.MODEL_LATE)
        return
    for clock in clocks:
        is_kept_waiting = any(other.has_stalled for other in clocks if other is not clock)
        _warn(clock, may_end=is_kept_waiting)
    if any(clock.player.connected for clock in clocks):
        check_at = min(clock.next_check for clock in clocks)
    else:
        check_at = max(clock.idle_at for clock in clocks)
    check_at = min(check_at, model_deadline or check_at)
    pair.check_at = max(check_at, timezone.now() + timedelta(seconds=1))
    pair.save(update_fields=["check_at"])


def _absent(clocks: list[Clocks]) -> list[Player]:
    withdrawn = [clock.player for clock in clocks if clock.player.participant.exit]
    if withdrawn:
        return withdrawn
    if not any(clock.player.connected for clock in clocks):
        # Nobody is kept waiting, and the fault may be in the network, so the idle minutes apply.
        all_idle = all(clock.idle_at <= clock.now for clock in clocks)
        return [clock.player for clock in clocks] if all_idle else []
    # While the other player is disconnected too, wait to see whether they come back in time.
    decided = all(clock.is_absent or clock.player.connected for clock in clocks)
    return [clock.player for clock in clocks if decided and clock.is_absent]


def _warn(clock: Clocks, *, may_end: bool) -> None:
    warnings = {"answer_by": clock.answer_by, "hurried": clock.is_hurried, "may_end": may_end}
    if any(getattr(clock.player, name) != value for name, value in warnings.items()):
        update_players([clock.player], **warnings)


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
    pair.ending = ending
    pair.ended_at = timezone.now()
    pair.check_at = None
    pair.save()
    update_players(pair.players.all(), **changes)
