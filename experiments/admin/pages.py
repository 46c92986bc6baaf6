"""A study's overview and its buttons, and the addresses of all its pages."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import path
from django.views.decorators.http import require_POST

from experiments.admin import (
    design,
    design_files,
    factors,
    paying,
    plan,
    recruiting,
    texts,
    uploads,
)
from experiments.blocks.factors import arms_of
from experiments.design import lifecycle
from experiments.design.launch import missing_for_launch, notes_for_launch
from experiments.models import Study
from experiments.participation.places import is_full
from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from experiments.predictions.stored import stored_predictions
from experiments.prolific.pages import urls as prolific
from experiments.prolific.pages.intake import on_prolific_too
from experiments.recruiting.links import preview_path
from experiments.recruiting.recruiters import link_to_paste
from experiments.researchers import history
from experiments.researchers.access import may, require
from experiments.researchers.forms import offer
from experiments.researchers.pages import (
    back,
    done,
    render_page,
    saves_in_turn,
    site_of,
    study_page,
)
from experiments.researchers.saving import BeginSaving
from groundwork.errors import InputError, Refused
from groundwork.jobs.progress import worth_showing
from groundwork.numbers import WholeNumberField


class SimulateForm(forms.Form):
    count = WholeNumberField(initial=24, label="How many simulated participants")


class CloneForm(forms.Form):
    members = forms.ModelMultipleChoiceField(
        User.objects.none(),
        required=False,
        label="Share the clone with",
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: QueryDict | None, study: Study, cloner: Any) -> None:
        super().__init__(data)
        colleagues = User.objects.filter(Q(pk=study.owner_id) | Q(pk__in=study.members.all()))
        offer(self, "members", colleagues.exclude(pk=cloner.pk).order_by("username"))


@study_page
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return _overview(request, study)


def _overview(request: HttpRequest, study: Study, **refused: forms.Form) -> HttpResponse:
    """A form that was `refused` is shown in place of the blank one of its name."""
    blank = {"simulate_form": SimulateForm(), "clone_form": CloneForm(None, study, request.user)}
    return render_page(
        request,
        study,
        "overview",
        **(blank | refused),
        may_add=may(request.user, "add", study.kind),
        entry_url=link_to_paste(study, site_of(request)),
        missing=[] if study.citation else missing_for_launch(study),
        notes=[] if study.citation else notes_for_launch(study),
        full=is_full(study),
        previews={arm: preview_path(study, arm) for arm in arms_of(study) or [""]},
        kinds=dict(study.participants.values_list("kind").annotate(Count("pk"))),
        predicted=len(stored_predictions(study)),
        jobs=worth_showing(study.jobs.all()).order_by("-pk")[:5],
    )


@study_page
@require_POST
@on_prolific_too
@saves_in_turn
def open_(request: HttpRequest, study: Study, begin_saving: BeginSaving) -> HttpResponse:
    _require_status_as_shown(request, study)
    lifecycle.check_and_open(study, begin_saving)
    return _changed(request, study, "Opened the study.")


@study_page
@require_POST
@on_prolific_too
@transaction.atomic
def pause(request: HttpRequest, study: Study) -> HttpResponse:
    study.lock()
    _require_status_as_shown(request, study)
    lifecycle.pause_study(study)
    return _changed(request, study, "Paused intake. People who have started can finish.")


@study_page
@require_POST
@on_prolific_too
@transaction.atomic
def close(request: HttpRequest, study: Study) -> HttpResponse:
    study.lock()
    _require_status_as_shown(request, study)
    lifecycle.close_study(study)
    return _changed(request, study, "Closed the study. People who have started can finish.")


def _require_status_as_shown(request: HttpRequest, study: Study) -> None:
    """A button acts only on the status that its page showed."""
    if request.POST.get("status", study.status) != study.status:
        raise Refused(f"Nothing was changed: the study has become {study.status} in the meantime.")


def _changed(request: HttpRequest, study: Study, message: str) -> HttpResponse:
    history.record(request.user, study, message)
    messages.success(request, message)
    return back(request, study)


@study_page
def clone(request: HttpRequest, study: Study) -> HttpResponse:
    form = CloneForm(request.POST if request.method == "POST" else None, study, request.user)
    if not form.is_valid():
        return _overview(request, study, clone_form=form)
    require(request.user, "add", study.kind)
    draft = lifecycle.clone_study(study, owner=request.user, members=form.cleaned_data["members"])
    return done(request, draft, f"Cloned from {study.slug}, without its codes.")


@study_page
def simulate(request: HttpRequest, study: Study) -> HttpResponse:
    form = SimulateForm(request.POST or None)
    if form.is_valid():
        count = form.cleaned_data["count"]
        try:
            queue_participants(study, count)
            return done(request, study, f"Queued simulated participants: {count}.")
        except InputError as error:
            form.add_error("count", str(error))
    return _overview(request, study, simulate_form=form)


@study_page
@require_POST
def predict(request: HttpRequest, study: Study) -> HttpResponse:
    queue_predictions(study)
    return done(request, study, "Queued the missing predictions.")


@study_page
@require_POST
def remove_test_data(request: HttpRequest, study: Study) -> HttpResponse:
    count = lifecycle.remove_test_data(study)
    return done(request, study, f"Removed previews and simulated participants: {count}.")


app_name = "study"
urlpatterns = [
    path("", overview, name="overview"),
    path("texts/", texts.texts, name="texts"),
    *design.urlpatterns,
    *factors.urlpatterns,
    *plan.urlpatterns,
    *recruiting.urlpatterns,
    *prolific.urlpatterns,
    *paying.urlpatterns,
    path("design.yaml", design_files.download, name="design_file"),
    path("demographics/", uploads.demographics, name="demographics"),
    path("open/", open_, name="open"),
    path("pause/", pause, name="pause"),
    path("close/", close, name="close"),
    path("clone/", clone, name="clone"),
    path("simulate/", simulate, name="simulate"),
    path("predict/", predict, name="predict"),
    path("remove-test-data/", remove_test_data, name="remove_test_data"),
]
