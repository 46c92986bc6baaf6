"""Who is connected: whoever has an open socket, or has just asked over HTTP."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from experiments.participation.uptime import up_since
from experiments.tasks.play.models import Pair, Player
from experiments.tasks.play.push import update_players

SEEN_EVERY = timedelta(seconds=3)
GONE_AFTER = timedelta(seconds=10)


def mark_seen(player_ids: Collection[int]) -> None:
    now = timezone.now()
    players = Player.objects.filter(pk__in=player_ids)
    _switch(players.filter(connected=False, pair__isnull=False), connected=True, seen_at=now)
    with_nobody_to_tell = players.filter(Q(connected=True) | Q(pair=None))
    with transaction.atomic():
        # Waiting for one row while holding others could deadlock. The next call gets to it.
        free = with_nobody_to_tell.select_for_update(no_key=True, skip_locked=True)
        Player.objects.filter(pk__in=free.values("pk")).update(connected=True, seen_at=now)


def mark_gone(player_id: int) -> None:
    _switch(Player.objects.filter(pk=player_id, connected=True), connected=False)


def notice_the_silent() -> None:
    """Mark as gone those whose web process has died, or who have stopped polling over HTTP."""
    cutoff = timezone.now() - GONE_AFTER
    if up_since() < cutoff:
        _switch(Player.objects.filter(connected=True, seen_at__lt=cutoff), connected=False)


def reachable_since(pair: Pair) -> datetime:
    """The end of the last outage. Both players being gone counts as one, of the network."""
    return max(filter(None, (up_since(), pair.resumed_at)))


def _switch(players: QuerySet[Player], **changes: object) -> None:
    for player_id, pair_id in list(players.values_list("pk", "pair")):
        with transaction.atomic():
            # This takes the pair's lock, and has its deadlines looked at.
            now = timezone.now()
            pair = Pair.objects.filter(pk=pair_id or 0, ending="")
            running = pair.update(check_at=now)
            if running and changes["connected"]:
                pair.exclude(players__seen_at__gt=now - GONE_AFTER).update(resumed_at=now)
            if players.filter(pk=player_id).update(**changes) and running:
                update_players(Player.objects.filter(pair=pair_id))
