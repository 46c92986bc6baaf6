"""Prolific's submissions, and storing each with its participant."""

from django.db import transaction

from experiments.blocks.task import Json
from experiments.models import Identity, Listing, Submission
from experiments.models.recruiter_ids import hashed, simplified
from experiments.prolific import answers
from experiments.prolific.client import Prolific
from groundwork.portions import portions, portions_to_write

_AT_ONCE = 200
_FROM_PROLIFIC = ["participant_id", "status", "code", "started_at", "is_return_requested"]


def fetch_submission(prolific: Prolific, submission: Submission) -> Json:
    return prolific.get(f"submissions/{submission.prolific_id}/", answers.SubmissionDetail)


def store_submissions(listing: Listing, rows: list[Json]) -> list[Submission]:
    """Return those that are new or have changed."""
    stored = {each.prolific_id: each for each in listing.submissions.all()}
    changed = []
    unwanted = []
    for submission, is_wanted in _matched(listing, rows):
        before = stored.get(submission.prolific_id)
        submission.is_return_requested |= bool(before and before.is_return_requested)
        if is_wanted and not (before and _state_of(before) == _state_of(submission)):
            changed.append(submission)
        elif before and not is_wanted:
            unwanted.append(before.pk)
    for some in portions_to_write(changed, _AT_ONCE):
        _store(listing, some)
    for keys in portions(unwanted):
        Submission.objects.filter(pk__in=keys).delete()
    return changed


def _state_of(submission: Submission) -> list[object]:
    return [getattr(submission, name) for name in _FROM_PROLIFIC]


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
            is_return_requested=bool(row["return_requested"]),
        )
        costs_money = row["status"] in Submission.COSTING
        is_wanted = is_their_own or (costs_money and hashed(key) not in identities)
        matched.append((submission, is_wanted))
    return matched


def _person_in(row: Json) -> str:
    return simplified(row["participant_id"] or "")


def _own_rows(rows: list[Json], identities: dict[str, Identity]) -> dict[str, Json]:
    """By person. Of several submissions, theirs is one that pays, or else the one in their link."""

    def rank(row: Json) -> tuple[bool, ...]:
        in_their_link = simplified(identities[_person_in(row)].submission_id) == row["id"]
        return row["status"] in Submission.PAID, row["status"] in Submission.COSTING, in_their_link

    known = [row for row in rows if _person_in(row) in identities]
    return {_person_in(row): row for row in sorted(known, key=rank)}


@transaction.atomic
def _store(listing: Listing, submissions: list[Submission]) -> None:
    listing.study.lock()  # one of them may be being erased
    erased = set(listing.study.participants.exclude(erased_at=None).values_list("pk", flat=True))
    Submission.objects.bulk_create(
        [each for each in submissions if each.participant_id not in erased],
        update_conflicts=True,
        unique_fields=["listing", "prolific_id"],
        update_fields=_FROM_PROLIFIC,
    )
