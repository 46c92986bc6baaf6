"""The Design page, its buttons, and the page of one block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from experiments.admin.block_forms import BlockForms
from experiments.admin.game_picker import draw_game, stored_codes
from experiments.admin.outline import factor_outlines, outlines_of
from experiments.admin.texts import warn_of_unknown_placeholders
from experiments.blocks.checks import problems_in
from experiments.blocks.factors import arms_of, minutes_by_arm
from experiments.blocks.registry import installed_tasks, task_of
from experiments.blocks.task import Task
from experiments.blocks.texts import placeholders_of, texts_of
from experiments.design.block_files import copy_block
from experiments.design.contrasts import problems_of_the_plan
from experiments.design.editing import (
    add_block,
    editing,
    move_block,
    remove_block,
    require_removable,
)
from experiments.models import Block, Study
from experiments.participation.entry import preview_block
from experiments.recruiting.links import preview_path
from experiments.researchers import history
from experiments.researchers.access import may
from experiments.researchers.pages import render_page, saves_in_turn, study_page, viewers_page
from experiments.researchers.saving import BeginSaving
from groundwork.errors import InputError, Refused

_STEPS = {"up": -1, "down": 1}


@study_page
def design(request: HttpRequest, study: Study) -> HttpResponse:
    outlines = outlines_of(study)
    return render_page(
        request,
        study,
        "design",
        outlines=outlines,
        minutes=sorted(minutes_by_arm(study)),
        factors=factor_outlines(study),
        arms=len(arms_of(study)),
        texts=texts_of(study, ["consent", "debrief"]),
        previews={arm: preview_path(study, arm) for arm in arms_of(study) or [""]},
        tasks=_offered(request.user),
        layout=_layout_of(study),
        plan_problems=problems_of_the_plan(study),
        may_edit=may_edit(request.user, study) and not study.frozen_at,
    )


def may_edit(user: Any, study: Study) -> bool:
    return may(user, "change", study.kind) and not study.citation


def _tasks_for(user: Any) -> dict[str, type[Task]]:
    """Those that the user may add. A main task would change the study's kind."""
    return {
        name: task
        for name, task in installed_tasks().items()
        if not task.is_main or may(user, "change", name)
    }


def _offered(user: Any) -> list[tuple[str, dict[str, str]]]:
    """A template would call a task's class, so it gets only the words."""
    tasks = _tasks_for(user)
    return [(name, {"title": task.title, "about": task.about}) for name, task in tasks.items()]


def _layout_of(study: Study) -> str:
    """Every button changes this, so a press that is repeated or out of date can be told."""
    return ",".join(str(key) for key in study.blocks.values_list("pk", flat=True))


@contextmanager
def editing_as(user: Any, study: Study, *, only: list[Block] | None = None) -> Iterator[None]:
    """An edit that must leave the study a kind that the user has the right to change."""
    if study.citation:
        raise Refused("An imported study keeps its authors' design. Clone it to change it.")
    with transaction.atomic():
        with editing(study, only=only):
            yield
        if not may(user, "change", study.kind):
            raise Refused(
                f"That would make this a {study.kind} study, which your account may not change."
            )


@contextmanager
def _pressing(request: HttpRequest, study: Study) -> Iterator[None]:
    """A button acts only on the list of blocks that its page showed."""
    with editing_as(request.user, study, only=[]):
        if request.POST.get("layout") != _layout_of(study):
            raise Refused(
                "Nothing more was changed: the list of blocks has changed since the page was "
                "opened. Here it is as it stands now."
            )
        yield


def _block_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view its block. For a POST, the study is locked before the block is read."""

    @wraps(view)
    def page(request: HttpRequest, study: Study, block: int) -> HttpResponse:
        if request.method != "POST":
            return with_block(request, study, block)
        with transaction.atomic():
            study.lock()
            return with_block(request, study, block)

    def with_block(request: HttpRequest, study: Study, key: int) -> HttpResponse:
        block = study.blocks.filter(pk=key).first()
        return view(request, study, block) if block else _removed(request, study)

    return page


def _removed(request: HttpRequest, study: Study) -> HttpResponse:
    messages.error(request, "That block has been removed from the study.")
    return redirect("study:design", study.slug)


def _done(request: HttpRequest, block: Block, message: str) -> HttpResponse:
    """Lead back to the block's place on the Design page."""
    history.record(request.user, block.study, message)
    messages.success(request, message)
    return _to_design(block)


def _to_design(block: Block) -> HttpResponse:
    return redirect(f"{reverse('study:design', args=[block.study.slug])}#block-{block.pk}")


@study_page
@require_POST
def add(request: HttpRequest, study: Study) -> HttpResponse:
    name = request.POST.get("task", "")
    if name not in _tasks_for(request.user):
        raise InputError("Choose one of the tasks that the Design page offers.")
    with _pressing(request, study):
        block = add_block(study, name)
        message = f"Added the block “{block}”."
        is_admitting = study.status in (Study.Status.OPEN, Study.Status.PAUSED)
        if is_admitting and problems_in(task_of(block)):
            block.skip = True
            block.save()
            message += " The study is open, so the block is left out until you have set it up."
        history.record(request.user, study, message)
    messages.success(request, message)
    return redirect("study:block", study.slug, block.pk)


@study_page
@require_POST
@_block_view
def copy(request: HttpRequest, study: Study, block: Block) -> HttpResponse:
    with _pressing(request, study):
        copied = copy_block(block, user=request.user)
    return _done(request, copied, f"Copied the block “{block}” as “{copied}”.")


@study_page
@require_POST
@_block_view
def move(request: HttpRequest, study: Study, block: Block) -> HttpResponse:
    step = _STEPS.get(request.POST.get("direction", ""))
    if not step:
        raise InputError("A block moves up or down.")
    with _pressing(request, study):
        blocks = list(study.blocks.all())
        old_place = blocks.index(block) + 1
        new_place = old_place + step
        if not 1 <= new_place <= len(blocks):
            raise Refused(f"The block “{block}” can go no further.")
        move_block(block, new_place)
    message = f"Moved the block “{block}” from place {old_place} to place {new_place}."
    return _done(request, block, message)


@study_page
@_block_view
def remove(request: HttpRequest, study: Study, block: Block) -> HttpResponse:
    if request.method != "POST":
        if study.frozen_at or not may_edit(request.user, study):
            return _to_design(block)
        try:
            require_removable(block)
        except Refused as error:
            messages.error(request, f"The block cannot be removed. {error}")
            return redirect("study:design", study.slug)
        return render_page(request, study, "remove_block", tab="design", task=task_of(block))
    message = f"Removed the block “{block}”."
    with editing_as(request.user, study, only=[]):
        remove_block(block)
    history.record(request.user, study, message)
    messages.success(request, message)
    return redirect("study:design", study.slug)


@viewers_page
@require_POST
@_block_view
def preview(request: HttpRequest, study: Study, block: Block) -> HttpResponse:
    arm = request.POST.get("arm", "")
    if arm and arm not in arms_of(study):
        raise Refused("The study no longer has that arm.")
    return redirect(preview_block(block, arm).path)


@study_page
@saves_in_turn
def edit(request: HttpRequest, study: Study, begin_saving: BeginSaving, block: int) -> HttpResponse:
    stored = study.blocks.filter(pk=block).first()
    return _edit(request, study, stored, begin_saving) if stored else _removed(request, study)


def _edit(
    request: HttpRequest, study: Study, block: Block, begin_saving: BeginSaving
) -> HttpResponse:
    page = BlockForms(request, block, may_edit=may_edit(request.user, study))
    if request.method == "POST" and page.is_valid():
        changes = page.describe_changes()
        name = block.key
        begin_saving()
        try:
            _save(page, request.user, study)
        except InputError as error:
            page.edit.refuse(InputError(f"Nothing was saved. {error}"))
            study.refresh_from_db()
        else:
            history.record(request.user, study, f"Block “{name}”: {changes}")
            messages.success(request, f"Saved the block “{page.form.instance}”.")
            warn_of_unknown_placeholders(request, page.form.instance)
            return redirect(request.path) if "stay" in request.POST else _to_design(block)
    task = task_of(block)
    return render_page(
        request,
        study,
        "block",
        tab="design",
        task=task,
        page=page,
        stored_codes=stored_codes(),
        problems=problems_in(task),
        placeholders=placeholders_of(block),
    )


def _save(page: BlockForms, user: Any, study: Study) -> None:
    if study.frozen_at:
        page.save_what_stays_editable()
    else:
        with editing_as(user, study, only=[page.form.instance]):
            page.save()


urlpatterns = [
    path("design/", design, name="design"),
    path("design/board.svg", draw_game, name="draw_game"),
    path("design/add/", add, name="add_block"),
    path("design/blocks/<int:block>/", edit, name="block"),
    path("design/blocks/<int:block>/copy/", copy, name="copy_block"),
    path("design/blocks/<int:block>/move/", move, name="move_block"),
    path("design/blocks/<int:block>/remove/", remove, name="remove_block"),
    path("design/blocks/<int:block>/preview/", preview, name="preview_block"),
]
