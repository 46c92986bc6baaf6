"""What a player can do in a match. Each action is one transaction on the match's locked row."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from experiments.models import Participant
from experiments.recruiting.ledger import owe
from experiments.tasks.play.chance import rng_at
from experiments.tasks.play.models import DrawOffer, Match, Move, Pair
from experiments.tasks.play.move_clock import has_run_out
from experiments.tasks.play.push import push
from experiments.tasks.play.queries import insert_move, lock_match, save_progress
from experiments.tasks.play.settings import LOSE, settings_of
from experiments.tasks.play.snapshots import match_snapshot
from games import IllegalMove, Position
from groundwork.errors import Forbidden, Refused

MAX_OFFERS = 200


def play_move(
    player: int | None, *, match: int, number: int, cell: int, response_ms: int | None = None
) -> None:
    """Place piece `number`, from 1. Here and below, a `player` of None is the match's model."""
    with _acting(player, match) as (locked, seat):
        next_number = len(locked.cells) + 1
        if 1 <= number < next_number:
            raise Refused(gettext("Move %(number)s has already been played.") % {"number": number})
        if number != next_number:
            raise Refused(
                gettext("The next move is number %(next)s, not %(number)s.")
                % {"next": next_number, "number": number}
            )
        if seat != locked.seat_to_move:
            raise Refused(gettext("It is not your turn."))
        _place(locked, cell, response_ms=response_ms)


def enforce_clock(match: int) -> None:
    """Calling it at any time is harmless."""
    with transaction.atomic():
        locked = lock_match(match)
        if locked and has_run_out(locked):
            _run_out(locked)
            _publish(locked)


def let_time_run_out(player: int | None, *, match: int) -> None:
    """For a simulated participant who is to move, as no clock runs for them."""
    with _acting(player, match) as (locked, _):
        _run_out(locked)


def surrender(player: int | None, *, match: int) -> None:
    with _acting(player, match) as (locked, seat):
        _end(locked, Match.Ending.SURRENDER, winner=3 - seat)


def offer_draw(player: int | None, *, match: int, number: int) -> None:
    """Make the match's offer `number`, from 1."""
    with _acting(player, match) as (locked, seat):
        pending = locked.pending_offer
        if pending and pending.seat == seat:
            raise Refused(gettext("Your offer of a draw is still open."))
        if pending:
            raise Refused(gettext("Your opponent's offer of a draw is still open."))
        if number != locked.offer_count + 1:
            raise Refused(
                gettext("The next offer is number %(next)s, not %(number)s.")
                % {"next": locked.offer_count + 1, "number": number}
            )
        if number > MAX_OFFERS:
            raise Refused(
                gettext("A match has at most %(most)s offers of a draw.") % {"most": MAX_OFFERS}
            )
        now = timezone.now()
        pieces = len(locked.cells)
        seconds = _cooldown_left(locked, seat, now)
        if seconds > 0:
            raise Refused(
                gettext("You can offer a draw again in %(seconds)s s.")
                % {"seconds": math.ceil(seconds)}
            )
        locked.offers.create(
            number=number, seat=seat, offered_at=now, pieces_when_offered=pieces, pieces=pieces
        )
        locked.offer_count = number


def answer_offer(player: int | None, *, match: int, number: int, accept: bool) -> None:
    with _acting(player, match) as (locked, seat):
        offer = locked.pending_offer
        if not offer or offer.number != number:
            raise Refused(gettext("That offer of a draw is not open."))
        if offer.seat == seat:
            raise Refused(gettext("Only your opponent can answer your offer."))
        _close(offer, DrawOffer.Fate.ACCEPTED if accept else DrawOffer.Fate.DECLINED)
        if accept:
            _end(locked, Match.Ending.AGREEMENT)


def abandon(locked: Match) -> None:
    """End a match that the caller has locked, with no result."""
    _end(locked, Match.Ending.ABANDONMENT)
    _publish(locked)


def pay_bonus(match: Match, player: int | None) -> None:
    person = Participant.objects.select_related("study").filter(players=player or 0).first()
    if not person or match.practice:
        return
    block = match.pair.block
    reason = f"bonus:{match.number}"
    if person.players.filter(pk__lt=player or 0).exists():  # an earlier block has that reason
        reason += f":{block.key}"
    owe(person, reason, settings_of(block).win_bonus)


@contextmanager
def _acting(player: int | None, match: int) -> Iterator[tuple[Match, int]]:
    with transaction.atomic():
        locked = lock_match(match)  # the opponent or a deadline may be ending it right now
        if not locked or player not in (locked.first_id, locked.second_id):
            raise Forbidden(gettext("You are not a player of this match."))
        if locked.ending:
            raise Refused(gettext("The match is over."))
        if not locked.started_at:
            raise Refused(gettext("The match has not begun."))
        is_too_late = has_run_out(locked)  # the result must not depend on when the sweep comes
        if is_too_late:
            _run_out(locked)
        else:
            yield locked, locked.seat_of(player)
        _publish(locked)
    if is_too_late:
        raise Refused(gettext("The time for the move ran out first."))


def _run_out(match: Match) -> None:
    if settings_of(match.pair.block).if_out_of_time == LOSE:
        _end(match, Match.Ending.TIMEOUT, winner=3 - match.seat_to_move)
    else:
        cell = rng_at(match, "timeout").choice(match.position.legal_moves)
        _place(match, cell, timed_out=True)


def _place(
    match: Match, cell: int, *, response_ms: int | None = None, timed_out: bool = False
) -> None:
    seat = match.seat_to_move
    position = _position_after(match, cell)
    now = timezone.now()
    assert match.moved_at
    move = Move(
        match_id=match.pk,
        number=len(position.moves),
        cell=cell,
        played_at=now,
        seconds=(now - match.moved_at).total_seconds(),
        response_ms=response_ms,
        timed_out=timed_out,
    )
    insert_move(move)
    offer = match.pending_offer
    if offer and offer.seat != seat and not timed_out:  # a random piece is no answer to it
        _close(offer, DrawOffer.Fate.LAPSED)
        offer = None
    match.cells = list(position.moves)
    match.moved_at = now
    if position.outcome:
        ending = Match.Ending.LINE if position.outcome.line else Match.Ending.FULL_BOARD
        _end(match, ending, winner=position.outcome.winner)
    elif offer:
        offer.pieces = move.number
        offer.save()


def _position_after(match: Match, cell: int) -> Position:
    try:
        return match.position.play(cell)
    except IllegalMove:  # its own words are for researchers, and always English
        if cell in match.cells:
            raise IllegalMove(gettext("That cell is already taken.")) from None
        if 0 <= cell < match.game.rules.cells:
            raise IllegalMove(gettext("No piece can go in that cell.")) from None
        raise IllegalMove(gettext("That cell is off the board.")) from None


def _left_it_to_chance(match: Match, seat: int) -> bool:
    """Whether every piece of theirs was a random one."""
    if not match.move_limit_seconds:
        return False
    pieces = match.moves_of(seat)
    return bool(pieces) and all(piece.timed_out for piece in pieces)


def _publish(match: Match) -> None:
    match.version += 1
    if match.ending:
        match.save()
    else:
        save_progress(match)
    push([match.first_id, match.second_id], match_snapshot(match))


def _end(match: Match, ending: str, *, winner: int | None = None) -> None:
    offer = match.pending_offer
    if offer:
        _close(offer, DrawOffer.Fate.OVERTAKEN)
    match.ending = ending
    match.winner = winner
    match.ended_at = timezone.now()
    match.needs_job = True
    if winner and not _left_it_to_chance(match, winner):
        pay_bonus(match, match.player_id_at(winner))
    # The pair is updated after the commit. Locking it now, after its match, could deadlock.
    pair = Pair.objects.filter(pk=match.pair_id, ending="")
    transaction.on_commit(lambda: pair.update(check_at=match.ended_at), robust=True)


def _close(offer: DrawOffer, fate: str) -> None:
    offer.fate = fate
    offer.closed_at = timezone.now()
    offer.save()


def _cooldown_left(match: Match, seat: int, now: datetime) -> float:
    """The seconds until this seat may offer a draw again."""
    last = match.offers.filter(seat=seat).last()
    if not last or not last.closed_at:
        return 0
    cooldown = settings_of(match.pair.block).offer_cooldown_seconds
    return cooldown - (now - last.closed_at).total_seconds()
