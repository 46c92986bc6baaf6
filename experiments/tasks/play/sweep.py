"""What every web process does each second, so that nothing waits for a request. Safe to repeat."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from experiments.models.memory import study_at
from experiments.tasks.play.following import catch_up
from experiments.tasks.play.lobby import run_lobby
from experiments.tasks.play.models import Pair, Player
from experiments.tasks.play.move_clock import overdue_matches
from experiments.tasks.play.pairs import review_pair
from experiments.tasks.play.referee import enforce_clock
from groundwork.queries import prepared

logger = logging.getLogger(__name__)
Item = TypeVar("Item")


def sweep() -> None:
    _each(enforce_clock, overdue_matches())
    overdue = Pair.objects.filter(check_at__lte=timezone.now())
    _each(review_pair, overdue.values_list("pk", flat=True))
    lobbies = [study_at(study, revision).block_with(pk) for pk, study, revision in _lobbies()]
    _each(run_lobby, lobbies)
    _each(catch_up, _players_due())


@prepared
def _lobbies() -> QuerySet[Player, Any]:
    waiting = Player.objects.filter(lobby_until__isnull=False)
    return waiting.values_list("block", "block__study", "block__study__revision").distinct()


@prepared
def _players_due() -> QuerySet[Player, int]:
    return Player.objects.exclude(due="").values_list("pk", flat=True)


def _each(action: Callable[[Item], None], items: Iterable[Item]) -> None:
    """One that fails must not hold up the others."""
    for item in items:
        try:
            action(item)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("%s failed for %s", action.__name__, item)
