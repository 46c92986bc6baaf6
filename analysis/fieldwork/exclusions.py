"""The Exclusions tab: automatic flags, and researchers' decisions."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis.export.tables import tables_of
from experiments.models import Decision, Participant, Study
from experiments.researchers import history
from experiments.researchers.editing import CLASH, Edit
from experiments.researchers.forms import ParticipantField, offer_people
from experiments.researchers.pages import render_page, study_page
from groundwork.portions import portions_to_write
from groundwork.snapshot import one_snapshot
from modeling.statistics.exclusions import OF_ALL_DATA, REASONS
from modeling.statistics.plan import plan_in

_LONGEST_NOTE = 500
_AT_ONCE = 250  # people in one transaction
_MISSED = "Missed an attention check."


class DecisionForm(forms.Form):
    participant = ParticipantField()
    verdict = forms.ChoiceField(
        label="Decision", choices=[*Decision.Verdict.choices, ("undo", "Undo an earlier decision")]
    )
    note = forms.CharField(
        max_length=_LONGEST_NOTE, help_text="Why. It goes into exports and reports."
    )


@study_page
def exclusions(request: HttpRequest, study: Study) -> HttpResponse:
    if "exclude_missed" in request.POST:
        count = _exclude_for_missed_checks(request, study)
        messages.success(request, f"Excluded for a missed attention check: {count:,}.")
        return redirect(request.path)
    form = DecisionForm(request.POST or None, initial=request.GET.dict())
    offer_people(form, "participant", study.participants.all(), request.user)
    edit = Edit(request)
    if form.is_valid() and _decide(request, study, form, edit):
        person = form.cleaned_data["participant"]
        messages.success(request, f"Saved the decision on {person}.")
        return redirect(request.path)
    edit.show("decisions", _decisions_in_words(study))
    with one_snapshot():
        rows = tables_of(study)["exclusions"].rows(study)
    flags = [flag | {"about": REASONS[flag["reason"]]} for flag in rows]
    excluded = {flag["participant"] for flag in flags if flag["reason"] in OF_ALL_DATA}
    missed = [person for person in _undecided_who_missed(study) if person.pseudonym not in excluded]
    return render_page(
        request,
        study,
        "exclusions",
        form=form,
        edit=edit,
        flags=Paginator(flags, 200).get_page(request.GET.get("page")),
        decisions=_decisions_in(study),
        missed=missed,
        rules=plan_in(study.plan).in_words["Leaves out"] if study.plan else [],
        missed_note=_MISSED,
    )


@transaction.atomic
def _decide(request: HttpRequest, study: Study, form: DecisionForm, edit: Edit) -> bool:
    """Save the decision, or else give the form an error and return False."""
    study.lock()
    person = form.cleaned_data["participant"]
    verdict = form.cleaned_data["verdict"]
    note = history.without_ids(request.user, study, form.cleaned_data["note"])
    stored = _decisions_in_words(study)
    shown = edit.show("decisions", stored)
    if stored.get(person.pseudonym) != shown.get(person.pseudonym):
        form.add_error("verdict", CLASH.format(stored.get(person.pseudonym, "no decision")))
    if len(note) > _LONGEST_NOTE:
        form.add_error("note", "It is too long once pseudonyms replace its recruiter ids.")
    if form.errors:
        return False
    if verdict == "undo":
        Decision.objects.filter(participant=person).delete()
    else:
        Decision.objects.update_or_create({"verdict": verdict, "note": note}, participant=person)
    history.record(request.user, study, f"Decision on {person}: {verdict}. {note}")
    return True


def _exclude_for_missed_checks(request: HttpRequest, study: Study) -> int:
    """Only those whom the page showed, and on whom nobody has decided meanwhile."""
    count = 0
    all_shown = request.POST["exclude_missed"].replace("\0", "").split()
    for shown in portions_to_write(all_shown, _AT_ONCE):
        with transaction.atomic():
            study.lock()
            people = list(_undecided_who_missed(study).filter(pseudonym__in=shown))
            Decision.objects.bulk_create(
                Decision(participant=person, verdict="exclude", note=_MISSED) for person in people
            )
            study.revise()  # their places are free, and a bulk write sends no signal
            notes = [f"Decision on {person}: exclude. {_MISSED}" for person in people]
            history.record_each(request.user, study, notes)
        count += len(people)
    return count


def _undecided_who_missed(study: Study) -> QuerySet[Participant]:
    missed = study.participants.filter(survey_answers__correct=False, decision=None)
    return missed.exclude(kind=Participant.Kind.PREVIEW).distinct().order_by("pk")


def _decisions_in(study: Study) -> QuerySet[Decision]:
    return Decision.objects.filter(participant__study=study).select_related("participant")


def _decisions_in_words(study: Study) -> dict[str, str]:
    """By pseudonym."""
    decisions = _decisions_in(study)
    return {row.participant.pseudonym: f"{row.verdict}: {row.note}" for row in decisions}
