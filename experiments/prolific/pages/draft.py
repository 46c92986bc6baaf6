"""The form that makes a study's draft on Prolific, or updates it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.models import Listing, Study
from experiments.participation.places import places_in
from experiments.prolific import answers, drafts, listings
from experiments.prolific.client import Unknown
from experiments.prolific.pages.base import TAB, link_of, prolific_page, tell
from experiments.prolific.tokens import prolific_for
from experiments.researchers.pages import render_page
from groundwork.errors import InputError
from groundwork.numbers import WholeNumberField

MOST_PLACES = 10_000
_DEVICES = [("desktop", "Desktop"), ("tablet", "Tablet"), ("mobile", "Phone")]


class DraftForm(forms.Form):
    project = forms.ChoiceField(label="Workspace and project")
    description = forms.CharField(
        max_length=5000,
        widget=forms.Textarea(attrs={"rows": 6}),
        help_text="People read it on Prolific before they accept.",
    )
    places = WholeNumberField(min_value=1, max_value=MOST_PLACES)
    devices = forms.MultipleChoiceField(choices=_DEVICES, widget=forms.CheckboxSelectMultiple)
    approves_by_itself = forms.BooleanField(
        required=False,
        label="Approve completions automatically",
        help_text="Prolific then pays whoever enters the code, even if they got it from a friend.",
    )


@prolific_page
def draft(request: HttpRequest, study: Study) -> HttpResponse:
    listing = listings.listing_of(study)
    if listing and (not listing.is_draft or "project" in request.POST):  # as on a second press
        messages.info(request, "The study is on Prolific already, so no other draft was made.")
        return redirect(TAB, study.slug)
    form = DraftForm(request.POST or None)
    problem = ""
    is_prepared = False
    try:
        _prepare(form, request.user, study, listing)
        is_prepared = True
        if form.is_valid():
            link = link_of(request, study)
            if listing:
                drafts.update_draft(request.user, listing, link, **form.cleaned_data)
            else:
                drafts.make_draft(request.user, study, link, **form.cleaned_data)
            return tell(request, study, "Saved the draft on Prolific. It is not published yet.")
    except Unknown as error:
        problem = str(error)
        if is_prepared and not listing:
            problem += " Look on Prolific, and delete any such draft before you save again."
    except InputError as error:
        problem = str(error)
    return render_page(
        request,
        study,
        "prolific_draft",
        tab="prolific",
        form=form if is_prepared or form.is_bound else None,
        listing=listing,
        problem=problem,
        blocked=len(drafts.barred_on_prolific(study)),
    )


def _prepare(form: Any, user: Any, study: Study, listing: Listing | None) -> None:
    if not listing:
        form.initial = {"places": places_in(study) or None, "devices": list(dict(_DEVICES))}
        form.fields["project"].choices = drafts.projects_of(prolific_for(user))
        return
    del form.fields["project"]
    if not form.is_bound:
        found = prolific_for(user).get(listings.path_of(listing), answers.Study)
        actions = [each["action"] for code in found["completion_codes"] for each in code["actions"]]
        form.initial = {
            "description": found["description"],
            "places": found["total_available_places"],
            "devices": found["device_compatibility"],
            "approves_by_itself": drafts.APPROVE in actions,
        }
