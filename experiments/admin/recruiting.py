"""The Recruit tab: the preset, the link, the codes, and whom to bar."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from experiments import history
from experiments.admin.access import done, render_page, site_of, study_page
from experiments.admin.forms import describe_changes, offer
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
    offer(bars, "bars", others.order_by("slug"))
    if bars.is_valid() and exits.is_valid():
        history.record(request.user, study, describe_changes(bars, exits))
        study.bars.set(bars.cleaned_data["bars"])
        exits.save()
        messages.success(request, "Saved the codes and the bars.")
        return redirect(request.path)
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


urlpatterns = [
    path("recruit/", recruit, name="recruit"),
    path("recruit/preset/", choose_recruiter, name="choose_recruiter"),
]
