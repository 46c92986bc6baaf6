"""The Recruit tab: the recruiter, the link, the exits, and whom to bar."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from experiments.models import Exit, ExitReason, Participant, Study
from experiments.participation.places import places_in
from experiments.recruiting.ledger import shortfalls
from experiments.recruiting.recruiters import (
    OTHER,
    RECRUITERS,
    link_to_paste,
    recruiter_of,
    use_recruiter,
)
from experiments.researchers import history
from experiments.researchers.access import require_ids
from experiments.researchers.amounts import QueriesAmounts
from experiments.researchers.editing import Edit
from experiments.researchers.forms import ParticipantField, describe_changes, offer, offer_people
from experiments.researchers.pages import done, render_page, site_of, study_page
from groundwork.errors import InputError, Refused

_PARAMS = ["person_param", "study_param", "submission_param"]


class EntryForm(forms.ModelForm):
    """How people arrive, and who is turned away."""

    class Meta:
        model = Study
        fields = [*_PARAMS, "bars"]
        widgets = {"bars": forms.CheckboxSelectMultiple}

    def __init__(self, posted: QueryDict | None, study: Study, user: Any) -> None:
        super().__init__(posted, instance=study)
        self.fields["person_param"].required = True
        if recruiter_of(study) != OTHER or study.frozen_at:
            for name in _PARAMS:
                del self.fields[name]
        offered = Q(pk__in=Study.objects.visible_to(user)) | Q(pk__in=study.bars.all())
        others = Study.objects.filter(offered).exclude(pk=study.pk).exclude(person_param="")
        offer(self, "bars", others.order_by("slug"))
        if not study.person_param or not others.exists():
            del self.fields["bars"]


class ExitForm(QueriesAmounts, forms.ModelForm):
    class Meta:
        model = Exit
        fields = ["code", "return_url", "earns_reward", "amount"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        way_out = self.instance
        self.fields["amount"].disabled = way_out.before_consent
        self.fields["earns_reward"].disabled = (
            way_out.before_consent or way_out.reason == ExitReason.COMPLETED
        )

    def clean_earns_reward(self) -> bool:
        """People who left hold the exit's code, so a change would pay them twice or never."""
        way_out = self.instance
        if "earns_reward" in self.changed_data:
            people = way_out.study.participants.filter(kind=Participant.Kind.HUMAN)
            count = people.paid_as(way_out.reason).count()
            if count:
                raise forms.ValidationError(
                    f"This cannot change, since people have left on these terms: {count}. "
                    "To pay more, raise the amount."
                )
        return bool(self.cleaned_data["earns_reward"])


ExitForms: Any = forms.modelformset_factory(Exit, ExitForm, extra=0, edit_only=True)


class PersonForm(forms.Form):
    participant = ParticipantField()

    def __init__(self, posted: QueryDict | None, study: Study, user: Any) -> None:
        super().__init__(posted)
        people = study.participants.filter(kind=Participant.Kind.HUMAN, erased_at=None)
        offer_people(self, "participant", people, user)


@study_page
def recruit(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method != "POST":
        return _render(request, study, _forms(request, study, None))
    with transaction.atomic():
        study.lock()  # the first participant may be arriving right now
        page = _forms(request, study, request.POST)
        entry = page["entry"]
        exits = page["exits"]
        if entry.is_valid() and exits.is_valid():
            changes = describe_changes(entry, exits)
            entry.save()
            exits.save()
            history.record(request.user, study, changes)
            messages.success(request, "Saved the changes.")
            return redirect(request.path)
    study.refresh_from_db()  # the form has put what was typed into it
    return _render(request, study, page)


def _forms(request: HttpRequest, study: Study, posted: QueryDict | None) -> dict[str, Any]:
    entry = EntryForm(posted, study, request.user)
    exits = ExitForms(posted, queryset=study.exits.all())
    edit = Edit(request)
    edit.merge(entry)
    edit.merge_rows(exits)
    person = PersonForm(None, study, request.user)
    return {"entry": entry, "exits": exits, "edit": edit, "person": person}


def _render(request: HttpRequest, study: Study, page: dict[str, Any]) -> HttpResponse:
    return render_page(
        request,
        study,
        "recruit",
        recruiter=recruiter_of(study),
        recruiters=RECRUITERS,
        link=link_to_paste(study, site_of(request)),
        places=places_in(study),
        shortfalls=shortfalls(study),
        **page,
    )


@study_page
@require_POST
@transaction.atomic
def choose_recruiter(request: HttpRequest, study: Study) -> HttpResponse:
    recruiter = RECRUITERS.get(request.POST.get("recruiter", ""))
    if not recruiter:
        raise InputError("Choose one of the recruiters.")
    study.lock()
    current = recruiter_of(study)
    if recruiter != current:  # choosing it again would renew codes that may already be pasted
        if request.POST.get("shown", study.recruiter) != study.recruiter:
            raise Refused(
                f"Nothing was changed: somebody chose {current.name} after you opened the page."
            )
        use_recruiter(study, recruiter)
    return done(request, study, f"Chose the recruiter: {recruiter.name}.", "study:recruit")


@study_page
@require_POST
def personal_link(request: HttpRequest, study: Study) -> HttpResponse:
    """For somebody who cannot get back in by the recruiter's link."""
    require_ids(request.user)
    form = PersonForm(request.POST, study, request.user)
    page = _forms(request, study, None) | {"person": form}
    if form.is_valid():
        person = form.cleaned_data["participant"]
        history.record(request.user, study, f"Looked up the personal link of {person}.")
        page["personal_link"] = site_of(request) + person.path
    return _render(request, study, page)


urlpatterns = [
    path("recruit/", recruit, name="recruit"),
    path("recruit/preset/", choose_recruiter, name="choose_recruiter"),
    path("recruit/personal-link/", personal_link, name="personal_link"),
]
