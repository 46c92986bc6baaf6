"""The two pages that participants load. Scripts draw everything on them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.blocks.task import Json
from experiments.blocks.texts import labels_by_block, labels_of
from experiments.models import Participant, Study
from experiments.participation import entry, flow
from experiments.participation.web.limits import EntryThrottle, status_of
from groundwork.errors import InputError


def participant_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except InputError as error:
            return render(request, "problem.html", {"problem": error}, status=status_of(error))

    return never_cache(require_safe(page))


@participant_page
def entry_page(request: HttpRequest, slug: str) -> HttpResponse:
    EntryThrottle().allow_request(request)
    study = entry.find_study(slug)
    greeting = entry.greet(study, request.GET.dict())
    data = {"api": f"/api{study.entry_path}", **greeting}
    return _render(request, study, "entry.js", data, preview="preview" in greeting)


@participant_page
def study_page(request: HttpRequest, token: str) -> HttpResponse:
    participant = flow.find_participant(token)
    data = {
        "api": reverse("state", args=[token]),
        "participant": participant.pseudonym,
        "blocks": _blocks_of(participant.study),
    }
    preview = participant.kind != Participant.Kind.HUMAN
    return _render(request, participant.study, "study.js", data, preview=preview)


def _blocks_of(study: Study) -> dict[int, Json]:
    return {
        block.pk: {"script": static(f"screens/{block.task}.js"), "labels": labels}
        for block, labels in labels_by_block(study).items()
    }


def _render(
    request: HttpRequest, study: Study, script: str, data: Json, *, preview: bool
) -> HttpResponse:
    labels = labels_of(study)
    context = {
        "study": study,
        "script": f"participant/{script}",
        "data": {**data, "title": study.title, "labels": labels},
        "contact": study.contact and labels["page.contact"],
        "preview": preview,
    }
    return render(request, "participant.html", context)
