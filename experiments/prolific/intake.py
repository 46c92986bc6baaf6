"""Publishing, pausing, stopping and adding places."""

import math
from dataclasses import dataclass
from typing import Any

from experiments.blocks.factors import arms_of
from experiments.models import Listing, Study
from experiments.models.money import money
from experiments.participation.places import places_in
from experiments.prolific import answers, drafts
from experiments.prolific.asking import asking
from experiments.prolific.client import Prolific
from experiments.prolific.tokens import prolific_for
from experiments.researchers import history
from groundwork.errors import Refused

# By our status and Prolific's.
_TRANSITIONS: dict[tuple[str, str], str] = {
    (Study.Status.OPEN, Listing.Status.PAUSED): "START",
    (Study.Status.PAUSED, Listing.Status.ACTIVE): "PAUSE",
    (Study.Status.CLOSED, Listing.Status.ACTIVE): "STOP",
    (Study.Status.CLOSED, Listing.Status.PAUSED): "STOP",
}
_CHANGED = "Nothing was done, since the places or their cost have changed. Please look again."


@dataclass(frozen=True)
class Quote:
    """Prolific's price for some places, with its fees and tax. Amounts are in minor units."""

    places: int
    cost: int
    balance: int | None

    @property
    def terms(self) -> str:
        """A confirmation sends this back."""
        return f"{self.places} {self.cost}"


def quote_publishing(user: Any, listing: Listing, link: str) -> Quote:
    prolific = prolific_for(user)
    filters = drafts.fetch(prolific, listing)["filters"] or []
    study = listing.study
    if not listing.is_draft:
        raise Refused("The study is published already.")
    differences = drafts.differences(listing, link)
    if not drafts.blocked_in(filters).issuperset(drafts.barred_on_prolific(study)):
        differences.append("A barred study is missing from Prolific's blocklist.")
    if differences:
        raise Refused(f"{' '.join(differences)} Update the draft first.")
    if study.status != Study.Status.OPEN:
        raise Refused("Open the study on Overview first, or Prolific's people are turned away.")
    if 0 < places_in(study) < listing.places:
        raise Refused(
            f"The draft has {listing.places} places, but this study takes {places_in(study)}. "
            "Update the draft, or take more people under Settings."
        )
    return _quote(prolific, listing, listing.places)


def publish(user: Any, listing: Listing, link: str, *, terms: str) -> None:
    quote = quote_publishing(user, listing, link)
    if quote.terms != terms:
        raise Refused(_CHANGED)
    cost = money(quote.cost, listing.study.currency)
    action = f"publish the study (places: {quote.places}, cost: {cost})"
    _transition(user, prolific_for(user), listing, "PUBLISH", action)


def quote_places(user: Any, listing: Listing, total: int) -> Quote:
    """For the places that it takes to reach this total."""
    prolific = prolific_for(user)
    drafts.fetch(prolific, listing)
    if listing.is_draft:
        raise Refused("The study is not published yet. Update the draft instead.")
    if total <= listing.places:
        raise Refused(f"Prolific has {listing.places} places already, and they can only rise.")
    if listing.study.status != Study.Status.OPEN:
        raise Refused("Open the study on Overview first, since more places start it on Prolific.")
    return _quote(prolific, listing, total - listing.places)


def people_needed(study: Study, total: int) -> int | None:
    """The study's `people` that make room for so many in all; None if it has the room."""
    if not 0 < places_in(study) < total:
        return None
    return math.ceil(total / max(1, len(arms_of(study))))


def raise_places(user: Any, listing: Listing, total: int, *, terms: str) -> None:
    """Ours first, so that nobody whom Prolific then sends is turned away."""
    quote = quote_places(user, listing, total)
    if quote.terms != terms:
        raise Refused(_CHANGED)
    study = listing.study
    people = people_needed(study, total)
    if people:
        Study.objects.filter(pk=study.pk).update(people=people)
        history.record(user, study, f"Raised the people in each arm to {people}.")
    action = f"raise the places to {total} (cost: {money(quote.cost, study.currency)})"
    drafts.check_soon(study)
    with asking(user, study, action):
        body = {"total_available_places": total}
        changed = prolific_for(user).patch(drafts.path_of(listing), answers.Study, body)
    drafts.store(listing, changed)


def _quote(prolific: Prolific, listing: Listing, places: int) -> Quote:
    balance = drafts.balance_in(prolific, listing.workspace_id, listing.study)
    asked = {"reward": listing.reward, "total_available_places": places}
    cost = prolific.post("study-cost-calculator/", answers.Cost, asked)["total_cost"]
    return Quote(places, round(cost), balance)


def transition_due(listing: Listing) -> str | None:
    """What would bring Prolific's status in line with ours."""
    return _TRANSITIONS.get((listing.study.status, listing.status))


def follow_our_status(user: Any, listing: Listing) -> str | None:
    """Return what Prolific was asked to do, if anything."""
    # Stopping spends nothing, so a colleague who has no token may do it with the study's.
    is_stopping = listing.study.status != Study.Status.OPEN
    prolific = prolific_for(listing.user if is_stopping and listing.user else user)
    drafts.fetch(prolific, listing)
    transition = transition_due(listing)
    if transition:
        _transition(user, prolific, listing, transition, f"{transition.lower()} the study")
    return transition


def _transition(
    user: Any, prolific: Prolific, listing: Listing, transition: str, action: str
) -> None:
    path = f"{drafts.path_of(listing)}transition/"
    try:
        with asking(user, listing.study, action):
            drafts.store(listing, prolific.post(path, answers.Study, {"action": transition}))
    finally:
        drafts.check_soon(listing.study)
