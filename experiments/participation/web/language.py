"""Which language a participant's request is answered in. What the browser prefers plays no part."""

import re

from django.db.models import QuerySet
from django.http import HttpRequest

from experiments.models import Study
from groundwork.languages.catalogues import languages
from groundwork.languages.formats import ENGLISH
from groundwork.queries import prepared

_LINK = re.compile(r"(?:/api)?/(?:s/(?P<slug>[-\w]+)|p/(?P<token>[-\w]+))", re.ASCII)


def language_of(request: HttpRequest) -> str:
    """That of the link's study."""
    link = _LINK.match(request.path_info)
    if not link:
        return ENGLISH
    found = _at_slug(link["slug"]) if link["slug"] else _at_token(link["token"])
    return found[0] if found else language_of_page(request)


@prepared
def _at_slug(slug: str) -> QuerySet[Study, str]:
    return Study.objects.filter(slug=slug).values_list("language", flat=True)


@prepared
def _at_token(token: str) -> QuerySet[Study, str]:
    return Study.objects.filter(participants__token=token).values_list("language", flat=True)


def language_of_page(request: HttpRequest) -> str:
    """A token that has been replaced leads to no study, so our pages say their language."""
    named = request.headers.get("Content-Language") or request.GET.get("language")
    return named if named in languages() and _LINK.match(request.path_info) else ENGLISH
