"""What a researcher does about submissions. None of it rejects anybody."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils import timezone

from experiments.models import Listing, Submission
from experiments.prolific import answers, drafts
from experiments.prolific.asking import asking
from experiments.prolific.client import NotDone, Prolific
from experiments.prolific.comparison import Case, Finding, cases_of
from experiments.prolific.tokens import prolific_for
from experiments.recruiting.ledger import owe_the_reward_by_batch
from experiments.researchers import history
from groundwork.errors import Refused

MOST_AT_ONCE = 200
MOST_RETURNS_AT_ONCE = 25  # each takes two requests, for which the researcher waits


def _approve(user: Any, listing: Listing, cases: list[Case]) -> str:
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


def _ask_for_returns(user: Any, listing: Listing, cases: list[Case]) -> str:
    prolific = prolific_for(user)
    some = cases[:MOST_RETURNS_AT_ONCE]
    count = sum(_ask_for_a_return(user, prolific, listing, case) for case in some)
    news = f"Asked for returns: {count}."
    if count < len(some):
        news += f" Already asked, or no longer awaiting review: {len(some) - count}."
    if len(cases) > len(some):
        news += f" Press again for the other {len(cases) - len(some)}."
    return news


def _ask_for_a_return(user: Any, prolific: Prolific, listing: Listing, case: Case) -> bool:
    """At most once, since each request sends the person a message."""
    assert case.submission
    path = f"submissions/{case.submission.prolific_id}/"
    detail = prolific.get(path, answers.SubmissionDetail)
    if detail["status"] != Submission.Status.AWAITING_REVIEW:
        return False
    row = Submission.objects.filter(pk=case.submission.pk)
    if not row.filter(return_asked_at=None).update(return_asked_at=timezone.now()):
        return False
    if detail["return_requested"]:  # by the action of their code
        return False
    way_out = (
        listing.study.exits.filter(reason=case.person.paid_as).first() if case.person else None
    )
    body = {"request_return_reasons": [drafts.return_reason(way_out)]}
    try:
        with asking(user, listing.study, f"request a return from {case.name}"):
            prolific.send("POST", f"{path}request-return/", json=body)
    except NotDone:
        row.update(return_asked_at=None)
        raise
    return True


def _owe_by_batch(user: Any, listing: Listing, cases: list[Case]) -> str:
    count = 0
    for case in cases:
        if owe_the_reward_by_batch(case.person):
            history.record(user, listing.study, f"Entered the reward of {case.name} for a batch.")
            count += 1
    return f"Rewards entered for the next batch: {count}. Make it under Pay."


class Remedy(NamedTuple):
    label: str
    apply: Callable[[Any, Listing, list[Case]], str]
    warning: str = ""  # if it has one, it takes a second press


_APPROVE_ANYWAY = Remedy("Approve all the same", _approve, "This pays them the whole reward.")
REMEDIES = {
    Finding.TO_APPROVE: {"approve": Remedy("Approve", _approve)},
    Finding.TO_RETURN: {
        "return": Remedy("Ask for returns", _ask_for_returns),
        "approve": _APPROVE_ANYWAY,
    },
    Finding.RETURN_ASKED: {"approve": _APPROVE_ANYWAY},
    Finding.UNPAID: {"owe": Remedy("Owe the reward by batch", _owe_by_batch)},
}


def apply_remedy(user: Any, listing: Listing, finding: str, remedy: str, ticked: list[str]) -> str:
    """To those of the ticked submissions for which the finding still holds. Return the news."""
    offered = {str(key): value for key, value in REMEDIES.items()}.get(finding, {})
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
        drafts.check_soon(listing.study)
