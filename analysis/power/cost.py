"""What each person who completes costs."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from experiments.blocks.factors import versions_of
from experiments.models import ExitReason, Study
from experiments.recruiting.recruiters import recruiter_of


@dataclass(frozen=True)
class Cost:
    currency: str
    pay: Decimal  # that everybody gets
    bonuses: Decimal  # the most that somebody can earn besides
    fee: float  # in percent

    @classmethod
    def of(cls, study: Study, fee: float | None = None) -> Self:
        recruiter = recruiter_of(study)
        completion = study.exits.get(reason=ExitReason.COMPLETED)
        earns_reward = completion.earns_reward and not recruiter.gives_credit
        reward = study.reward if earns_reward else Decimal(0)
        by_batch = min(completion.amount, study.bonus_cap)
        most_earned = sum(
            max(version.most_earned() for version in versions_of(block))
            for block in study.blocks_in_use
        )
        bonuses = Decimal(min(most_earned, study.bonus_cap - by_batch))
        fee = recruiter.fee_percent if fee is None else fee
        return cls(study.currency, reward + by_batch, bonuses, fee)

    def least(self, people: int) -> float:
        return people * float(self.pay) * (1 + self.fee / 100)

    def most(self, people: int) -> float:
        return people * float(self.pay + self.bonuses) * (1 + self.fee / 100)
