"""Paying a batch through Prolific, at most once.

Prolific pays again for each repeat of a request, and cannot be asked whether one arrived. So a
batch is stored as sent before the request leaves, and only a refusal or a researcher undoes that.
"""

from dataclasses import asdict, dataclass
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.core import signing
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from experiments.models import Listing, PaymentBatch, Submission
from experiments.models.money import REWARD_BY_BATCH, money
from experiments.prolific import answers, listings
from experiments.prolific.asking import asking
from experiments.prolific.client import IN_FLIGHT, NotDone, Prolific
from experiments.prolific.submissions import fetch_submission
from experiments.prolific.tokens import prolific_for
from experiments.recruiting import payments
from experiments.recruiting.ledger import leave_the_reward_to_the_recruiter
from groundwork.errors import Refused

OFFER_LASTS = timedelta(minutes=30)
SHOWS_WITHIN = timedelta(minutes=15)  # Prolific says that the money moves within minutes


@dataclass(frozen=True)
class Offer:
    """A bulk payment that Prolific has set up, and not paid. Amounts are in minor units."""

    prolific_id: str
    amount: int
    total: int  # with Prolific's fees and tax
    balance: int | None
    list_digest: str
    times_sent: int

    @property
    def fees(self) -> int:
        return self.total - self.amount

    def sealed(self, user: Any, batch: PaymentBatch) -> str:
        return signing.dumps(asdict(self), salt=_salt(user, batch))


def _salt(user: Any, batch: PaymentBatch) -> str:
    return f"firstplay.prolific.offer {user.pk} {batch.pk}"


def get_offer(user: Any, listing: Listing, batch: PaymentBatch) -> Offer:
    prolific = prolific_for(user)
    lines = payments.bonus_list(batch)
    listed = payments.listed_in(batch)
    ours = listed.aggregate(total=Sum("amount", default=0))["total"]
    if not ours:
        raise Refused(f"Everybody in {batch} has been erased, so nobody can be paid.")
    _take_back_approved_rewards(prolific, listing, batch)
    payments.require_still_owed(batch)
    balance = listings.balance_in(prolific, listing.workspace_id, listing.study)
    body = {"study_id": listing.prolific_id, "csv_bonuses": lines.strip()}
    try:
        bonus = prolific.post("submissions/bonus-payments/", answers.BulkBonus, body)
    except NotDone as refusal:
        raise NotDone(f"{refusal}{_about_strangers(listing, batch)}") from None
    if round(bonus["amount"], 2) != ours:
        currency = listing.study.currency
        raise Refused(
            f"Nothing was paid. Prolific read the list as {money(round(bonus['amount']), currency)}"
            f", but it comes to {money(ours, currency)}. Download the list, and pay it by hand."
        )
    total = round(bonus["total_amount"])
    return Offer(bonus["id"], ours, total, balance, _digest(lines), batch.times_sent)


def _take_back_approved_rewards(prolific: Prolific, listing: Listing, batch: PaymentBatch) -> None:
    """The checks end with the study, and somebody may approve a submission after that."""
    of_the_batch = listing.submissions.filter(participant__payments__batch=batch)
    for submission in of_the_batch.filter(participant__ledger__reason=REWARD_BY_BATCH):
        assert submission.participant
        if fetch_submission(prolific, submission)["status"] in Submission.COSTING:
            leave_the_reward_to_the_recruiter(submission.participant)


def _about_strangers(listing: Listing, batch: PaymentBatch) -> str:
    known = listing.submissions.exclude(participant=None).values("participant")
    strangers = payments.listed_in(batch).exclude(participant__in=known)
    names = ", ".join(strangers.values_list("participant__pseudonym", flat=True)[:10])
    if not names:
        return ""
    return (
        f" No submission is known of {names}. One such person spoils a list: void the batch, "
        "settle their pay by hand or by an adjustment, and make a new one."
    )


def _digest(lines: str) -> str:
    return sha256(lines.encode()).hexdigest()


def unseal(user: Any, batch: PaymentBatch, sealed_offer: str) -> Offer:
    try:
        return Offer(**signing.loads(sealed_offer, salt=_salt(user, batch), max_age=OFFER_LASTS))
    except signing.BadSignature:
        raise Refused("Nothing was paid, since that page is too old. Please start again.") from None


def pay(user: Any, batch: PaymentBatch, sealed_offer: str) -> Offer:
    offer = unseal(user, batch, sealed_offer)
    prolific = prolific_for(user)
    _take_back_approved_rewards(prolific, batch.study.listing, batch)
    _store_as_sent(batch, offer)
    study = batch.study
    cost = money(offer.total, study.currency)
    action = f"pay batch {batch.number} (bulk payment {offer.prolific_id}, cost: {cost})"
    try:
        with asking(user, study, action):
            prolific.send_once("POST", f"bulk-bonus-payments/{offer.prolific_id}/pay/")
    except NotDone as refusal:
        PaymentBatch.objects.filter(pk=batch.pk).update(sent_at=None)
        raise NotDone(f"Nothing was paid. {refusal}") from None
    payments.mark_paid(batch)
    return offer


@transaction.atomic(durable=True)
def _store_as_sent(batch: PaymentBatch, offer: Offer) -> None:
    batch.study.lock()  # somebody in the list may be being erased
    batch.refresh_from_db()
    again = "Nothing was paid: that page was used already, or is out of date. Please start again."
    if _digest(payments.bonus_list(batch)) != offer.list_digest:
        raise Refused(again)
    payments.require_still_owed(batch)
    now = timezone.now()
    if PaymentBatch.objects.filter(paid_at=None, sent_at__gt=now - IN_FLIGHT).exists():
        raise Refused("Prolific takes one payment at a time. Please try again in a minute.")
    # Each sending raises the count, so an older page cannot pay even after a refusal.
    untouched = payments.if_open(batch).filter(sent_at=None, times_sent=offer.times_sent)
    if not untouched.update(sent_at=now, times_sent=offer.times_sent + 1):
        raise Refused(again)


def declare_unpaid(batch: PaymentBatch, *, times_sent: str) -> None:
    """On a researcher's word, for the sending that their page showed."""
    if batch.paid_at or not batch.sent_at or str(batch.times_sent) != times_sent:
        raise Refused(f"Nothing was changed: {batch} has changed since the page was loaded.")
    if timezone.now() < batch.sent_at + SHOWS_WITHIN:
        raise Refused("It is too early to tell, since Prolific takes some minutes to show a bonus.")
    if not payments.if_open(batch).filter(sent_at=batch.sent_at).update(sent_at=None):
        raise Refused(f"Nothing was changed: {batch} has changed since the page was loaded.")


@dataclass(frozen=True)
class Evidence:
    """One person's bonuses, in minor units."""

    pseudonym: str
    in_this_batch: int
    in_paid_batches: int
    on_prolific: list[int] | None  # None if their submission is not known


def evidence_on(user: Any, listing: Listing, some: list[Any]) -> list[Evidence]:
    """For some of a batch's payments. Each takes a request."""
    prolific = prolific_for(user)
    found = []
    for payment in some:
        person = payment.participant
        paid = person.payments.filter(batch__by_hand=False).exclude(batch__paid_at=None)
        submission = listing.submissions.filter(participant=person).first()
        on_prolific = None
        if submission:
            bonuses = fetch_submission(prolific, submission)["bonus_payments"] or []
            on_prolific = [round(bonus) for bonus in bonuses]
        in_paid_batches = sum(each.amount for each in paid)
        found.append(Evidence(person.pseudonym, payment.amount, in_paid_batches, on_prolific))
    return found
