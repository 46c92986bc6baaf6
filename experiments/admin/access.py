from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from experiments.models import Participant, Study
from games import InputError

View = Callable[..., HttpResponse]


def study_page(view: View) -> View:
    """An admin page about one study. Reading needs the right to view it, a POST to change it."""

    @wraps(view)
    def page(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        study = get_object_or_404(Study.objects.visible_to(request.user), slug=slug)
        model_admin = admin.site.get_model_admin(type(study.specific))
        if not model_admin.has_view_or_change_permission(request):
            raise PermissionDenied
        if request.method == "POST" and not model_admin.has_change_permission(request):
            raise PermissionDenied
        try:
            return view(request, study, **kwargs)
        except InputError as error:
            messages.error(request, str(error))
            return redirect(study)

    return admin.site.admin_view(page)


def render_page(request: HttpRequest, study: Study, tab: str, **context: Any) -> HttpResponse:
    shared = {**admin.site.each_context(request), "study": study, "tab": tab, "title": study.title}
    return render(request, f"admin/study/{tab}.html", shared | context)


def choose_kind(request: HttpRequest, people: QuerySet[Participant]) -> tuple[str, list[str]]:
    """The kind of participant to show, since kinds are never mixed, and all those on offer."""
    order = (Participant.Kind.HUMAN, Participant.Kind.SIMULATED, Participant.Kind.PREVIEW)
    present = set(people.values_list("kind", flat=True).distinct())
    kinds, asked = [kind.value for kind in order if kind in present], request.GET.get("kind")
    return (asked if asked and asked in order else [*kinds, order[0].value][0]), kinds
