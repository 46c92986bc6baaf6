"""The Results tab. It shows one block at a time, since blocks are never pooled."""

from django.http import HttpRequest, HttpResponse

from analysis.results import by_game
from experiments.blocks.registry import task_of, tasks_of
from experiments.models import Study
from experiments.researchers.block_choice import choose_block
from experiments.researchers.pages import choose_kind, render_page, study_page


@study_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    blocks = [task.block for task in tasks_of(study) if task.conditions]
    if not blocks:
        return render_page(request, study, "results")
    block = choose_block(request, blocks)
    kind, kinds = choose_kind(request, study.participants.filter(trials__judgement__isnull=False))
    games = by_game.results_by_game(block, kind)
    pairs = by_game.payoff_pairs(games)
    return render_page(
        request,
        study,
        "results",
        blocks=blocks,
        chosen_block=block,
        task=task_of(block),
        kind=kind,
        kinds=kinds,
        games=games,
        pairs=pairs,
        r_squared=by_game.r_squared(list(pairs.values())),
        against_a_model=by_game.count_against_a_model(block, kind),
        after_cut_short=by_game.count_after_cut_short(block, kind),
    )
