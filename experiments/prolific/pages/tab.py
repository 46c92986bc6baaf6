"""The Prolific tab: the study there, and its submissions beside our participants."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.models import Listing, Study, Submission
from experiments.prolific import drafts, listings
from experiments.prolific.checks import is_checking
from experiments.prolific.comparison import Finding, cases_of
from experiments.prolific.intake import room_for, transition_due
from experiments.prolific.pages.base import TAB, link_of, listing_page, prolific_page, tell
from experiments.prolific.pages.intake import PlacesForm
from experiments.prolific.remedies import MOST_AT_ONCE, REMEDIES, apply_remedy
from experiments.prolific.tokens import prolific_for, token_of
from experiments.researchers import history
from experiments.researchers.pages import render_page

# For each finding, a heading and what to do.
_WORDS = {
    Finding.TO_RETURN: (
        "Awaiting review, without having earned the reward",
        "Ask them to return their submissions, or Prolific will pay the reward. Approving cannot "
        "be undone, and comes on top of any amount for their exit.",
    ),
    Finding.TO_APPROVE: (
        "Earned the reward, and awaiting review",
        "Approving pays the reward, and cannot be undone.",
    ),
    Finding.UNPAID: (
        "Earned the reward, but Prolific will not pay it",
        "Their submissions were returned, timed out or refused. A batch can pay the reward as a "
        "bonus, unless an adjustment has already. Prolific sends somebody else for each, who may "
        "be turned away here.",
    ),
    Finding.RETURN_ASKED: (
        "Asked to return",
        "Only they can return it. If they do not, Prolific pays the reward when the days run out, "
        "unless you settle it on Prolific's own site.",
    ),
    Finding.OVERPAID: (
        "Batches hold more than they are owed",
        "Prolific pays a reward that was in a batch, or an amount was taken back. If that batch "
        "is not paid yet, void it under Pay and make a new one. If it is, and the submission "
        "awaits review, settle that on Prolific's own site before the days run out.",
    ),
    Finding.UNEARNED: (
        "Approved, without having earned the reward",
        "That cannot be undone. If their exit has an amount that no batch has paid yet, you can "
        "take it back by an adjustment under Pay.",
    ),
    Finding.ELSEWHERE: (
        "Came by another study's link",
        "If you ran that study on Prolific by hand, approve and pay them there. They get batches "
        "of their own. Otherwise they came from Prolific's preview, or changed their link.",
    ),
    Finding.NOT_THERE: (
        "Took part here, but unknown to Prolific",
        "They may have come from Prolific's preview, or changed their link. Look for them on "
        "Prolific. A batch that holds somebody whom Prolific does not know cannot be paid there.",
    ),
    Finding.STILL_HERE: (
        "Awaiting review, but still taking part here",
        "Wait until they have finished or dropped out.",
    ),
    Finding.NOT_SUBMITTED: (
        "Earned the reward, but not submitted yet",
        "Wait: Prolific approves no submission that is still active. If it times out, you can pay "
        "the reward by batch from here.",
    ),
    Finding.AGREED: ("In agreement", "Nothing needs doing."),
}


@prolific_page
def prolific(request: HttpRequest, study: Study) -> HttpResponse:
    listing = listings.listing_of(study)
    shown = _show(request, listing) if listing else {}
    return render_page(request, study, "prolific", token=token_of(request.user), **shown)


def _show(request: HttpRequest, listing: Listing) -> dict[str, Any]:
    study = listing.study
    approved = listing.counts.get(Submission.Status.APPROVED, 0)
    return {
        "listing": listing,
        "is_checking": is_checking(listing),
        "differences": listings.differences(listing, link_of(request, study)),
        "transition": transition_due(listing),
        "room": room_for(listing),
        "places_form": PlacesForm(),
        "counts": sorted(listing.counts.items()),
        "rewards_approved": approved * listing.reward,
        "groups": _groups(listing),
    }


def _groups(listing: Listing) -> list[dict[str, Any]]:
    by_finding = defaultdict(list)
    for case in cases_of(listing):
        by_finding[case.finding].append(case)
    exit_names = {way_out.code: str(way_out) for way_out in listing.study.exits.exclude(code="")}
    groups = []
    for finding in filter(by_finding.get, Finding):
        heading, advice = _WORDS[finding]
        cases = by_finding[finding]
        rows = []
        for case in cases[:MOST_AT_ONCE]:
            code = case.submission.code if case.submission else ""
            rows.append((case, exit_names.get(code, code)))
        deadlines = [case.days_left for case in cases if case.days_left is not None]
        groups.append(
            {
                "finding": finding,
                "heading": heading,
                "advice": advice,
                "count": len(cases),
                "rows": rows,
                "days_left": min(deadlines, default=None),
                "remedies": REMEDIES.get(finding, {}),
            }
        )
    return groups


@listing_page(TAB)
def check_now(request: HttpRequest, listing: Listing) -> HttpResponse:
    """If the checks are failing, they go on with this researcher's token, if that works."""
    user: Any = request.user
    if listing.problem and listing.user != user:
        listings.fetch(prolific_for(user), listing)
        Listing.objects.filter(pk=listing.pk).update(user=user)
        history.record(user, listing.study, "Took over the checks on Prolific.")
    listings.check_soon(listing.study)
    return redirect(TAB, listing.study.slug)


@listing_page(TAB)
def remedy(request: HttpRequest, listing: Listing) -> HttpResponse:
    sent = request.POST
    ticked = " ".join(sent.getlist("submissions")).split()  # one box stands for all
    finding = sent.get("finding", "")
    news = apply_remedy(request.user, listing, finding, sent.get("remedy", ""), ticked)
    return tell(request, listing.study, news)


@listing_page(TAB)
def unlink(request: HttpRequest, listing: Listing) -> HttpResponse:
    drafts.unlink(request.user, listing)
    return tell(request, listing.study, "Unlinked the draft. Delete it on Prolific too.")
