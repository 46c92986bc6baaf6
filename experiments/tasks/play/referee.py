"""What a player can do in a match. Each action is one transaction on the match's locked row."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from experiments.models import Block, Participant
from experiments.recruiting.ledger import owe
from experiments.tasks.play.models import DrawOffer, Match, Move, Pair
from experiments.tasks.play.push import push
from experiments.tasks.play.queries import insert_move, lock_match, save_progress
from experiments.tasks.play.settings import settings_of
from experiments.tasks.play.snapshots import match_snapshot
from groundwork.errors import Forbidden, Refused

MAX_OFFERS = 200


def play_move(
    player: int | None, *, match: int, number: int, cell: int, response_ms: int | None = None
) -> None:
    """Place piece `number`, from 1. Here and below, a `player` of None is the match's model."""
    with _acting(player, match) as (locked, seat):
        if 1 <= number <= len(locked.cells):
            raise Refused(f"Move {number} has already been played.")
        if number != len(locked.cells) + 1:
            raise Refused(f"The next move is number {len(locked.cells) + 1}, not {number}.")
        if seat != locked.seat_to_move:
            raise Refused("It is not your turn.")
        position = locked.position.play(cell)
        now = timezone.now()
        assert locked.moved_at
        move = Move(
            match_id=match,
            number=number,
            cell=cell,
            played_at=now,
            seconds=(now - locked.moved_at).total_seconds(),
            response_ms=response_ms,
        )
        insert_move(move)
        offer = _pending(locked)
        if offer and offer.seat != seat:
            _close(offer, DrawOffer.Fate.LAPSED)
        locked.cells = list(position.moves)
        locked.moved_at = now
        if position.outcome:
            ending = Match.Ending.LINE if position.outcome.line else Match.Ending.FULL_BOARD
            _end(locked, ending, winner=position.outcome.winner)
        elif offer and offer.seat == seat:
            offer.pieces = number
            offer.save()


def surrender(player: int | None, *, match: int) -> None:
    with _acting(player, match) as (locked, seat):
        _end(locked, Match.Ending.SURRENDER, winner=3 - seat)


def offer_draw(player: int | None, *, match: int, number: int) -> None:
    """Make the match's offer `number`, from 1."""
    with _acting(player, match) as (locked, seat):
        pending = _pending(locked)
        if pending:
            whose = "Your" if pending.seat == seat else "Your opponent's"
            raise Refused(f"{whose} offer of a draw is still open.")
        if number != locked.offer_count + 1:
            raise Refused(f"The next offer is number {locked.offer_count + 1}, not {number}.")
        if number > MAX_OFFERS:
            raise Refused(f"A match has at most {MAX_OFFERS} offers of a draw.")
        now = timezone.now()
        pieces = len(locked.cells)
        seconds = _cooling_down(locked, seat, now)
        if seconds > 0:
            raise Refused(f"You can offer a draw again in {math.ceil(seconds)} s.")
        locked.offers.create(
            number=number, seat=seat, offered_at=now, pieces_when_offered=pieces, pieces=pieces
        )
        locked.offer_count = number


def answer_offer(player: int | None, *, match: int, number: int, accept: bool) -> None:
    with _acting(player, match) as (locked, seat):
        offer = _pending(locked)
        if not offer or offer.number != number:
            raise Refused("That offer of a draw is not open.")
        if offer.seat == seat:
            raise Refused("Only your opponent can answer your offer.")
        _close(offer, DrawOffer.Fate.ACCEPTED if accept else DrawOffer.Fate.DECLINED)
        if accept:
            _end(locked, Match.Ending.AGREEMENT)


def abandon(locked: Match) -> None:
    """End a match that the caller has locked, with no result."""
    _end(locked, Match.Ending.ABANDONMENT)
    _publish(locked)


def pay_bonus(match: Match, player: int | None) -> None:
    person = Participant.objects.filter(players=player or 0).first()
    if not person:
        return
    block = _block_of(match)
    reason = f"bonus:{match.number}"
    if person.players.filter(pk__lt=player or 0).exists():  # an earlier block has that reason
        reason += f":{block.key}"
    owe(person, reason, settings_of(block).win_bonus)


@contextmanager
def _acting(player: int | None, match: int) -> Iterator[tuple[Match, int]]:
    with transaction.atomic():
        locked = lock_match(match)  # the opponent or a deadline may be ending it right now
        if not locked or player not in (locked.first_id, locked.second_id):
            raise Forbidden("You are not a player of this match.")
        if locked.ending:
            raise Refused("The match is over.")
        if not locked.started_at:
            raise Refused("The match has not begun.")
        yield locked, locked.seat_of(player)
        _publish(locked)


def _publish(match: Match) -> None:
    match.version += 1
    if match.ending:
        match.save()
    else:
        save_progress(match)
    push([match.first_id, match.second_id], match_snapshot(match))


def _end(match: Match, ending: str, *, winner: int | None = None) -> None:
    offer = _pending(match)
    if offer:
        _close(offer, DrawOffer.Fate.OVERTAKEN)
    match.ending = ending
    match.winner = winner
    match.ended_at = timezone.now()
    match.needs_job = True
    if winner:
        pay_bonus(match, match.player_id_at(winner))
    # The pair is updated after the commit. Locking it now, after its match, could deadlock.
    pair = Pair.objects.filter(pk=match.pair_id, ending="")
    transaction.on_commit(lambda: pair.update(check_at=match.ended_at), robust=True)


def _pending(match: Match) -> DrawOffer | None:
    offer = match.last_offer
    return offer if offer and offer.fate == DrawOffer.Fate.PENDING else None


def _close(offer: DrawOffer, fate: str) -> None:
    offer.fate = fate
    offer.closed_at = timezone.now()
    offer.save()


def _cooling_down(match: Match, seat: int, now: datetime) -> float:
    last = match.offers.filter(seat=seat).last()
    if not last or not last.closed_at:
        return 0
    cooldown = settings_of(_block_of(match)).offer_cooldown_seconds
    return cooldown - (now - last.closed_at).total_seconds()


def _block_of(match: Match) -> Block:
    return Pair.objects.select_related("block").get(pk=match.pair_id).block
