"""The admin pages that `analysis` adds to a study."""

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header

from analysis.export import zip_export
from analysis.results import kind_to_show, payoff_pairs, r_squared, results_by_game
from experiments.admin.access import render_page, study_page
from experiments.models import Participant, Study


@study_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    asked = request.GET.get("kind", "")
    kind = asked if asked in Participant.Kind.values else kind_to_show(study)
    games = results_by_game(study, kind)
    pairs = payoff_pairs(games)
    return render_page(
        request,
        study,
        "results",
        kind=kind,
        kinds=sorted(set(study.participants.values_list("kind", flat=True))),
        games=games,
        pairs=pairs,
        r_squared=r_squared(list(pairs.values())),
    )


@study_page
def download(request: HttpRequest, study: Study) -> HttpResponse:
    disposition = content_disposition_header(True, f"{study.slug}.zip") or ""
    headers = {"Content-Type": "application/zip", "Content-Disposition": disposition}
    return HttpResponse(zip_export(study), headers=headers)


app_name = "analysis"
urlpatterns = [
    path("results/", results, name="results"),
    path("export.zip", download, name="download"),
]
