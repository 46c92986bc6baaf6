import re
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse

from experiments.models import Participant, Study
from experiments.researchers import history
from experiments.researchers.access import may, study_for
from experiments.researchers.making_way import making_way
from experiments.researchers.saving import BeginSaving, check_then_save
from groundwork.errors import InputError

View = Callable[..., Any]


def study_page(view: View) -> View:
    """An admin page about one study. Reading needs the right to view it, a POST to change it."""
    return _about_a_study(view, posts_change_it=True)


def viewers_page(view: View) -> View:
    """A `study_page` for which the right to view the study is enough, even with a POST."""
    return _about_a_study(view, posts_change_it=False)


def saves_in_turn(view: View) -> View:
    """Hands the view of a form `begin_saving`, to call once it has checked what was sent."""

    @wraps(view)
    def page(request: HttpRequest, study: Study, **kwargs: Any) -> Any:
        def attempt(begin_saving: BeginSaving) -> Any:
            study.refresh_from_db()
            return view(request, study, begin_saving, **kwargs)

        return check_then_save(study, attempt)

    return page


def _about_a_study(view: View, *, posts_change_it: bool) -> View:
    @wraps(view)
    def page(request: HttpRequest, slug: str, **kwargs: Any) -> Any:
        moved = _after_renaming(request, slug)
        if moved:
            return moved
        study = study_for(request.user, slug, change=posts_change_it and request.method == "POST")

        def tell_of_removing(count: int) -> None:
            study.refresh_from_db()  # the edit that was undone may have changed it
            messages.info(request, f"Removed previews and simulated participants: {count}.")

        try:
            response = making_way(lambda: view(request, study, **kwargs), tell_of_removing)
            return response.render() if isinstance(response, TemplateResponse) else response
        except InputError as error:
            if request.path == study.get_absolute_url():  # going back would lead here again
                return render(request, "problem.html", {"problem": error}, status=409)
            messages.error(request, str(error))
            return back(request, study)

    return admin.site.admin_view(page)


def _after_renaming(request: HttpRequest, slug: str) -> HttpResponse | None:
    """A form that names its study by key is still saved if the short name has changed."""
    key = request.POST.get("_study", "")
    if not re.fullmatch("[0-9]{1,9}", key):
        return None
    study = Study.objects.visible_to(request.user).filter(pk=key).exclude(slug=slug).first()
    if not study:
        return None
    path = request.path.replace(f"/studies/{slug}/", f"/studies/{study.slug}/", 1)
    return HttpResponseRedirect(path, preserve_request=True)


def back(request: HttpRequest, study: Study) -> HttpResponse:
    """To the page of the study on which a button was pressed."""
    page = urlsplit(request.headers.get("Referer", ""))
    if request.method == "POST" and page.path.startswith(study.get_absolute_url()):
        return redirect(page._replace(scheme="", netloc="").geturl())
    return redirect(study)


def staff_page(permission: str) -> Callable[[View], View]:
    """An admin page that is about no one study."""
    return lambda view: admin.site.admin_view(
        permission_required(permission, raise_exception=True)(view)
    )


def render_admin(request: HttpRequest, page: str, /, title: str, **context: Any) -> HttpResponse:
    """It is drawn once the view has returned, and so after any transaction of the view's."""
    shared = {**admin.site.each_context(request), "title": title}
    return TemplateResponse(request, f"admin/{page}.html", shared | context)


def render_page(request: HttpRequest, study: Study, page: str, /, **context: Any) -> HttpResponse:
    """Templates offer a form or a button only if `may_change`. `tab` names the current tab."""
    context.setdefault("tab", page)
    context["may_change"] = may(request.user, "change", study.kind)
    return render_admin(request, f"study/{page}", study.title, study=study, **context)


def done(
    request: HttpRequest, study: Study, message: str, page: str = "study:overview"
) -> HttpResponse:
    """Record what a researcher has done, tell them, and lead on to a page of the study."""
    history.record(request.user, study, message)
    messages.success(request, message)
    return redirect(page, study.slug)


def site_of(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")


def choose_kind(request: HttpRequest, people: QuerySet[Participant]) -> tuple[str, list[str]]:
    """The kind of participant to show, since kinds are never mixed, and all those on offer."""
    order = (Participant.Kind.HUMAN, Participant.Kind.SIMULATED, Participant.Kind.PREVIEW)
    present = set(people.values_list("kind", flat=True).distinct())
    kinds = [kind.value for kind in order if kind in present]
    asked = request.GET.get("kind", "")
    if asked in order:
        return asked, kinds
    default = kinds[0] if kinds else Participant.Kind.HUMAN.value
    return default, kinds
