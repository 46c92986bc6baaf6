"""The pages of a factor, and of one level's version of a block."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path

from experiments.admin.design import editing_as, may_edit
from experiments.admin.factor_forms import FactorForm, LevelForm
from experiments.admin.texts import warn_of_unknown_placeholders
from experiments.blocks.checks import naming, problems_in
from experiments.blocks.registry import task_of
from experiments.blocks.texts import placeholders_of
from experiments.design.factors import override, remove_factor
from experiments.models import Study
from experiments.researchers import history
from experiments.researchers.editing import Edit
from experiments.researchers.forms import describe_changes
from experiments.researchers.pages import render_page, saves_in_turn, study_page
from experiments.researchers.saving import BeginSaving
from groundwork.errors import InputError, Refused


@study_page
@saves_in_turn
def edit_factor(
    request: HttpRequest, study: Study, begin_saving: BeginSaving, factor: str = ""
) -> HttpResponse:
    """Without a name, it adds one."""
    if factor and factor not in study.levels_by_factor:
        return _gone(request, study, "That factor has been renamed or removed.")
    if request.method != "POST" and (study.frozen_at or not may_edit(request.user, study)):
        return _to_design(study)
    if factor and "remove" in request.POST:
        begin_saving()
        with editing_as(request.user, study):
            remove_factor(study, factor)
        return _done(request, study, f"Removed the factor “{factor}”.")
    form = FactorForm(request.POST or None, study, factor)
    if form.is_valid():
        begin_saving()
        try:
            with editing_as(request.user, study):
                saved = form.save()
            return _done(request, study, f"Saved the factor {saved}.")
        except InputError as error:
            form.add_error(None, str(error))
            study.refresh_from_db()
    return render_page(request, study, "factor", tab="design", form=form)


@study_page
@saves_in_turn
def edit_level(
    request: HttpRequest, study: Study, begin_saving: BeginSaving, factor: str, level: str
) -> HttpResponse:
    block = study.blocks.filter(key=request.GET.get("block", "").replace("\0", "")).first()
    if not block or level not in study.levels_by_factor.get(factor, []):
        return _gone(request, study, "That level or block has been renamed or removed.")
    form = LevelForm(request.POST or None, block, factor, level)
    is_read_only = bool(study.frozen_at) or not may_edit(request.user, study)
    if is_read_only:
        for field in [*form.fields.values(), *form.texts.fields.values()]:
            field.disabled = True
    edit = Edit(request)
    edit.merge(form)
    edit.merge(form.texts)
    if all([form.is_valid(), form.texts.is_valid()]):
        begin_saving()
        try:
            with editing_as(request.user, study):
                override(block, factor, level, form.changes())
        except InputError as error:
            edit.refuse(Refused(f"Nothing was saved. {error}"))
            study.refresh_from_db()
        else:
            warn_of_unknown_placeholders(request, block.as_in({factor: level}))
            _warn_of_problems(request, study)
            changes = [describe_changes(part) for part in (form, form.texts) if part.changed_data]
            message = f"Saved the block “{block}” for {factor} “{level}”."
            return _done(request, study, message, *changes)
    return render_page(
        request,
        study,
        "level",
        tab="design",
        task=task_of(block),
        factor=factor,
        level=level,
        form=form,
        edit=edit,
        is_read_only=is_read_only,
        placeholders=placeholders_of(block.as_in({factor: level})),
    )


def _warn_of_problems(request: HttpRequest, study: Study) -> None:
    """The blocks show them too, but far below the factors. A level can also break another block."""
    for block in study.blocks.all():
        task = task_of(block)
        if not task.is_preparing():
            for problem in naming(block, problems_in(task)):
                messages.warning(request, f"The study cannot run yet. {problem}")


def _done(request: HttpRequest, study: Study, message: str, *details: str) -> HttpResponse:
    history.record(request.user, study, " ".join([message, *details]))
    messages.success(request, message)
    return _to_design(study)


def _gone(request: HttpRequest, study: Study, message: str) -> HttpResponse:
    messages.error(request, message)
    return _to_design(study)


def _to_design(study: Study) -> HttpResponse:
    return redirect("study:design", study.slug)


urlpatterns = [
    path("design/factors/", edit_factor, name="add_factor"),
    path("design/factors/<slug:factor>/", edit_factor, name="factor"),
    path("design/factors/<slug:factor>/<slug:level>/", edit_level, name="level"),
]
