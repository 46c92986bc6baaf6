"""The job that keeps a study's submissions in step with Prolific. It only reads there."""

from collections import Counter
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from experiments.models import Identity, Listing, Participant, Submission
from experiments.models.recruiter_ids import hashed, simplified
from experiments.prolific import answers, drafts
from experiments.prolific.client import Json, NotDone, Prolific, ProlificError
from experiments.prolific.tokens import prolific_for
from experiments.researchers.access import readable_studies
from groundwork.jobs.models import Job
from groundwork.jobs.queue import queue_job
from groundwork.portions import portions, portions_to_write

JOB_KIND = "check_prolific"
WHILE_RUNNING = timedelta(seconds=10)
AFTER_A_FAILURE = timedelta(minutes=1)
OTHERWISE = timedelta(minutes=5)
_WORTH_WAITING_FOR = timedelta(seconds=30)
_AT_ONCE = 200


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
        prolific = _prolific_of(listing)
        drafts.fetch(prolific, listing)
        rows = _fetch_submissions(prolific, listing)
    except ProlificError as error:
        Listing.objects.filter(pk=listing_id).update(problem=str(error))
        undisturbed.update(next_check_at=timezone.now() + AFTER_A_FAILURE)
        return
    _take_in(listing, rows)
    counts = Counter(row["status"] for row in rows)
    Listing.objects.filter(pk=listing_id).update(counts=counts, checked_at=began, problem="")
    pause = _pause_after(listing, counts)
    undisturbed.update(next_check_at=timezone.now() + pause if pause else None)


def _prolific_of(listing: Listing) -> Prolific:
    user = listing.user
    if not (user and user.is_active and readable_studies(user).filter(pk=listing.study_id)):
        raise NotDone("The researcher whose token was used no longer has this study.")
    return prolific_for(user)


def _fetch_submissions(prolific: Prolific, listing: Listing) -> list[Json]:
    """A newcomer can push a row on to the next page, where it then comes again."""
    if listing.is_draft:
        return []
    rows = prolific.each("submissions/", answers.SubmissionRow, study=listing.prolific_id)
    return list({row["id"]: row for row in rows}.values())


def _pause_after(listing: Listing, counts: Counter[str]) -> timedelta | None:
    is_recruiting = listing.may_send_people and listing.status != Listing.Status.PAUSED
    if is_recruiting or any(counts[status] for status in Submission.UNDER_WAY):
        return WHILE_RUNNING
    in_review = listing.submissions.filter(status=Submission.Status.AWAITING_REVIEW)
    if in_review.filter(approval_asked_at__gt=timezone.now() - OTHERWISE).exists():
        return WHILE_RUNNING
    return None if listing.status == Listing.Status.COMPLETED and not in_review else OTHERWISE


def _take_in(listing: Listing, rows: list[Json]) -> None:
    stored = {each.prolific_id: each for each in listing.submissions.all()}
    changed = []
    unwanted = []
    for submission, is_wanted in _matched(listing, rows):
        before = stored.get(submission.prolific_id)
        if is_wanted and not (before and _state_of(before) == _state_of(submission)):
            changed.append(submission)
        elif before and not is_wanted:
            unwanted.append(before.pk)
    for some in portions_to_write(changed, _AT_ONCE):
        # Not under the study's lock, since erasure takes a participant's lock before that.
        _free_places(some)
        _store(listing, some)
    for keys in portions(unwanted):
        Submission.objects.filter(pk__in=keys).delete()


def _state_of(submission: Submission) -> tuple[object, ...]:
    return submission.status, submission.code, submission.participant_id, submission.started_at


def _matched(listing: Listing, rows: list[Json]) -> list[tuple[Submission, bool]]:
    """Each row with its participant, and whether to keep it.

    Nothing is kept of somebody who was erased. Of somebody who never consented, a submission is
    kept only if it costs money, or will unless it is returned.
    """
    identities = {each.person_key: each for each in Identity.objects.filter(study=listing.study_id)}
    own_rows = _own_rows(rows, identities)
    matched = []
    for row in rows:
        key = _person_in(row)
        is_their_own = own_rows.get(key) is row
        submission = Submission(
            listing=listing,
            prolific_id=row["id"],
            participant_id=identities[key].participant_id if is_their_own else None,
            status=row["status"],
            code="".join(filter(str.isprintable, str(row["study_code"] or "")))[:100],
            started_at=row["started_at"],
        )
        costs_money = row["status"] in (Submission.Status.AWAITING_REVIEW, *Submission.PAID)
        is_wanted = is_their_own or (costs_money and hashed(key) not in identities)
        matched.append((submission, is_wanted))
    return matched


def _person_in(row: Json) -> str:
    return simplified(row["participant_id"] or "")


def _own_rows(rows: list[Json], identities: dict[str, Identity]) -> dict[str, Json]:
    """By person. Whoever has several submissions took part under the one that their link named."""
    own_rows: dict[str, Json] = {}
    for row in rows:
        key = _person_in(row)
        if key not in identities:
            continue
        if key not in own_rows or simplified(identities[key].submission_id) == row["id"]:
            own_rows[key] = row
    return own_rows


def _free_places(changed: list[Submission]) -> None:
    """They count as dropouts from now on. So if they do come back, they may still go on."""
    now = timezone.now()
    gone = _people_of([each for each in changed if each.status in Submission.GIVEN_UP])
    gone.filter(exit="", earned_exit="", held_until__gt=now).update(held_until=now)


def _people_of(submissions: list[Submission]) -> QuerySet[Participant]:
    keys = [each.participant_id for each in submissions if each.participant_id]
    return Participant.objects.filter(pk__in=keys)


@transaction.atomic
def _store(listing: Listing, submissions: list[Submission]) -> None:
    listing.study.lock()  # one of them may be being erased
    erased = set(_people_of(submissions).exclude(erased_at=None).values_list("pk", flat=True))
    Submission.objects.bulk_create(
        [each for each in submissions if each.participant_id not in erased],
        update_conflicts=True,
        unique_fields=["listing", "prolific_id"],
        update_fields=["participant", "status", "code", "started_at"],
    )
