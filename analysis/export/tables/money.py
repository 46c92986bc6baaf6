"""What is owed, and what is in batches."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from experiments.blocks.tables import PERSON, Column, Row, Table, person_at, select
from experiments.models import LedgerEntry, Study
from experiments.recruiting.payments import erased_first, payments_in


def _ledger(study: Study) -> Iterator[Row]:
    entries = LedgerEntry.objects.filter(participant__study=study).order_by("pk")
    fields = ("reason", "currency", "created_at")
    return select(entries, *fields, **person_at("participant"), minor_units="amount")


def _payments(study: Study) -> Iterator[Row]:
    payments = payments_in(study).order_by("pk")
    return select(
        payments.annotate(erased_first=Exists(erased_first().filter(pk=OuterRef("pk")))),
        "erased_first",
        **person_at("participant"),
        batch="batch__number",
        minor_units="amount",
        currency="batch__study__currency",
        paid_at="batch__paid_at",
        by_hand="batch__by_hand",
    )


_AMOUNT = (
    Column("minor_units", "integer", "The amount in hundredths, such as cents."),
    Column("currency", "string", "An ISO 4217 code."),
)
_REASONS = (
    "reward, reward:by_batch for one that Prolific would not pay, exit:NAME, "
    "exit:NAME:N for a later raise to N, bonus:N for match N (bonus:N:BLOCK "
    "after the first play block), lobby:N for step N, answer:N for the answer at step N, or "
    "adjustment:KEY."
)
LEDGER = Table(
    "ledger",
    "One row per amount owed to a person.",
    _ledger,
    (
        *PERSON,
        Column("reason", "string", _REASONS),
        *_AMOUNT,
        Column("created_at", "datetime", "When it was entered. Erasure removes it."),
    ),
    whose=(),
)
PAYMENTS = Table(
    "payments",
    "One row per person and batch that is not void. None holds a reward that a recruiter pays.",
    _payments,
    (
        *PERSON,
        Column("batch", "integer", "From 1."),
        *_AMOUNT,
        Column("paid_at", "datetime", "When the batch was marked as paid."),
        Column("erased_first", "boolean", "Erased before that, so perhaps missing from the list."),
        Column("by_hand", "boolean", "Paid without a list, and recorded as a batch of one."),
    ),
    whose=(),
)
