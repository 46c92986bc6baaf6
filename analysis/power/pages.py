"""The Power tab: asking for a forecast, and reading it."""

import re
from itertools import islice
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from analysis.models import Forecast
from analysis.power.jobs import JOB_KIND, design_digest, queue_forecast
from analysis.power.request import (
    FEWEST_RUNS,
    MAX_RUNS,
    USUAL_RUNS,
    Request,
    contrast_to_find,
    planned_contrast,
    planned_rival,
)
from experiments.blocks.checks import require_runnable
from experiments.design.contrasts import MOST_OFFERED, contrasts_of
from experiments.models import Participant, Study
from experiments.participation.places import places_in
from experiments.recruiting.recruiters import recruiter_of
from experiments.researchers.access import readable_studies
from experiments.researchers.forms import offer
from experiments.researchers.pages import render_page, study_page
from groundwork.errors import InputError
from groundwork.jobs.progress import with_progress, worth_showing
from groundwork.numbers import FloatField, WholeNumberField

_ABOUT_THE_RIVAL = "An agent. One that searches, such as expert, can take a minute. Empty for {}."


class PowerForm(forms.Form):
    people = forms.CharField(
        label="Numbers of people",
        required=False,
        max_length=100,
        help_text="In all arms together, such as 40 80 160. Empty for a quarter, half, all and "
        "twice the study's places.",
    )
    pilot = forms.ModelChoiceField(
        Study.objects.none(),
        label="Take the noise from",
        required=False,
        empty_label="The model, which is optimistic",
        help_text="A study whose people are like yours, such as a pilot.",
    )
    rival = forms.CharField(label="Tell the Intuitive Gamer from", required=False, max_length=200)
    contrast = forms.ChoiceField(label="Contrast to find", required=False)
    size = FloatField(
        label="Its true size",
        required=False,
        help_text="“A vs B” is A less B, or for a time A over B. A payoff runs from -1 to 1, and a "
        "slider from 0 to 100. Empty for half a standard deviation.",
    )
    fee = FloatField(label="Recruiter's fee, in percent", required=False)
    runs = WholeNumberField(
        label="Simulated studies of each size",
        initial=USUAL_RUNS,
        min_value=FEWEST_RUNS,
        max_value=MAX_RUNS,
    )

    def __init__(self, data: Any, study: Study, user: Any, last: Forecast | None) -> None:
        initial = {}
        if last:
            people = " ".join(map(str, last.options["people"]))
            initial = last.options | {"people": people, "pilot": last.pilot_id}
        super().__init__(data, initial=initial)
        self.fields["rival"].help_text = format_html(_ABOUT_THE_RIVAL, planned_rival(study))
        self.fields["fee"].help_text = f"Empty for {recruiter_of(study).fee_percent:g}."
        self.study = study
        with_data = Participant.objects.exclude(kind=Participant.Kind.PREVIEW).values("study")
        offer(self, "pilot", readable_studies(user).filter(pk__in=with_data).order_by("slug"))
        self._offer_contrasts()

    def _offer_contrasts(self) -> None:
        questions = islice(contrasts_of(self.study), MOST_OFFERED)
        choices = [(question.key, question.name) for question in questions]
        if choices:
            empty = "The plan's first" if planned_contrast(self.study) else "None"
            self.fields["contrast"].choices = [("", empty), *choices]  # type: ignore[attr-defined]
        else:
            del self.fields["contrast"], self.fields["size"]

    def clean_people(self) -> tuple[int, ...]:
        typed = self.cleaned_data["people"]
        if re.search(r"\d,\d{3}\b", typed):
            raise forms.ValidationError("Put spaces between the numbers, and no comma inside one.")
        words = typed.replace(",", " ").replace(";", " ").split()
        if not all(word.isascii() and word.isdecimal() for word in words):
            raise forms.ValidationError("Enter whole numbers, such as 40 80 160.")
        return tuple(map(int, words))

    def queue(self) -> bool:
        """Or else add an error, so that what was typed stays."""
        given = dict(self.cleaned_data)
        pilot = given.pop("pilot")
        try:
            require_runnable(self.study)
            request = Request(**given)
            contrast_to_find(self.study, request)
            queue_forecast(self.study, request, pilot)
        except InputError as error:
            self.add_error(None, str(error))
        return not self.errors


@study_page
def power(request: HttpRequest, study: Study) -> HttpResponse:
    hidden = Study.objects.exclude(pk__in=Study.objects.visible_to(request.user))
    forecasts = study.forecasts.exclude(pilot__in=hidden)
    form = PowerForm(request.POST or None, study, request.user, forecasts.first())
    if form.is_valid() and form.queue():
        return redirect(f"{request.path}#progress")  # which on a phone is below the form
    jobs = worth_showing(study.jobs.filter(kind=JOB_KIND))
    return render_page(
        request,
        study,
        "power",
        form=form,
        places=places_in(study),
        jobs=with_progress(jobs),
        forecasts=forecasts.filter(results__isnull=False),
        design=design_digest(study),
    )
