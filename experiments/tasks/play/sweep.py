"""What every web process does each second, so that nothing waits for a request. Safe to repeat."""

import logging
from collections.abc import Callable, Iterable
from typing import TypeVar

from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from experiments.models import Block
from experiments.models.memory import study_at
from experiments.tasks.play.following import catch_up
from experiments.tasks.play.lobby import run_lobby
from experiments.tasks.play.models import Pair, Player
from experiments.tasks.play.move_clock import overdue_matches
from experiments.tasks.play.pairs import review_pair
from experiments.tasks.play.referee import enforce_clock

logger = logging.getLogger(__name__)
Item = TypeVar("Item")


def sweep() -> None:
    _each(enforce_clock, overdue_matches())
    overdue = Pair.objects.filter(check_at__lte=timezone.now())
    _each(review_pair, overdue.values_list("pk", flat=True))
    waiting = Player.objects.filter(lobby_until__isnull=False)
    _each(run_lobby, _blocks_of(waiting))
    _each(catch_up, Player.objects.exclude(due="").values_list("pk", flat=True))


def _blocks_of(players: QuerySet[Player]) -> list[Block]:
    rows = players.values_list("block", "block__study", "block__study__revision").distinct()
    return [study_at(study, revision).block_with(block) for block, study, revision in rows]


def _each(action: Callable[[Item], None], items: Iterable[Item]) -> None:
    """One that fails must not hold up the others."""
    for item in items:
        try:
            action(item)
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            logger.exception("%s failed for %s", action.__name__, item)
