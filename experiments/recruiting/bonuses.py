"""A bonus that a task pays for an answer."""

from decimal import Decimal

from experiments.models import Step
from experiments.recruiting.ledger import owe


def pay_bonus(step: Step, amount: Decimal) -> None:
    """A step pays at most once. Previews and simulated participants earn nothing."""
    owe(step.participant, f"answer:{step.number}", amount)
