"""What the pages about a study on Prolific share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from experiments.models import Study
from experiments.prolific.listings import listing_of
from experiments.recruiting.recruiters import PROLIFIC, link_to_paste, recruiter_of
from experiments.researchers.access import require_ids
from experiments.researchers.pages import View, site_of, study_page
from groundwork.errors import InputError, Refused

TAB = "study:prolific"


def prolific_page(view: View) -> View:
    """Its pages show recruiter ids, or spend money."""

    @study_page
    @wraps(view)
    def page(request: HttpRequest, study: Study, **kwargs: Any) -> Any:
        require_ids(request.user)
        if recruiter_of(study) != PROLIFIC:
            raise Refused("This study's recruiter is not Prolific. See Recruit.")
        return view(request, study, **kwargs)

    return page


def listing_page(home: str, *, posts_only: bool = True) -> Callable[[View], View]:
    """Hands a view the study's listing. A refusal is shown on the page `home`."""

    def decorate(view: View) -> View:
        @prolific_page
        @wraps(view)
        def page(request: HttpRequest, study: Study, **kwargs: Any) -> Any:
            listing = listing_of(study)
            if listing and (request.method == "POST" or not posts_only):
                try:
                    return view(request, listing, **kwargs)
                except InputError as error:
                    messages.error(request, str(error))
            return redirect(home, study.slug)

        return page

    return decorate


def tell(request: HttpRequest, study: Study, news: str, home: str = TAB) -> HttpResponse:
    messages.success(request, news)
    return redirect(home, study.slug)


def link_of(request: HttpRequest, study: Study) -> str:
    return link_to_paste(study, site_of(request))
