"""Publishing, pausing, stopping and adding places."""

import math
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any

from experiments.blocks.factors import arms_of
from experiments.models import Listing, Study
from experiments.models.money import money
from experiments.participation.places import placed_people, places_in
from experiments.prolific import answers, drafts, listings
from experiments.prolific.asking import asking
from experiments.prolific.client import NotDone, Prolific, ProlificError
from experiments.prolific.tokens import prolific_for, prolific_of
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
    found = listings.fetch(prolific, listing)
    study = listing.study
    if not listing.is_draft:
        raise Refused("The study is published already.")
    differences = listings.differences(listing, link)
    differences += drafts.differences_in_the_advert(found, study)
    if differences:
        raise Refused(f"{' '.join(differences)} Update the draft first.")
    if study.status != Study.Status.OPEN:
        raise Refused("Open the study on Overview first, or Prolific's people are turned away.")
    room = room_for(listing)
    if room is not None and room < listing.places:
        raise Refused(
            f"The draft has {listing.places} places, but this study has room for {room}. "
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
    listings.fetch(prolific, listing)
    if listing.is_draft:
        raise Refused("The study is not published yet. Update the draft instead.")
    if total <= listing.places:
        raise Refused(f"Prolific has {listing.places} places already, and they can only rise.")
    if listing.study.status != Study.Status.OPEN:
        raise Refused("Open the study on Overview first, since more places start it on Prolific.")
    return _quote(prolific, listing, total - listing.places)


def room_for(listing: Listing) -> int | None:
    """The study's places, less those of people who came another way. None if it has no limit."""
    places = places_in(listing.study)
    return max(0, places - _others_in(listing)) if places else None


def _others_in(listing: Listing) -> int:
    placed = placed_people(listing.study)
    if listing.is_draft:
        return placed.count()
    return placed.exclude(identity__recruiter_study_id__iexact=listing.prolific_id).count()


def with_room_for(listing: Listing, total: int) -> Study | None:
    """An unsaved copy of the study that takes so many from Prolific; None if it has the room."""
    room = room_for(listing)
    if room is None or total <= room:
        return None
    larger = copy(listing.study)
    larger.people = math.ceil((total + _others_in(listing)) / max(1, len(arms_of(larger))))
    return larger


def raise_places(user: Any, listing: Listing, total: int, *, terms: str) -> None:
    """Ours first, so that nobody whom Prolific then sends is turned away."""
    quote = quote_places(user, listing, total)
    if quote.terms != terms:
        raise Refused(_CHANGED)
    study = listing.study
    larger = with_room_for(listing, total)
    if larger:
        Study.objects.filter(pk=study.pk).update(people=larger.people)
        history.record(user, study, f"Raised the people in each arm to {larger.people}.")
    action = f"raise the places to {total} (cost: {money(quote.cost, study.currency)})"
    body = {"total_available_places": total}
    try:
        with asking(user, study, action):
            changed = prolific_for(user).patch(listings.path_of(listing), answers.Study, body)
        listings.store(listing, changed)
    except NotDone:
        if larger:
            _undo_the_rise(user, listing, total, larger)
        raise
    finally:
        listings.check_soon(study)


def _undo_the_rise(user: Any, listing: Listing, total: int, larger: Study) -> None:
    """Unless a second press has succeeded, or a colleague has changed the number since."""
    study = listing.study
    with suppress(ProlificError):
        listings.fetch(prolific_for(user), listing)
    unchanged = Study.objects.filter(pk=study.pk, people=larger.people)
    if listing.places < total and unchanged.update(people=study.people):
        history.record(user, study, "Put the people in each arm back.")


def _quote(prolific: Prolific, listing: Listing, places: int) -> Quote:
    balance = listings.balance_in(prolific, listing.workspace_id, listing.study)
    asked = {"reward": listing.reward, "total_available_places": places}
    cost = prolific.post("study-cost-calculator/", answers.Cost, asked)["total_cost"]
    return Quote(places, round(cost), balance)


def transition_due(listing: Listing) -> str | None:
    """What would bring Prolific's status in line with ours."""
    return _TRANSITIONS.get((listing.study.status, listing.status))


def follow_our_status(user: Any, listing: Listing) -> str | None:
    """Return what Prolific was asked to do, if anything."""
    try:
        prolific = prolific_for(user)
        listings.fetch(prolific, listing)
    except NotDone:
        if listing.study.status == Study.Status.OPEN or listing.user == user:
            raise
        # Stopping spends nothing, so a colleague without a working token may use the study's.
        prolific = prolific_of(listing)
        listings.fetch(prolific, listing)
    transition = transition_due(listing)
    if transition:
        _transition(user, prolific, listing, transition, f"{transition.lower()} the study")
    return transition


def _transition(
    user: Any, prolific: Prolific, listing: Listing, transition: str, action: str
) -> None:
    path = f"{listings.path_of(listing)}transition/"
    try:
        with asking(user, listing.study, action):
            listings.store(listing, prolific.post(path, answers.Study, {"action": transition}))
    finally:
        listings.check_soon(listing.study)
