"""Batches. Each is one list, of what the ledger owes and no other batch holds."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from experiments.models import LedgerEntry, Participant, Payment, PaymentBatch, Study
from experiments.models.money import REWARD, REWARD_BY_BATCH, major_units
from experiments.models.recruiter_ids import simplified
from experiments.recruiting.ledger import minor_units
from experiments.recruiting.links import without_junk
from experiments.recruiting.recruiters import OPEN, Recruiter, recruiter_of
from groundwork.errors import Refused
from groundwork.portions import portions

# Participants can type their own id. With a comma in it, they would choose their own amount.
_FIT_FOR_A_LIST = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.@+-]*")


@dataclass(frozen=True)
class Balance:
    """One person's amounts, besides a reward that the recruiter pays."""

    participant_id: int
    pseudonym: str
    recruiter_study: str
    owed: int
    batched: int
    cap: int
    listable: bool

    @property
    def unsettled(self) -> int:
        """Negative if batches hold more than is now owed."""
        return self.owed - self.batched

    @property
    def is_overpaid(self) -> bool:
        return self.batched > 0 and self.unsettled < 0

    @property
    def due(self) -> int:
        return max(0, min(self.owed, self.cap) - self.batched) if self.listable else 0

    @property
    def held_back(self) -> int:
        return self.unsettled - self.due


def payments_in(study: Study) -> QuerySet[Payment]:
    """Without those of void batches."""
    return Payment.objects.filter(batch__study=study, batch__voided_at=None)


def _ours_to_pay(study: Study) -> QuerySet[LedgerEntry]:
    """The recruiter pays the reward, if there is a recruiter."""
    entries = LedgerEntry.objects.filter(participant__study=study)
    return entries if recruiter_of(study) == OPEN else entries.exclude(reason=REWARD)


def _owed_to(participant: Participant) -> int:
    entries = _ours_to_pay(participant.study).filter(participant=participant)
    return sum(entries.values_list("amount", flat=True))


def balances_of(study: Study) -> list[Balance]:
    batched = dict(payments_in(study).values_list("participant").annotate(Sum("amount")))
    owed = dict(_ours_to_pay(study).values_list("participant").annotate(Sum("amount")))
    people = study.participants.order_by("pk").values_list(
        "pk", "pseudonym", "identity__person_id", "identity__recruiter_study_id"
    )
    # The cap guards against a wrong bonus, so it leaves room for a reward.
    by_batch = _ours_to_pay(study).filter(reason=REWARD_BY_BATCH)
    rewards = dict(by_batch.values_list("participant", "amount"))
    recruiter = recruiter_of(study)
    return [
        Balance(
            participant_id=pk,
            pseudonym=pseudonym,
            recruiter_study=_recruiter_study(study_id or ""),
            owed=owed.get(pk, 0),
            batched=batched.get(pk, 0),
            cap=minor_units(study.bonus_cap) + rewards.get(pk, 0),
            listable=_is_listable(person_id or "", recruiter),
        )
        for pk, pseudonym, person_id, study_id in people
        if pk in owed or pk in batched
    ]


def unpaid_to(participant: Participant) -> int:
    """What the researchers owe them, less what is in batches that are marked as paid."""
    paid = participant.payments.exclude(batch__paid_at=None)
    return _owed_to(participant) - sum(payment.amount for payment in paid)


def make_batches(study: Study) -> list[PaymentBatch]:
    """The sums are done without the lock. What is earned meanwhile is left for the next batch."""
    study.refresh_from_db()
    state = _state_of(study)
    lists = _lists_due(study)
    with transaction.atomic():
        study.lock()  # two batches must not both take the same amount
        if _state_of(study) != state:
            lists = _lists_due(study)
        if not lists:
            raise Refused("Nothing is due that is not in a batch already.")
        return [_add_batch(study, amounts) for amounts in lists]


def _state_of(study: Study) -> list[object]:
    """All that changes what is due, but for earnings. An erasure makes a new revision."""
    deductions = _ours_to_pay(study).filter(amount__lt=0)
    return [study.revision, list(study.batches.values_list("pk", "voided_at")), deductions.count()]


def _lists_due(study: Study) -> list[list[tuple[int, int]]]:
    """As few as the recruiter takes: a list is for one of its studies, and of limited length."""
    by_recruiter_study = defaultdict(list)
    for balance in balances_of(study):
        if balance.due:
            by_recruiter_study[balance.recruiter_study].append(
                (balance.participant_id, balance.due)
            )
    lists: list[list[tuple[int, int]]] = []
    for amounts in by_recruiter_study.values():
        length = recruiter_of(study).longest_list or len(amounts)
        lists += portions(amounts, length)
    return lists


@transaction.atomic
def record_paid_by_hand(participant: Participant, *, shown: int) -> PaymentBatch:
    """Settle all that no batch holds, if that is still the amount that a page has shown."""
    study = participant.study
    study.lock()  # a batch may be taking the same amount
    batched = payments_in(study).filter(participant=participant)
    unsettled = _owed_to(participant) - sum(payment.amount for payment in batched)
    if shown <= 0 or unsettled != shown:
        raise Refused(
            f"Nothing was recorded: what {participant} is owed has changed since the page was "
            "loaded. It may be recorded already, or be in a batch."
        )
    return _add_batch(study, [(participant.pk, shown)], by_hand=True)


def _add_batch(
    study: Study, amounts: Iterable[tuple[int, int]], *, by_hand: bool = False
) -> PaymentBatch:
    batch = study.batches.create(
        number=study.batches.count() + 1,
        by_hand=by_hand,
        paid_at=timezone.now() if by_hand else None,
    )
    Payment.objects.bulk_create(
        Payment(batch_id=batch.pk, participant_id=participant_id, amount=amount)
        for participant_id, amount in amounts
    )
    return batch


def mark_paid(batch: PaymentBatch) -> bool:
    """Return whether it was unpaid."""
    changed = if_open(batch).update(paid_at=timezone.now())
    batch.refresh_from_db()
    if batch.voided_at:
        raise Refused(
            f"{batch} is void, so its amounts are owed again. If you did pay its list, record "
            "each person as paid by hand, and pay no other list that holds them."
        )
    return bool(changed)


def void_batch(batch: PaymentBatch) -> bool:
    """Its amounts are owed again. Return whether it was not yet void."""
    changed = if_open(batch).filter(sent_at=None).update(voided_at=timezone.now())
    batch.refresh_from_db()
    _require_not_sent(batch)
    if batch.paid_at:
        raise Refused(f"{batch} is marked as paid, so it cannot be voided.")
    return bool(changed)


def _require_not_sent(batch: PaymentBatch) -> None:
    if batch.sent_at and not batch.paid_at:
        raise Refused(f"{batch} was sent to Prolific, which may have paid it. Settle that first.")


def if_open(batch: PaymentBatch) -> QuerySet[PaymentBatch]:
    return PaymentBatch.objects.filter(pk=batch.pk, paid_at=None, voided_at=None)


def listed_in(batch: PaymentBatch) -> QuerySet[Payment]:
    """Somebody who was erased has no id to be paid by."""
    return batch.payments.filter(participant__erased_at=None)


def require_still_owed(batch: PaymentBatch) -> None:
    people = set(batch.payments.values_list("participant", flat=True))
    overpaid = [
        balance.pseudonym
        for balance in balances_of(batch.study)
        if balance.participant_id in people and balance.is_overpaid
    ]
    if overpaid:
        raise Refused(
            f"{batch} cannot be paid: it holds more than is now owed to {', '.join(overpaid)}, as "
            "after an adjustment or a late approval on Prolific. Void it, and make a new one."
        )


def bonus_list(batch: PaymentBatch) -> str:
    """Lines of `id,amount` in major units and with no header, as Prolific takes them."""
    if batch.paid_at:
        raise Refused(f"{batch} is marked as paid. Paying its list again would pay twice.")
    if batch.voided_at:
        raise Refused(f"{batch} is void. Its amounts belong to a later batch.")
    _require_not_sent(batch)
    recruiter = recruiter_of(batch.study)
    named = listed_in(batch).order_by("pk")
    return "".join(
        f"{_as_listed(person_id, recruiter)},{major_units(amount)}\n"
        for person_id, amount in named.values_list("participant__identity__person_id", "amount")
    )


def recruiter_studies_of_open_batches(study: Study) -> dict[int, set[str]]:
    """By batch number. A batch of an earlier release can mix several."""
    listed = payments_in(study).filter(batch__paid_at=None, participant__erased_at=None)
    found = defaultdict(set)
    ids = listed.values_list("batch__number", "participant__identity__recruiter_study_id")
    for number, study_id in ids.distinct():
        found[number].add(_recruiter_study(study_id or ""))
    return found


def erased_first() -> QuerySet[Payment]:
    """Whoever is erased before their batch is sent or marked as paid may be missing from it."""
    dated = Payment.objects.alias(paid_at=Coalesce("batch__sent_at", "batch__paid_at"))
    paid_later = Q(paid_at=None) | Q(paid_at__gt=F("participant__erased_at"))
    return dated.filter(paid_later, participant__erased_at__isnull=False, batch__by_hand=False)


def _recruiter_study(study_id: str) -> str:
    return simplified(without_junk(study_id))


def _as_listed(person_id: str, recruiter: Recruiter) -> str:
    bare = "".join(without_junk(person_id).split())
    has_its_shape = recruiter.id_shape and re.search(recruiter.id_shape, bare.lower())
    return bare.lower() if has_its_shape else bare  # it may have been typed in capitals


def _is_listable(person_id: str, recruiter: Recruiter) -> bool:
    """A recruiter refuses a whole list for one id that it does not know."""
    listed = _as_listed(person_id, recruiter)
    return bool(_FIT_FOR_A_LIST.fullmatch(listed) and re.search(recruiter.id_shape, listed))
