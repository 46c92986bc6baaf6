"""Which language a participant's request is answered in. What the browser prefers plays no part."""

import re

from django.http import HttpRequest

from experiments.models import Study
from groundwork.languages.catalogues import languages
from groundwork.languages.formats import ENGLISH

_LINK = re.compile(r"(?:/api)?/(?:s/(?P<slug>[-\w]+)|p/(?P<token>[-\w]+))", re.ASCII)


def language_of(request: HttpRequest) -> str:
    """That of the link's study."""
    link = _LINK.match(request.path_info)
    if not link:
        return ENGLISH
    if request.headers.get("Content-Language") == ENGLISH:
        return ENGLISH  # one of our pages says so, which spares a query
    if link["slug"]:
        studies = Study.objects.filter(slug=link["slug"])
    else:
        studies = Study.objects.filter(participants__token=link["token"])
    return studies.values_list("language", flat=True).first() or language_of_page(request)


def language_of_page(request: HttpRequest) -> str:
    """A token that has been replaced leads to no study, so our pages say their language."""
    named = request.headers.get("Content-Language") or request.GET.get("language")
    return named if named in languages() and _LINK.match(request.path_info) else ENGLISH
