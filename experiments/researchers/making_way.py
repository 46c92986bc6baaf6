"""An edit deletes the previews and simulated participants that it spoils. They may be thousands."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from django.db.models import QuerySet

from experiments.models import Participant
from groundwork.portions import delete_in_portions

PEOPLE_AT_ONCE = 10
Result = TypeVar("Result")
_can_start_again = ContextVar("can_start_again", default=False)


class _InTheWay(Exception):
    def __init__(self, people: list[int]) -> None:
        self.people = people


def remove_spoilt(people: QuerySet[Participant]) -> None:
    """Within an edit's transaction. If they are many, `making_way` deletes them outside it."""
    keys = list(people.values_list("pk", flat=True).distinct())
    if len(keys) > PEOPLE_AT_ONCE and _can_start_again.get():
        raise _InTheWay(keys)
    if keys:
        people.delete()


def making_way(
    edit: Callable[[], Result], tell: Callable[[int], None] = lambda count: None
) -> Result:
    """Undo an edit that spoils many people, delete them in portions, and make the edit again."""
    while True:
        token = _can_start_again.set(True)
        try:
            return edit()
        except _InTheWay as crowd:
            tell(remove_in_portions(Participant.objects.filter(pk__in=crowd.people)))
        finally:
            _can_start_again.reset(token)


def remove_in_portions(people: QuerySet[Participant]) -> int:
    """Only previews and simulated participants. Return how many there were."""
    test_data = people.exclude(kind=Participant.Kind.HUMAN)
    count = test_data.count()
    delete_in_portions(test_data, PEOPLE_AT_ONCE)
    return count
