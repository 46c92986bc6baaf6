from django.db import models


class Condition(models.TextChoices):
    OUTCOME = "outcome"
    FUN = "fun"


CONDITION_OR_BOTH = [("", "Both"), *Condition.choices]


class ExitReason(models.TextChoices):
    COMPLETED = "completed"
    NO_CONSENT = "no_consent"
    WITHDREW = "withdrew"
    FAILED_QUIZ = "failed_quiz"
    FULL = "full", "Study full or closed"
    BARRED = "barred", "Took part before"
    NO_PARTNER = "no_partner"
    PARTNER_LEFT = "partner_left"
    INACTIVE = "inactive"
    TECHNICAL_FAULT = "technical_fault"


# The exits of those who gave their time, and could not finish through no fault of theirs.
CUT_SHORT = (ExitReason.PARTNER_LEFT, ExitReason.TECHNICAL_FAULT)


class Currency(models.TextChoices):
    """Each has a hundred minor units."""

    USD = "USD", "US dollar"
    GBP = "GBP", "Pound sterling"
    EUR = "EUR", "Euro"
    AUD = "AUD", "Australian dollar"
    CAD = "CAD", "Canadian dollar"
    CHF = "CHF", "Swiss franc"
    CNY = "CNY", "Renminbi"
    INR = "INR", "Indian rupee"
