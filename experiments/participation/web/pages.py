"""The two pages that participants load, which scripts draw, and those that say what is wrong."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language, gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.blocks.task import Json
from experiments.blocks.texts import labels_of
from experiments.models import Participant, Study
from experiments.participation import entry, flow
from experiments.participation.web.language import language_of, language_of_page
from experiments.participation.web.limits import EntryThrottle, status_of
from groundwork.errors import InputError
from groundwork.languages.catalogues import speaking
from groundwork.languages.formats import direction_of


def participant_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def page(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        with speaking(language_of(request)):
            try:
                return view(request, **kwargs)
            except InputError as error:
                return _problem(gettext("We cannot open the study"), str(error), status_of(error))

    return never_cache(require_safe(page))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    with speaking(language_of(request)):
        advice = gettext("Please check that the link is complete.")
        return _problem(gettext("There is no such page"), advice, 404)


def server_error(request: HttpRequest) -> HttpResponse:
    try:
        language = language_of(request)
    except Error:  # the database may be what has failed
        language = language_of_page(request)
    with speaking(language):
        advice = gettext(
            "What you have already submitted is saved. Please reload this page in a moment."
        )
        return _problem(gettext("Something went wrong on our side"), advice, 500)


def please_wait(request: HttpRequest) -> HttpResponse:
    """While the server is past its capacity. The page tries again by itself."""
    with speaking(language_of(request)):
        context = {
            "heading": gettext("One moment, please"),
            "problem": _why_to_wait(),
            **_language_and_direction(),
        }
        return HttpResponse(render_to_string("waiting.html", context), status=503)


def _why_to_wait() -> str:
    return gettext(
        "Many people are here at once. Please keep this page open: it will go on by itself."
    )


def _problem(heading: str, problem: str, status: int) -> HttpResponse:
    context = {"heading": heading, "problem": problem, **_language_and_direction()}
    return HttpResponse(render_to_string("problem.html", context), status=status)


def _language_and_direction() -> Json:
    language = get_language()
    return {"language": language, "direction": direction_of(language)}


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
        block.pk: {"script": static(f"screens/{block.task}.js"), "labels": labels_of(block)}
        for block in study.all_blocks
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
        "banner": preview and gettext("Preview: waits are skipped, and nothing counts."),
        "busy": _why_to_wait(),
        "loading": gettext(
            "Loading… If this stays, please reload the page. "
            "It needs JavaScript and a recent browser."
        ),
        **_language_and_direction(),
    }
    return render(request, "participant.html", context)
