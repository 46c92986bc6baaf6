"""Matches in admin: their list, and a participant's own."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.html import format_html

from experiments.models import Block, Participant
from experiments.researchers.records import RECORDS, BlockFilter, Cells, ReadOnlyAdmin, Record
from experiments.tasks.play.models import Match
from games.templatetags.boards import board


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    study_path = "pair__study"
    tab_title = "Matches"
    block_path = "pair__block"
    list_display = [
        *("id", "board", "game", "block", "round", "practice", "played_by"),
        *("ending", "winner", "pair", "irregular"),
    ]
    list_display_links = ["id", "game"]
    list_filter = [BlockFilter, "ending", "pair__kind", ("irregular", admin.EmptyFieldListFilter)]
    list_select_related = ["game", "pair__block"]
    search_fields = ["game__code", "pair__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request) & Match.objects.reached()

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        number = int(object_id) if object_id.isdecimal() else 0
        return redirect(get_object_or_404(self.get_queryset(request), pk=number))

    def board(self, match: Match) -> str:
        return board(match.game.rules, 56, match.position.board)

    def played_by(self, match: Match) -> str:
        return match.pair.played_by

    @admin.display(ordering="pair__block__order")
    def block(self, match: Match) -> str:
        return match.pair.block.key


def _matches(participant: Participant, block: Block) -> Iterator[Cells]:
    """They are found by the seats, which stay when somebody is erased."""
    seated = Q(first__participant=participant) | Q(second__participant=participant)
    matches = Match.objects.reached().filter(seated, pair__block=block).order_by("pk")
    related = ("game", "pair__study", "first__participant", "second__participant")
    for match in matches.select_related(*related):
        seat = 1 if match.first and match.first.participant == participant else 2
        opponent = match.second if seat == 1 else match.first
        yield (
            format_html('<a href="{}">{}</a>', match.get_absolute_url(), match),
            board(match.game.rules, 56, match.position.board),
            f"{match.game} (practice)" if match.practice else match.game,
            seat,
            opponent or f"the model {match.model_opponent}",
            _result(match, seat),
        )


def _result(match: Match, seat: int) -> str:
    if match.winner:
        return "won" if match.winner == seat else "lost"
    if match.payoff == 0:
        return "draw"
    return "abandoned" if match.ending else "being played"


RECORDS.append(
    Record(
        "Matches",
        ("Match", "Board", "Game", "Seat", "Opponent", "Result"),
        _matches,
        permission="play.view_match",
    )
)
