"""How a committed change reaches the sockets. A lost push costs a delay, never a move."""

from collections.abc import Callable, Iterable
from typing import TypedDict

from django.db import transaction
from django.db.models import F

from experiments.blocks.task import Json
from experiments.tasks.play.models import Player


class News(TypedDict):
    players: list[int]
    match: Json | None  # a whole snapshot; without one, the players' status has changed


# A web process adds its hub. What other processes change is noticed by `Hub.catch_up`.
LISTENERS: list[Callable[[News], object]] = []


def push(players: Iterable[int | None], match: Json | None = None) -> None:
    news = News(players=[player for player in players if player], match=match)
    transaction.on_commit(lambda: [listener(news) for listener in LISTENERS])


def update_players(players: Iterable[Player], **changes: object) -> None:
    """Store changes that their browsers must hear of."""
    ids = [player.pk for player in players]
    Player.objects.filter(pk__in=ids).update(version=F("version") + 1, **changes)
    push(ids)
