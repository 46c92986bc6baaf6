"""Publishing, adding places, and making Prolific follow our status."""

from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.design.launch import missing_for_launch
from experiments.models import Listing, Study
from experiments.participation.places import places_in
from experiments.prolific import intake
from experiments.prolific.client import ProlificError
from experiments.prolific.listings import listing_of
from experiments.prolific.pages.base import TAB, link_of, listing_page, tell
from experiments.prolific.pages.draft import MOST_PLACES
from experiments.researchers.pages import View, render_page
from groundwork.errors import InputError
from groundwork.numbers import WholeNumberField


class PlacesForm(forms.Form):
    total = WholeNumberField(min_value=1, max_value=MOST_PLACES, label="Places in all")


@listing_page(TAB, posts_only=False)
def publish(request: HttpRequest, listing: Listing) -> HttpResponse:
    study = listing.study
    link = link_of(request, study)
    if "terms" in request.POST:
        intake.publish(request.user, listing, link, terms=request.POST["terms"])
        return tell(request, study, "Published the study on Prolific.")
    quote = intake.quote_publishing(request.user, listing, link)
    return _confirm(request, listing, quote=quote, missing=missing_for_launch(study))


@listing_page(TAB, posts_only=False)
def places(request: HttpRequest, listing: Listing) -> HttpResponse:
    form = PlacesForm(request.POST or request.GET)
    if not form.is_valid():
        raise InputError(f"Places in all: {form.errors['total'][0]}")
    total = form.cleaned_data["total"]
    study = listing.study
    if "terms" in request.POST:
        intake.raise_places(request.user, listing, total, terms=request.POST["terms"])
        return tell(request, study, f"Raised the places to {total}.")
    quote = intake.quote_places(request.user, listing, total)
    larger = intake.with_room_for(listing, total)
    takes = places_in(larger) if larger else None
    return _confirm(request, listing, quote=quote, total=total, larger=larger, takes=takes)


def _confirm(request: HttpRequest, listing: Listing, **context: Any) -> HttpResponse:
    context |= {"tab": "prolific", "listing": listing}
    return render_page(request, listing.study, "prolific_cost", **context)


@listing_page(TAB)
def follow(request: HttpRequest, listing: Listing) -> HttpResponse:
    _follow(request, listing)
    return redirect(TAB, listing.study.slug)


def on_prolific_too(view: View) -> View:
    """For a view that changes a study's status. That stands, whatever Prolific then says."""

    @wraps(view)
    def page(request: HttpRequest, study: Study) -> Any:
        response = view(request, study)
        listing = listing_of(study)
        if not listing:
            return response
        # A draft may just have been published on Prolific's own site.
        is_open = listing.study.status == Study.Status.OPEN
        if listing.may_send_people or (listing.is_draft and not is_open):
            _follow(request, listing)
        elif listing.is_over and is_open:
            messages.warning(request, "It is over on Prolific. More places would start it again.")
        return response

    return page


def _follow(request: HttpRequest, listing: Listing) -> None:
    try:
        transition = intake.follow_our_status(request.user, listing)
    except ProlificError as error:
        messages.error(
            request,
            f"The study is {listing.study.status} here, but Prolific has not confirmed the same. "
            f"{error} Try again on the Prolific tab, or change it on Prolific's own site.",
        )
        return
    if transition:
        messages.success(request, f"On Prolific it is now {listing.status.lower()}.")
    elif listing.study.status != Study.Status.OPEN and listing.is_between_statuses:
        messages.warning(
            request,
            f"On Prolific it is {listing.status.lower()}, and cannot be stopped yet. "
            "Look at the Prolific tab in a moment.",
        )
