from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis.exclusions import REASONS
from analysis.snapshot import one_snapshot
from analysis.tables import tables_of
from experiments import history
from experiments.admin.access import render_page, study_page
from experiments.admin.forms import ParticipantField, offer
from experiments.models import Decision, Participant, Study


class DecisionForm(forms.Form):
    participant = ParticipantField()
    verdict = forms.ChoiceField(
        label="Decision", choices=[*Decision.Verdict.choices, ("undo", "Undo an earlier decision")]
    )
    note = forms.CharField(max_length=500, help_text="Why. It goes into exports and reports.")


@study_page
def exclusions(request: HttpRequest, study: Study) -> HttpResponse:
    form = DecisionForm(request.POST or None, initial=request.GET.dict())
    offer(form, "participant", study.participants.all())
    if form.is_valid():
        participant, verdict, note = (form.cleaned_data[key] for key in DecisionForm.base_fields)
        _decide(participant, verdict, note)
        history.record(request.user, study, f"Decision on {participant}: {verdict}. {note}")
        messages.success(request, f"Saved the decision on {participant}.")
        return redirect(request.path)
    with one_snapshot():
        rows = tables_of(study)["exclusions"].rows(study)
    flags = [flag | {"about": REASONS[flag["reason"]]} for flag in rows]
    return render_page(
        request,
        study,
        "exclusions",
        form=form,
        flags=Paginator(flags, 200).get_page(request.GET.get("page")),
        decisions=Decision.objects.filter(participant__study=study).select_related("participant"),
    )


def _decide(participant: Participant, verdict: str, note: str) -> None:
    if verdict == "undo":
        Decision.objects.filter(participant=participant).delete()
    else:
        Decision.objects.update_or_create(
            {"verdict": verdict, "note": note}, participant=participant
        )
