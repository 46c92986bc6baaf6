"""The job that keeps a study's submissions in step with Prolific. It only reads there."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from experiments.blocks.registry import task_of
from experiments.blocks.task import Json
from experiments.models import Listing, Participant, Submission
from experiments.models.money import REWARD_BY_BATCH
from experiments.prolific import answers, listings
from experiments.prolific.client import Prolific, ProlificError
from experiments.prolific.submissions import store_submissions
from experiments.prolific.tokens import prolific_of
from experiments.recruiting.ledger import leave_the_reward_to_the_recruiter
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job

JOB_KIND = "check_prolific"
WHILE_RUNNING = timedelta(seconds=10)
AFTER_A_FAILURE = timedelta(minutes=1)
OTHERWISE = timedelta(minutes=5)
_WORTH_WAITING_FOR = timedelta(seconds=30)


def queue_due_checks() -> None:
    now = timezone.now()
    due = Listing.objects.filter(next_check_at__lte=now).exclude(job__status=Job.Status.ACTIVE)
    for listing in due.select_related("study"):
        with transaction.atomic():
            # If the job dies, the check comes round again.
            taken = Listing.objects.filter(pk=listing.pk, next_check_at=listing.next_check_at)
            if taken.update(next_check_at=now + AFTER_A_FAILURE):
                Job.objects.filter(pk=listing.job_id or 0).delete()
                title = f"Checking {listing.study} on Prolific"
                job = queue_job(JOB_KIND, title, [{"listing_id": listing.pk}])
                Listing.objects.filter(pk=listing.pk).update(job=job)


def is_checking(listing: Listing) -> bool:
    """Whether a check is due or running, and can be expected to end in a moment."""
    job = listing.job
    since = job.created_at if job and job.status == Job.Status.ACTIVE else listing.next_check_at
    return bool(since and timedelta(0) <= timezone.now() - since < _WORTH_WAITING_FOR)


def check(listing_id: int) -> None:
    listing = Listing.objects.filter(pk=listing_id).first()
    if not listing:
        return
    began = timezone.now()
    # A researcher may meanwhile have changed something there, and asked for another check.
    undisturbed = Listing.objects.filter(pk=listing_id, next_check_at=listing.next_check_at)
    try:
        prolific = prolific_of(listing)
        listings.fetch(prolific, listing)
        rows = _fetch_submissions(prolific, listing)
    except ProlificError as error:
        Listing.objects.filter(pk=listing_id).update(problem=str(error))
        undisturbed.update(next_check_at=timezone.now() + AFTER_A_FAILURE)
        return
    changed = store_submissions(listing, rows)
    _free_places(listing, changed)
    _take_back_rewards(listing)
    counts = Counter(row["status"] for row in rows)
    Listing.objects.filter(pk=listing_id).update(counts=counts, checked_at=began, problem="")
    pause = _pause_after(listing, counts)
    undisturbed.update(next_check_at=timezone.now() + pause if pause else None)


def _fetch_submissions(prolific: Prolific, listing: Listing) -> list[Json]:
    if listing.is_draft:
        return []
    return list(prolific.each("submissions/", answers.SubmissionRow, study=listing.prolific_id))


def _pause_after(listing: Listing, counts: Counter[str]) -> timedelta | None:
    is_recruiting = listing.may_send_people and listing.status != Listing.Status.PAUSED
    if is_recruiting or any(counts[status] for status in Submission.UNDER_WAY):
        return WHILE_RUNNING
    in_review = listing.submissions.filter(status=Submission.Status.AWAITING_REVIEW)
    if in_review.filter(approval_asked_at__gt=timezone.now() - OTHERWISE).exists():
        return WHILE_RUNNING
    return None if listing.status == Listing.Status.COMPLETED and not in_review else OTHERWISE


def _free_places(listing: Listing, changed: list[Submission]) -> None:
    """They count as dropouts from now on, and may still come back while there is room.

    Somebody who has timed out may be working still, so their place is freed only once.
    """
    just_changed = {submission.prolific_id for submission in changed}
    now = timezone.now()
    holding = Participant.objects.filter(exit="", earned_exit="", held_until__gt=now)
    given_up = listing.submissions.filter(status__in=Submission.GIVEN_UP, participant__in=holding)
    for submission in given_up.select_related("participant"):
        assert submission.participant
        is_timed_out = submission.status == Submission.Status.TIMED_OUT
        if is_timed_out and submission.prolific_id not in just_changed:
            continue
        if not _has_a_partner(submission.participant):
            holding.filter(pk=submission.participant.pk).update(held_until=now)


def _has_a_partner(participant: Participant) -> bool:
    """A pair has its own rules for absence, and must not lose somebody who is still playing."""
    passage = participant.current_passage
    return bool(passage and task_of(passage.block).is_paired(participant))


def _take_back_rewards(listing: Listing) -> None:
    """No batch owes a reward that Prolific pays after all."""
    costing = listing.submissions.filter(status__in=Submission.COSTING).values("participant")
    for person in Participant.objects.filter(pk__in=costing, ledger__reason=REWARD_BY_BATCH):
        leave_the_reward_to_the_recruiter(person)
