"""The Results tab."""

from django.http import HttpRequest, HttpResponse

from analysis.results.by_game import payoff_pairs, r_squared, results_by_game
from experiments.models import Study
from experiments.researchers.pages import choose_kind, render_page, study_page


@study_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    kind, kinds = choose_kind(request, study.participants.filter(trials__judgement__isnull=False))
    games = results_by_game(study, kind)
    pairs = payoff_pairs(games)
    return render_page(
        request,
        study,
        "results",
        kind=kind,
        kinds=kinds,
        games=games,
        pairs=pairs,
        r_squared=r_squared(list(pairs.values())),
    )
