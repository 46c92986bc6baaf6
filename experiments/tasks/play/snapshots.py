"""What a player's browser is told. A match and a status are whole, and each has a version."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from experiments.blocks.positions import seats_of_moves
from experiments.blocks.task import Json
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.move_clock import time_left
from experiments.tasks.play.presence import reachable_since
from experiments.tasks.play.settings import settings_of
from games.rules import MAX_TURN
from groundwork.queries import prepared


def match_snapshot(match: Match) -> Json:
    """The same for both seats."""
    offer = match.last_offer
    snapshot: Json = {
        "id": match.pk,
        "version": match.version,
        "started": bool(match.started_at or match.cells),  # erasure removes the time
        "cells": match.cells,
        # Who placed each piece, and enough of what follows to count out the next two turns.
        "seats": seats_of_moves(match.game.rules, len(match.cells) + 2 * MAX_TURN + 1),
        "offer": offer and {"number": offer.number, "seat": offer.seat, "fate": offer.fate},
        "result": None,
        "clock": _clock(match) if match.move_limit_seconds else None,
    }
    if match.ending:
        outcome = match.position.outcome if match.ending == Match.Ending.LINE else None
        line = list(outcome.line) if outcome else []
        snapshot["result"] = {"ending": match.ending, "winner": match.winner, "line": line}
    return snapshot


def _clock(match: Match) -> Json:
    is_running = match.moved_at and not match.ending
    left = time_left(match).total_seconds() if is_running else match.move_limit_seconds
    random_moves = match.moves.filter(timed_out=True).values_list("number", flat=True)
    return {
        "limit_ms": match.move_limit_seconds * 1000,
        "left_ms": max(0, round(left * 1000)),
        "random_moves": list(random_moves),
    }


def live_snapshot(player_id: int) -> Json:
    """The player's status, and the last match that has begun."""
    [player] = _player_with(player_id)
    pair = player.pair
    running = bool(pair and not pair.ending and not player.participant.exit)
    status = {
        "version": player.version,
        "page_version": player.participant.version,
        "over": not (running or player.due or player.lobby_until),
        "partner": _partner(player, pair) if pair and running else None,
        "answer_ms": ms_until(player.answer_by) if running and player.answer_by else None,
        "hurried": running and player.hurried,
        "may_end": running and player.may_end,
    }
    match = next(iter(_last_match_of(player_id)), None)
    return {"status": status, "match": match and match_snapshot(match)}


@prepared
def _player_with(player_id: int) -> QuerySet[Player]:
    return Player.objects.select_related("participant", "pair").filter(pk=player_id)


@prepared
def _last_match_of(player_id: int) -> QuerySet[Match]:
    played = Match.objects.filter(Q(first=player_id) | Q(second=player_id))
    begun = played.exclude(started_at=None, ending__in=["", Match.Ending.ABANDONMENT])
    return begun.select_related("game").order_by("-pk")[:1]


@prepared
def _players_in(pair_id: int) -> QuerySet[Player]:
    return Player.objects.filter(pair=pair_id)


def _partner(player: Player, pair: Pair) -> Json:
    partner = next((other for other in _players_in(pair.pk) if other != player), None)
    if not partner or partner.connected:
        return {"connected": True}
    grace = timedelta(seconds=settings_of(player.block).grace_seconds)
    since = reachable_since(pair)
    return {"connected": False, "grace_ms": ms_until(max(partner.seen_at or since, since) + grace)}


def ms_until(moment: datetime) -> int:
    return max(0, round((moment - timezone.now()).total_seconds() * 1000))
