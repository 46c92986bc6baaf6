"""Each submission beside what its person did here, and the remedy where the two disagree."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any

from django.utils import timezone

from experiments.models import LedgerEntry, Listing, Participant, Submission
from experiments.models.money import REWARD, REWARD_BY_BATCH
from experiments.models.participant import IN_PROGRESS
from experiments.recruiting.recruiters import PROLIFIC_APPROVES_AFTER


class Finding(StrEnum):
    """In the order in which they are shown."""

    TO_RETURN = "to_return"
    TO_APPROVE = "to_approve"
    UNPAID = "unpaid"
    RETURN_ASKED = "return_asked"
    PAID_TWICE = "paid_twice"
    UNEARNED = "unearned"
    NOT_THERE = "not_there"
    STILL_HERE = "still_here"
    NOT_SUBMITTED = "not_submitted"
    AGREED = "agreed"


@dataclass(frozen=True)
class Case:
    person: Any  # a participant with their status; None if they never consented
    submission: Submission | None
    reward: str | None  # its reason in their ledger, if they have earned it

    @property
    def finding(self) -> Finding:
        if not self.submission:
            return Finding.NOT_THERE
        status = self.submission.status
        has_earned = self.reward is not None
        is_owed_by_batch = self.reward == REWARD_BY_BATCH
        is_or_will_be_paid = status in (Submission.Status.AWAITING_REVIEW, *Submission.PAID)
        if is_owed_by_batch and is_or_will_be_paid:
            return Finding.PAID_TWICE
        if status == Submission.Status.AWAITING_REVIEW:
            return Finding.TO_APPROVE if has_earned else self._if_awaiting_unearned(self.submission)
        if status in Submission.PAID:
            return Finding.AGREED if has_earned else Finding.UNEARNED
        if not has_earned or is_owed_by_batch:
            return Finding.AGREED
        return Finding.UNPAID if status in Submission.GIVEN_UP else Finding.NOT_SUBMITTED

    def _if_awaiting_unearned(self, submission: Submission) -> Finding:
        if self.person and self.person.status == IN_PROGRESS:
            return Finding.STILL_HERE
        return Finding.RETURN_ASKED if submission.return_asked_at else Finding.TO_RETURN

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
        return str(self.person or "somebody who did not consent")


def cases_of(listing: Listing) -> list[Case]:
    humans = listing.study.participants.filter(kind=Participant.Kind.HUMAN, erased_at=None)
    people = {person.pk: person for person in humans.with_status().order_by("pk")}
    entries = LedgerEntry.objects.filter(
        participant__study=listing.study, reason__in=[REWARD, REWARD_BY_BATCH]
    )
    rewards: dict[int | None, str] = dict(entries.values_list("participant", "reason"))
    submissions = list(listing.submissions.order_by("started_at", "pk"))
    cases = [
        Case(people.get(each.participant_id), each, rewards.get(each.participant_id))
        for each in submissions
    ]
    submitted = {each.participant_id for each in submissions}
    for key, person in people.items():
        came_before_the_check = listing.checked_at and person.started_at < listing.checked_at
        if key not in submitted and came_before_the_check:
            cases.append(Case(person, None, rewards.get(key)))
    return cases
