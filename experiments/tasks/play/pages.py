"""The admin pages of live play: a running study, and one match."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from experiments.blocks.task import Json
from experiments.models import Participant, Step, Study
from experiments.models.participant import IN_PROGRESS
from experiments.researchers import history
from experiments.researchers.downloads import gif_file, svg_file
from experiments.researchers.pages import render_page, study_page
from experiments.tasks.play import predictions
from experiments.tasks.play.lobby import waiting_in
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.pairs import stop_pair
from experiments.tasks.play.settings import TO_THE_EXIT, settings_of
from experiments.tasks.play.snapshots import match_snapshot
from games import rule_text
from games.drawing import Marks, shape_of
from groundwork.jobs.models import Job
from modeling.models import Distribution

MOST_SHOWN = 100  # the page is drawn every few seconds, beside people's moves


@study_page
def live(request: HttpRequest, study: Study) -> HttpResponse:
    people = _people_under_way(study)
    at_steps = Counter(people.values_list("block_key", "step"))
    unplayed = Match.objects.filter(pair__study=study, pair__ending="", ending="")
    of_the_pair = Match.objects.filter(pair=OuterRef("pair"), ending="").order_by("number")
    current = unplayed.filter(pk=Subquery(of_the_pair.values("pk")[:1]))
    shown_matches = current.select_related("game", "pair__study", "pair__block")
    blocks = study.blocks.filter(task="play")
    context = {
        "most": MOST_SHOWN,
        "steps": [(block, step, count) for (block, step), count in at_steps.most_common()],
        "people": _with_players(list(people.order_by("since")[:MOST_SHOWN])),
        "lobbies": {block: waiting_in(block)[:MOST_SHOWN] for block in blocks},
        "pairs": current.count(),
        "matches": shown_matches.order_by("pair_id")[:MOST_SHOWN],
    }
    if "part" in request.GET:
        return render(request, "admin/study/live_part.html", context)
    return render_page(request, study, "live", **context)


def _people_under_way(study: Study) -> QuerySet[Any]:
    """Each with the block, the name, the game's number and the start of their current step."""
    step = Step.objects.filter(participant=OuterRef("pk"), finished_at=None)[:1]
    people = study.participants.with_status().filter(status=IN_PROGRESS)
    annotated: QuerySet[Any] = people.annotate(
        block_key=Subquery(step.values("block__key")),
        step=Subquery(step.values("name")),
        game_number=Subquery(step.values("trial__number")),
        since=Subquery(step.values("started_at")),
    )
    return annotated


def _with_players(people: list[Any]) -> list[tuple[Participant, Player | None]]:
    """Each with their player in the block that they are in, if people play there."""
    players = Player.objects.filter(participant__in=people).select_related("pair", "block")
    by_place = {(player.participant_id, player.block.key): player for player in players}
    return [(person, by_place.get((person.pk, person.block_key))) for person in people]


@study_page
def replay(request: HttpRequest, study: Study, match: int) -> HttpResponse:
    found = get_object_or_404(Match, pair__study=study, pk=match)
    moves = list(found.moves.select_related("distribution"))
    snapshot = match_snapshot(found)
    rules = found.game.rules
    outcome = found.position.outcome
    data: Json = {
        **shape_of(rules),
        "cells": snapshot["cells"],
        "seats": snapshot["seats"],
        "line": outcome.line if outcome else [],
        "heat": [move.distribution and move.distribution.probabilities for move in moves],
    }
    return render_page(
        request,
        study,
        "match",
        match=found,
        data=data,
        rules=rule_text(rules),
        agents={move.distribution.agent for move in moves if move.distribution},
        random_moves=[move.number for move in moves if move.timed_out],
        seats=[found.first, found.second],
        current=_unfinished(found.pair).first(),
        after_a_stop=_after_a_stop(found.pair),
        is_predicting=found.needs_job or _is_predicting(study),
    )


@study_page
def animation(request: HttpRequest, study: Study, match: int) -> HttpResponse:
    found = get_object_or_404(Match, pair__study=study, pk=match)
    return gif_file(f"match-{match}", found.position, caption=_caption(found))


@study_page
def picture(
    request: HttpRequest, study: Study, match: int, pieces: int, heat: bool = False
) -> HttpResponse:
    """The board after some moves, with or without the model's heat map for the next one."""
    found = get_object_or_404(Match, pair__study=study, pk=match)
    if pieces > len(found.cells):
        raise Http404
    position = found.position_after(pieces)
    name = f"match-{match}-after-{pieces}"
    line = position.outcome.line if position.outcome else ()
    marks = Marks(position.moves, highlighted=line, caption=_caption(found))
    if heat:
        next_move = found.moves.filter(number=pieces + 1)
        view = get_object_or_404(Distribution, pk__in=next_move.values("distribution"))
        caption = f"{marks.caption}. Next move by {view.agent}, in %"
        marks = replace(marks, heat=view.probabilities, caption=caption)
        name += "-model"
    return svg_file(name, position, marks)


def _unfinished(pair: Pair) -> QuerySet[Match]:
    """The match that a pair is at, and those after it."""
    return pair.matches.filter(ending="", pair__ending="").order_by("number")


def _after_a_stop(pair: Pair) -> str:
    if settings_of(pair.block).if_cut_short == TO_THE_EXIT:
        return "Its players go on to any closing questions and the paid exit for a technical fault."
    return "Its players go on with the rest of the study."


def _is_predicting(study: Study) -> bool:
    return study.jobs.filter(kind=predictions.JOB_KIND, status=Job.Status.ACTIVE).exists()


def _caption(match: Match) -> str:
    return f"{match.game}, {match.pair.played_by}"


@study_page
@require_POST
def stop(request: HttpRequest, study: Study, pair: int) -> HttpResponse:
    with transaction.atomic():
        found = get_object_or_404(study.pairs.select_for_update(no_key=True), pk=pair)
        current = _unfinished(found).select_for_update(no_key=True, of=["self"]).first()
        if not current:
            messages.warning(request, f"Nothing was changed: {found} has no match left to play.")
            return redirect("play:live", study.slug)
        if request.POST.get("match") != str(current.pk):
            moved_on = f"{found} has moved on to match {current.number}"
            messages.warning(request, f"Nothing was changed: {moved_on}, which is shown here.")
            return redirect(current)
        stop_pair(found.pk)
    history.record(request.user, study, f"Ended {found}.")
    messages.success(request, f"Ended {found}. {_after_a_stop(found)}")
    return redirect("play:live", study.slug)


app_name = "play"
urlpatterns = [
    path("live/", live, name="live"),
    path("matches/<int:match>/", replay, name="match"),
    path("matches/<int:match>/moves.gif", animation, name="animation"),
    path("matches/<int:match>/<int:pieces>.svg", picture),
    path("matches/<int:match>/<int:pieces>-model.svg", picture, {"heat": True}),
    path("pairs/<int:pair>/stop/", stop, name="stop"),
]
