"""The Results tab. It shows one block at a time, since blocks are never pooled."""

from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest, HttpResponse

from analysis.results import by_game
from analysis.results.play import play_tables
from analysis.results.positions import response_results
from analysis.results.sample import Sample, sample_of
from experiments.blocks.factors import versions_of
from experiments.blocks.registry import task_of, tasks_of
from experiments.models import Block, Study, Trial
from experiments.researchers.block_choice import choose_block
from experiments.researchers.pages import choose_kind, render_page, study_page
from experiments.tasks.positions.block import PositionsBlock

_WITH_MOVES = ("play", "positions")


@study_page
def results(request: HttpRequest, study: Study) -> HttpResponse:
    blocks = [task.block for task in tasks_of(study)]
    blocks = [block for block in blocks if block.task in _WITH_MOVES or _is_judged(block)]
    if not blocks:
        return render_page(request, study, "results")
    block = choose_block(request, blocks)
    trials = Trial.objects.filter(Q(judgement__isnull=False) | Q(block__task__in=_WITH_MOVES))
    with_data = study.participants.filter(Exists(trials.filter(participant=OuterRef("pk"))))
    kind, kinds = choose_kind(request, with_data)
    sample = sample_of(study, kind, request.GET.get("arm", ""))
    if sample.arm and sample.arm not in sample.arms:
        raise Http404("This study has no such arm. Go back, and reload the page.")
    task = task_of(block)
    shown: dict[str, Any] = {}
    if _is_judged(block):
        shown |= _judgements(block, sample, request.GET.get("against", ""))
    if block.task == "play":
        shown["play_tables"] = play_tables(block, sample)
    if isinstance(task, PositionsBlock):
        shown["responses"] = response_results(task, sample)
    return render_page(
        request,
        study,
        "results",
        blocks=blocks,
        chosen_block=block,
        task=task,
        kind=kind,
        kinds=kinds,
        sample=sample,
        **shown,
    )


def _is_judged(block: Block) -> bool:
    return any(task.conditions for task in versions_of(block))


def _judgements(block: Block, sample: Sample, against: str) -> dict[str, Any]:
    """Those after matches against a model are shown if asked for, or if they are all there is."""
    judgements = by_game.judgements_in(block, sample)
    of_model_play = bool(judgements.against_a_model) and (
        against == "model" or not judgements.usual
    )
    judged = judgements.against_a_model if of_model_play else judgements.usual
    predictions = by_game.predictions_in(block)
    games = by_game.game_results(judged, predictions)
    pairs = by_game.payoff_pairs(games)
    rounds = by_game.by_round(judged)
    groups = [
        {name: by_game.group_result(own, predictions) for name, own in groups.items()}
        for groups in (sample.by_arm(judged), rounds)
        if groups
    ]
    return {
        "judgements": judgements,
        "of_model_play": of_model_play,
        "has_rounds": bool(rounds),
        "games": games,
        "pairs": pairs,
        "r_squared": by_game.r_squared(list(pairs.values())),
        "groups": groups,
    }
