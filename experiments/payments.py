"""The ledger says what is owed. A batch takes whatever of that is in no batch yet."""

import re
from dataclasses import dataclass
from decimal import Decimal

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.utils import timezone

from experiments.errors import Refused
from experiments.models import LedgerEntry, Participant, Payment, PaymentBatch, Study
from experiments.models.money import REWARD, major_units
from experiments.recruiters import recruiter_of

# Participants can type their own id. With a comma in it, they would choose their own amount.
_FIT_FOR_A_LIST = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]*")


@dataclass(frozen=True)
class Balance:
    """One person's amounts besides the reward."""

    participant_id: int
    pseudonym: str
    owed: int
    batched: int
    cap: int
    listable: bool

    @property
    def due(self) -> int:
        return max(0, min(self.owed, self.cap) - self.batched) if self.listable else 0

    @property
    def held_back(self) -> int:
        """Negative if batches hold more than is now owed."""
        return self.owed - self.batched - self.due


def owe(participant: Participant, reason: str, amount: Decimal) -> bool:
    """Return whether it was entered. Only people earn money, and each reason counts once."""
    if participant.kind != Participant.Kind.HUMAN or not (minor_units := round(amount * 100)):
        return False
    fields = {"amount": minor_units, "currency": participant.study.currency}
    return participant.ledger.get_or_create(reason=reason, defaults=fields)[1]


def balances_of(study: Study) -> list[Balance]:
    entries = LedgerEntry.objects.filter(participant__study=study).exclude(reason=REWARD)
    payments = Payment.objects.filter(batch__study=study)
    batched = dict(payments.values_list("participant").annotate(Sum("amount")))
    who = "participant", "participant__pseudonym", "participant__identity__person_id"
    cap = int(study.bonus_cap * 100)
    return [
        Balance(pk, pseudonym, owed, batched.get(pk, 0), cap, bool(_listed(person_id or "")))
        for pk, pseudonym, person_id, owed in entries.values_list(*who)
        .annotate(Sum("amount"))
        .order_by("participant")
    ]


def unpaid_to(participant: Participant) -> int:
    """What they are owed besides the reward, less what is in batches that are marked as paid."""
    owed = participant.ledger.exclude(reason=REWARD)
    paid = participant.payments.exclude(batch__paid_at=None)
    return sum(entry.amount for entry in owed) - sum(payment.amount for payment in paid)


@transaction.atomic
def make_batch(study: Study) -> PaymentBatch:
    study.lock()  # two batches must not both take the same amount
    due = [balance for balance in balances_of(study) if balance.due]
    if not due:
        raise Refused("Nothing is due that is not in a batch already.")
    batch = study.batches.create(number=study.batches.count() + 1)
    Payment.objects.bulk_create(
        Payment(batch=batch, participant_id=one.participant_id, amount=one.due) for one in due
    )
    return batch


def mark_paid(batch: PaymentBatch) -> bool:
    """Return whether it was unpaid."""
    unpaid = PaymentBatch.objects.filter(pk=batch.pk, paid_at=None)
    return bool(unpaid.update(paid_at=timezone.now()))


def bonus_list(batch: PaymentBatch) -> str:
    """Lines of `id,amount` in major units and with no header, as Prolific takes them."""
    if batch.paid_at:
        raise Refused(f"{batch} is marked as paid. Paying its list again would pay twice.")
    shape, lines = recruiter_of(batch.study).id_shape, []
    named = batch.payments.filter(participant__erased_at=None).order_by("pk")
    for person_id, amount in named.values_list("participant__identity__person_id", "amount"):
        listed = _listed(person_id)
        usual = shape and re.search(shape, listed.lower())  # but perhaps typed in capitals
        lines.append(f"{listed.lower() if usual else listed},{major_units(amount)}\n")
    return "".join(lines)


def erased_first() -> QuerySet[Payment]:
    """Whoever is erased before their batch is marked as paid may be missing from its list."""
    paid_later = Q(batch__paid_at=None) | Q(batch__paid_at__gt=F("participant__erased_at"))
    return Payment.objects.filter(paid_later, participant__erased_at__isnull=False)


def _listed(person_id: str) -> str:
    """The id as a list can hold it, or nothing."""
    bare = "".join(person_id.split())
    return bare if _FIT_FOR_A_LIST.fullmatch(bare) else ""
