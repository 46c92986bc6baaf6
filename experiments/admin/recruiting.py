"""The Recruit tab: the preset, the link, the codes, and whom to bar."""

from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from experiments.admin import history
from experiments.admin.access import done, render_page, site_of, study_page
from experiments.models import Exit, Study
from experiments.recruiters import RECRUITERS, link_to_paste, recruiter_of, use_recruiter
from games import InputError

BarsForm = forms.modelform_factory(
    Study, fields=["bars"], widgets={"bars": forms.CheckboxSelectMultiple}
)
ExitForms: Any = forms.modelformset_factory(
    Exit, fields=["code", "return_url", "amount"], extra=0, edit_only=True
)


@study_page
@transaction.atomic
def recruit(request: HttpRequest, study: Study) -> HttpResponse:
    posted = request.POST or None
    bars, exits = BarsForm(posted, instance=study), ExitForms(posted, queryset=study.exits.all())
    offered = Q(pk__in=Study.objects.visible_to(request.user)) | Q(pk__in=study.bars.all())
    others = Study.objects.filter(offered).exclude(pk=study.pk).exclude(person_param="")
    bars.fields["bars"].queryset = others.order_by("slug")  # type: ignore[attr-defined]
    if bars.is_valid() and exits.is_valid():
        changes = [*history.changes_in(bars), *history.changes_in_rows(exits)]
        study.bars.set(bars.cleaned_data["bars"])
        exits.save()
        history.record(request.user, study, " ".join(changes) or "No changes.")
        return done(request, study, "Saved the codes and the bars.", "study:recruit")
    return render_page(
        request,
        study,
        "recruit",
        recruiter=recruiter_of(study),
        recruiters=RECRUITERS,
        link=link_to_paste(study, site_of(request)),
        exits=exits,
        bars=bars if others else None,
    )


@study_page
@require_POST
def choose_recruiter(request: HttpRequest, study: Study) -> HttpResponse:
    if not (recruiter := RECRUITERS.get(request.POST.get("recruiter", ""))):
        raise InputError("Choose one of the recruiters.")
    if recruiter != recruiter_of(study):  # or its codes, perhaps already pasted, would change
        use_recruiter(study, recruiter)
    return done(request, study, f"Chose the recruiter: {recruiter.name}.", "study:recruit")
