from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from experiments.researchers.records import ReadOnlyAdmin
from experiments.tasks.play.models import Match
from games.templatetags.boards import board


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    study_path = "pair__study"
    list_display = ["id", "board", "game", "played_by", "ending", "winner", "pair", "irregular"]
    list_display_links = ["id", "game"]
    list_filter = ["ending", "pair__kind", ("irregular", admin.EmptyFieldListFilter)]
    list_select_related = ["game", "pair"]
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
