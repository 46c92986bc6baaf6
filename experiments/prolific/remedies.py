"""What a researcher does about submissions. None of it rejects anybody."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from django.utils import timezone

from experiments.models import Listing, Submission
from experiments.prolific import drafts, listings
from experiments.prolific.asking import asking
from experiments.prolific.client import IN_FLIGHT, ProlificError
from experiments.prolific.comparison import Case, Finding, cases_of
from experiments.prolific.submissions import fetch_submission
from experiments.prolific.tokens import prolific_for
from experiments.recruiting.ledger import owe_the_reward_by_batch
from experiments.researchers import history
from groundwork.errors import Refused

MOST_AT_ONCE = 200
MOST_ONE_BY_ONE = 25  # each takes a request or two, for which the researcher waits
Cases = list[Case]


def _approve(user: Any, listing: Listing, cases: Cases) -> str:
    """A repeat does no harm."""
    submissions = [case.submission for case in cases if case.submission]
    body = {"submission_ids": [each.prolific_id for each in submissions]}
    prolific = prolific_for(user)
    # A line each, since erasing a person removes every line that names them.
    history.record_each(user, listing.study, (f"Chose to approve {case.name}." for case in cases))
    with asking(user, listing.study, f"approve submissions ({len(cases)})"):
        prolific.send("POST", "submissions/bulk-approve/", json=body)
    approved = Submission.objects.filter(pk__in=[each.pk for each in submissions])
    approved.update(approval_asked_at=timezone.now())
    return f"Prolific is approving submissions: {len(cases)}. That can take a few minutes."


def _one_by_one(
    act: Callable[[Any, Listing, Case], bool], news: str, user: Any, listing: Listing, cases: Cases
) -> str:
    """`act` returns whether there was still something to do."""
    some = cases[:MOST_ONE_BY_ONE]
    count = 0
    for case in some:
        try:
            count += act(user, listing, case)
        except ProlificError as error:
            raise Refused(f"{news}: {count}. Then it stopped at {case.name}. {error}") from None
    news += f": {count}."
    if count < len(some):
        news += f" No longer needed: {len(some) - count}."
    if len(cases) > len(some):
        news += f" The other {len(cases) - len(some)} are left for another press."
    return news


def _ask_for_a_return(user: Any, listing: Listing, case: Case) -> bool:
    """Each request sends the person a message, so Prolific is first asked whether one was made."""
    assert case.submission
    prolific = prolific_for(user)
    detail = fetch_submission(prolific, case.submission)
    row = Submission.objects.filter(pk=case.submission.pk)
    if detail["return_requested"]:
        row.update(is_return_requested=True)
        return False
    now = timezone.now()
    # Another tab's request may still be on its way.
    unasked = row.filter(is_return_requested=False).exclude(return_asked_at__gt=now - IN_FLIGHT)
    is_awaiting_review = detail["status"] == Submission.Status.AWAITING_REVIEW
    if not is_awaiting_review or not unasked.update(return_asked_at=now):
        return False
    way_out = case.person and listing.study.exits.filter(reason=case.person.paid_as).first()
    body = {"request_return_reasons": [drafts.return_reason(way_out)]}
    try:
        with asking(user, listing.study, f"request a return from {case.name}"):
            prolific.send("POST", f"submissions/{case.submission}/request-return/", json=body)
    except ProlificError:
        row.update(return_asked_at=None)
        raise
    row.update(is_return_requested=True)
    return True


def _owe_by_batch(user: Any, listing: Listing, case: Case) -> bool:
    """Somebody may have approved it on Prolific since the last check."""
    assert case.submission
    status = fetch_submission(prolific_for(user), case.submission)["status"]
    if status not in Submission.GIVEN_UP or not owe_the_reward_by_batch(case.person):
        return False
    history.record(user, listing.study, f"Entered the reward of {case.name} for a batch.")
    return True


class Remedy(NamedTuple):
    label: str
    apply: Callable[[Any, Listing, Cases], str]
    warning: str = ""  # if it has one, it takes a second press


_ASK_FOR_RETURNS = partial(_one_by_one, _ask_for_a_return, "Asked for returns")
_OWE_BY_BATCH = partial(_one_by_one, _owe_by_batch, "Rewards entered for the next batch")
_APPROVE_ANYWAY = Remedy("Approve all the same", _approve, "This pays them the whole reward.")
REMEDIES: dict[str, dict[str, Remedy]] = {
    Finding.TO_APPROVE: {"approve": Remedy("Approve", _approve)},
    Finding.TO_RETURN: {
        "return": Remedy("Ask for returns", _ASK_FOR_RETURNS),
        "approve": _APPROVE_ANYWAY,
    },
    Finding.RETURN_ASKED: {"approve": _APPROVE_ANYWAY},
    Finding.UNPAID: {"owe": Remedy("Owe the reward by batch", _OWE_BY_BATCH)},
}


def apply_remedy(user: Any, listing: Listing, finding: str, remedy: str, ticked: list[str]) -> str:
    """To those of the ticked submissions for which the finding still holds. Return the news."""
    offered = REMEDIES.get(finding, {})
    if remedy not in offered:
        raise Refused("The form is incomplete. Please reload the page.")
    if not ticked:
        raise Refused("Tick the submissions first.")
    cases = [
        case
        for case in cases_of(listing)
        if case.finding == finding and case.submission and str(case.submission.pk) in ticked
    ]
    if not cases:
        raise Refused("Nothing was done: those submissions have changed since the page was loaded.")
    try:
        return offered[remedy].apply(user, listing, cases[:MOST_AT_ONCE])
    finally:
        listings.check_soon(listing.study)
