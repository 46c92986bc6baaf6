"""What is owed and what is paid, in whole minor units such as cents."""

from django.db import models
from django.db.models import Q

from experiments.models.choices import Currency
from experiments.models.participant import Participant
from experiments.models.study import Study

REWARD = "reward"  # the one reason that the recruiter pays, and no batch
REWARD_BY_BATCH = "reward:by_batch"  # what that reason becomes if the recruiter will not pay


def major_units(amount: int) -> str:
    """50 is 0.50."""
    return f"{'-' * (amount < 0)}{abs(amount) // 100}.{abs(amount) % 100:02}"


def money(amount: int, currency: str) -> str:
    """50 is "0.50 USD"."""
    return f"{major_units(amount)} {currency}"


class LedgerEntry(models.Model):
    """Money owed. Each reason is entered at most once for a person."""

    participant = models.ForeignKey(Participant, models.PROTECT, related_name="ledger")
    reason = models.CharField(max_length=64)
    amount = models.IntegerField(help_text="In minor units, such as cents.")
    currency = models.CharField(max_length=3, choices=Currency)
    created_at = models.DateTimeField(auto_now_add=True, null=True)  # erasure removes it

    survives_erasure = True

    class Meta:
        verbose_name_plural = "ledger"
        unique_together = [("participant", "reason")]

    def __str__(self) -> str:
        return money(self.amount, self.currency)


class PaymentBatch(models.Model):
    """One list to pay. Once made, it can only be sent to Prolific, marked as paid, or voided."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="batches")
    number = models.PositiveIntegerField()  # from 1
    created_at = models.DateTimeField(auto_now_add=True)
    paid_at = models.DateTimeField(null=True)
    voided_at = models.DateTimeField(null=True)
    by_hand = models.BooleanField(default=False)  # one payment that was made without a list
    # When Prolific was asked to pay it. Until it is marked as paid, the outcome is unknown.
    sent_at = models.DateTimeField(null=True)
    times_sent = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["number"]
        unique_together = [("study", "number")]
        constraints = [
            models.CheckConstraint(
                name="paid_or_void", condition=Q(paid_at=None) | Q(voided_at=None)
            )
        ]

    def __str__(self) -> str:
        return f"Batch {self.number}"


class Payment(models.Model):
    batch = models.ForeignKey(PaymentBatch, models.PROTECT, related_name="payments")
    participant = models.ForeignKey(Participant, models.PROTECT, related_name="payments")
    amount = models.IntegerField()

    survives_erasure = True

    class Meta:
        unique_together = [("batch", "participant")]
        constraints = [models.CheckConstraint(name="no_zero_rows", condition=Q(amount__gt=0))]

    def __str__(self) -> str:
        return major_units(self.amount)
