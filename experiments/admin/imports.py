"""The pages that make a study from a file of outside data."""

from django.http import HttpRequest, HttpResponse

from experiments.outside.judgements import JudgementImporter
from experiments.outside.matches import MatchImporter
from experiments.outside.pages import upload_page
from experiments.researchers.access import require
from experiments.researchers.pages import staff_page


@staff_page("games.add_game")
def matches(request: HttpRequest) -> HttpResponse:
    require(request.user, "add", "play")
    return upload_page(request, MatchImporter)


@staff_page("games.add_game")
def judgements(request: HttpRequest) -> HttpResponse:
    require(request.user, "add", "rating")
    return upload_page(request, JudgementImporter)
