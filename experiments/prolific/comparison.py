"""Each submission beside what its person did here, and the remedy where the two disagree."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from experiments.models import LedgerEntry, Listing, Participant, Study, Submission
from experiments.models.money import REWARD, REWARD_BY_BATCH
from experiments.models.participant import IN_PROGRESS
from experiments.models.recruiter_ids import simplified
from experiments.recruiting.payments import balances_of
from experiments.recruiting.recruiters import PROLIFIC_APPROVES_AFTER


class Finding(StrEnum):
    """In the order in which they are shown."""

    TO_RETURN = "to_return"
    TO_APPROVE = "to_approve"
    UNPAID = "unpaid"
    RETURN_ASKED = "return_asked"
    OVERPAID = "overpaid"
    UNEARNED = "unearned"
    ELSEWHERE = "elsewhere"
    NOT_THERE = "not_there"
    STILL_HERE = "still_here"
    NOT_SUBMITTED = "not_submitted"
    AGREED = "agreed"


@dataclass(frozen=True)
class Case:
    person: Any  # as `_people_in` gives them; None if they never consented
    submission: Submission | None
    is_of_another_study: bool = False  # on Prolific, going by their link
    is_overpaid: bool = False  # batches hold more than the ledger owes them

    @property
    def finding(self) -> Finding:
        if not self.submission:
            return Finding.ELSEWHERE if self.is_of_another_study else Finding.NOT_THERE
        status = self.submission.status
        reward = self.person and self.person.reward_reason
        if status == Submission.Status.AWAITING_REVIEW:
            if not reward:
                return self._if_awaiting_unearned(self.submission)
            return Finding.OVERPAID if self.is_overpaid else Finding.TO_APPROVE
        if status in Submission.PAID and not reward:
            return Finding.UNEARNED
        if status in Submission.PAID or reward != REWARD:
            return Finding.OVERPAID if self.is_overpaid else Finding.AGREED
        return Finding.UNPAID if status in Submission.GIVEN_UP else Finding.NOT_SUBMITTED

    def _if_awaiting_unearned(self, submission: Submission) -> Finding:
        if self.person and self.person.status == IN_PROGRESS:
            return Finding.STILL_HERE
        return Finding.RETURN_ASKED if submission.is_return_requested else Finding.TO_RETURN

    @property
    def days_left(self) -> int | None:
        """Whole days before Prolific approves it. Counting from its start errs on the safe side."""
        submission = self.submission
        if not submission or submission.status != Submission.Status.AWAITING_REVIEW:
            return None
        if not submission.started_at:
            return None
        left = submission.started_at + PROLIFIC_APPROVES_AFTER - timezone.now()
        return max(left, timedelta(0)).days

    @property
    def name(self) -> str:
        """For the history, which holds no recruiter id."""
        return str(self.person or "a submission without a participant")


def cases_of(listing: Listing) -> list[Case]:
    people = {person.pk: person for person in _people_in(listing.study)}
    balances = balances_of(listing.study)
    overpaid = {balance.participant_id for balance in balances if balance.is_overpaid}
    cases = []
    for submission in listing.submissions.order_by("started_at", "pk"):
        key = submission.participant_id
        cases.append(Case(people.pop(key, None), submission, is_overpaid=key in overpaid))
    for person in people.values():
        if listing.checked_at and person.started_at < listing.checked_at:
            is_elsewhere = simplified(person.recruiter_study or "") != listing.prolific_id
            cases.append(Case(person, None, is_of_another_study=is_elsewhere))
    return cases


def _people_in(study: Study) -> QuerySet[Any]:
    entries = LedgerEntry.objects.filter(participant=OuterRef("pk"))
    reward = entries.filter(reason__in=[REWARD, REWARD_BY_BATCH]).values("reason")[:1]
    humans = study.participants.filter(kind=Participant.Kind.HUMAN, erased_at=None)
    people: QuerySet[Any] = humans.with_status().annotate(
        reward_reason=Subquery(reward),
        is_adjusted=Exists(entries.filter(reason__startswith="adjustment:")),
        recruiter_study=F("identity__recruiter_study_id"),
    )
    return people.order_by("pk")
