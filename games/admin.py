from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from games.codes import format_code, parse_code
from games.errors import BadRules
from games.forms import NewGameForm, controls_for, controls_of
from games.models import Game, GameSet
from games.templatetags.boards import board
from games.text import rule_text


@admin.register(Game)
class GameAdmin(admin.ModelAdmin):
    list_display = ["thumbnail", "code", "category", "text", "explore"]
    list_display_links = ["thumbnail", "code"]
    list_filter = ["category", "sets"]
    search_fields = ["code", "category"]
    actions = ["make_set", "run_models"]
    add_form_template = "admin/games/add_game.html"

    def get_form(
        self, request: HttpRequest, obj: Game | None = None, change: bool = False, **kwargs: Any
    ) -> Any:
        return super().get_form(request, obj, change, **kwargs) if obj else NewGameForm

    def get_fieldsets(self, request: HttpRequest, obj: Game | None = None) -> Any:
        if obj:
            variant = ["variant"] if self.has_add_permission(request) else []
            return [(None, {"fields": ["code", "picture", "text", *variant, "category"]})]
        return [
            (None, {"fields": ["code", "category"]}),
            ("Board", {"fields": [("rows", "cols"), "infinite", *controls_of(0)]}),
            ("Player 1", {"fields": controls_of(1)}),
            ("Player 2", {"fields": controls_of(2)}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Game | None = None) -> list[str]:
        return ["code", "picture", "text", "variant"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Game | None = None) -> bool:
        return request.user.is_superuser  # it may be in anybody's study

    def has_add_set_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.add_gameset")

    def has_add_run_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("modeling.add_run")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Game], search_term: str
    ) -> tuple[QuerySet[Game], bool]:
        try:
            return queryset.filter(code__startswith=format_code(parse_code(search_term))), False
        except BadRules:
            return super().get_search_results(request, queryset, search_term)

    def get_urls(self) -> list[URLPattern]:
        draw = path("draw/", self.admin_site.admin_view(self.draw), name="games_game_draw")
        return [draw, *super().get_urls()]

    def draw(self, request: HttpRequest) -> JsonResponse:
        """The game that the add form describes so far."""
        form = NewGameForm(request.GET)
        context = {"problems": form.problems, "rules": form.rules}
        text = form.rules and rule_text(form.rules)
        html = render_to_string("admin/games/drawing.html", context | {"text": text})
        return JsonResponse({"html": html, "controls": form.rules and controls_for(form.rules)})

    @admin.display(description="Board")
    def thumbnail(self, game: Game) -> str:
        return board(game.rules)

    @admin.display(description="Board")
    def picture(self, game: Game) -> str:
        return board(game.rules, 280)

    @admin.display(description="Rules")
    def text(self, game: Game) -> str:
        return game.text

    @admin.display(description="Explorer")
    def explore(self, game: Game) -> str:
        url = f"{reverse('explorer:game')}?{urlencode({'game': game.code})}"
        return format_html('<a class="inline-link" href="{}">Explore</a>', url)

    @admin.display(description="Other rules")
    def variant(self, game: Game) -> str:
        url = f"{reverse('admin:games_game_add')}?{urlencode({'code': game.code})}"
        link = '<a class="inline-link" href="{}">Make another game from this one</a>'
        return format_html(f"A saved game's rules never change. {link}.", url)

    @admin.action(description="Make a set of the selected games", permissions=["add_set"])
    def make_set(self, request: HttpRequest, games: QuerySet[Game]) -> HttpResponse:
        return _add_with(games, "admin:games_gameset_add")

    @admin.action(description="Run the models on the selected games", permissions=["add_run"])
    def run_models(self, request: HttpRequest, games: QuerySet[Game]) -> HttpResponse:
        return _add_with(games, "admin:modeling_run_add")


def _add_with(games: QuerySet[Game], page: str) -> HttpResponse:
    return redirect(f"{reverse(page)}?games={','.join(str(game.pk) for game in games)}")


@admin.register(GameSet)
class GameSetAdmin(admin.ModelAdmin):
    list_display = ["name", "size"]
    filter_horizontal = ["games"]
    readonly_fields = ["boards"]
    change_list_template = "admin/games/sets.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[GameSet]:
        return GameSet.objects.annotate(size=Count("games")).order_by("pk")

    @admin.display(description="Games", ordering="size")
    def size(self, game_set: Any) -> int:
        return int(game_set.size)

    @admin.display(description="Saved games")
    def boards(self, game_set: GameSet) -> str:
        games = game_set.games.all() if game_set.pk else []
        return render_to_string("admin/games/gallery.html", {"games": games})
