"""What people are owed. Each amount is entered when it is earned, and once."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from experiments.models import Exit, LedgerEntry, Participant, Study
from experiments.models.money import REWARD, REWARD_BY_BATCH
from groundwork.errors import Refused
from groundwork.portions import portions_to_write

_PEOPLE_AT_ONCE = 500


@dataclass(frozen=True)
class Shortfall:
    """What people are missing who left by an exit before its amount was raised."""

    way_out: Exit
    by_person: dict[int, int]

    @property
    def total(self) -> int:
        return sum(self.by_person.values())


def minor_units(amount: Decimal) -> int:
    return round(amount * 100)


def owe(participant: Participant, reason: str, amount: Decimal) -> bool:
    """Return whether it was entered. Only people earn money, and each reason counts once."""
    if participant.kind != Participant.Kind.HUMAN or not minor_units(amount):
        return False
    fields = {"amount": minor_units(amount), "currency": participant.study.currency}
    return participant.ledger.get_or_create(reason=reason, defaults=fields)[1]


def owe_for_exit(participant: Participant) -> None:
    study = participant.study
    way_out = study.exits.get(reason=participant.paid_as)
    owe(participant, f"exit:{way_out.reason}", way_out.amount)
    if way_out.earns_reward and not participant.ledger.filter(reason=REWARD_BY_BATCH).exists():
        owe(participant, REWARD, study.reward)


def owe_the_reward_by_batch(participant: Participant) -> bool:
    """In place of the recruiter. Return whether that is news."""
    return bool(participant.ledger.filter(reason=REWARD).update(reason=REWARD_BY_BATCH))


@transaction.atomic
def leave_the_reward_to_the_recruiter(participant: Participant) -> None:
    study = participant.study
    study.lock()  # a batch may be taking it
    participant.ledger.filter(reason=REWARD_BY_BATCH).update(reason=REWARD)
    study.revise()


def besides_the_reward(participant: Participant) -> int:
    entries = participant.ledger.exclude(reason=REWARD)
    return sum(entries.values_list("amount", flat=True))


def shortfalls(study: Study) -> list[Shortfall]:
    found = [
        _shortfall(way_out, study.participants.all())
        for way_out in study.exits.filter(amount__gt=0)
    ]
    return [shortfall for shortfall in found if shortfall.by_person]


def make_up_shortfall(way_out: Exit, *, shown: int) -> Shortfall:
    """Enter the difference for each of them, if it is still the total that a page has shown.

    Return what was entered. If it is interrupted, the rest remains a shortfall.
    """
    shortfall = _shortfall(way_out, way_out.study.participants.all())
    entered: dict[int, int] = {}
    if shortfall.total == shown:
        for people in portions_to_write(shortfall.by_person, _PEOPLE_AT_ONCE):
            entered |= _make_up(way_out, people)
    if not entered:
        raise Refused("Nothing was entered: the amounts have changed since the page was loaded.")
    return Shortfall(way_out, entered)


@transaction.atomic
def _make_up(way_out: Exit, people: list[int]) -> dict[int, int]:
    way_out.study.lock()  # two clicks must not both enter it, so it is worked out again
    shortfall = _shortfall(way_out, Participant.objects.filter(pk__in=people))
    amount = minor_units(way_out.amount)
    entries = []
    for person, missing in shortfall.by_person.items():
        # A first entry takes the exit's usual reason, so that leaving later cannot add it again.
        raised_to = "" if missing == amount else f":{amount}"
        fields = {"amount": missing, "currency": way_out.study.currency}
        reason = f"exit:{way_out.reason}{raised_to}"
        entries.append(LedgerEntry(participant_id=person, reason=reason, **fields))
    LedgerEntry.objects.bulk_create(entries, ignore_conflicts=True)  # each reason counts once
    return shortfall.by_person


def _shortfall(way_out: Exit, among: QuerySet[Participant]) -> Shortfall:
    people: Any = among.filter(kind=Participant.Kind.HUMAN, erased_at=None)
    for_this_exit = Q(ledger__reason__startswith=f"exit:{way_out.reason}")
    entered = Sum("ledger__amount", filter=for_this_exit, default=0)
    amount = minor_units(way_out.amount)
    totals = people.paid_as(way_out.reason).values_list("pk").annotate(entered=entered)
    short = totals.filter(entered__lt=amount)
    return Shortfall(way_out, {person: amount - total for person, total in short})
