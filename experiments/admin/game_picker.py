"""A form field for games: the chosen ones as ticked boards, and a box in which to add more."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from experiments.models import Study
from experiments.researchers.pages import study_page
from games.codes import format_code, parse_code
from games.drawing import draw_svg
from games.lists import MAX_GAMES
from games.models import Game
from games.rules import Rules
from groundwork.errors import InputError

_MOST_SUGGESTED = 2000


def stored_codes() -> list[str]:
    """For the `<datalist id="game-codes">` from which the box makes its suggestions."""
    return list(Game.objects.values_list("code", flat=True)[:_MOST_SUGGESTED])


@study_page
def draw_game(request: HttpRequest, study: Study) -> HttpResponse:
    """The board of a game that has been added on the page, and not yet saved."""
    rules = _rules_or_none(request.GET.get("code", ""))
    if not rules:
        return HttpResponseBadRequest("That is not a game's code.")
    return HttpResponse(draw_svg(rules, size=48), "image/svg+xml")


class GamePicker(forms.Widget):
    """The ticks and the box have the same name. In the box, semicolons separate the codes."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        typed = ";".join(data.getlist(name)).split(";")
        return list(dict.fromkeys(code.strip() for code in typed if code.strip()))

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return False  # a browser sends nothing for a box that is not ticked

    def format_value(self, value: Any) -> Any:
        return list(value or [])

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = [(code, _rules_or_none(code)) for code in self.format_value(value)]
        context = {"name": name, "chosen": chosen, "attrs": attrs or {}}
        return mark_safe(render_to_string("admin/game_picker.html", context))


def _rules_or_none(code: str) -> Rules | None:
    try:
        return parse_code(code)
    except InputError:
        return None


class GamesField(forms.ModelMultipleChoiceField):
    """With `takes_new_games`, a new code gives an unsaved game. See `store_new_games`."""

    widget = GamePicker
    takes_new_games = False

    def __init__(self, **options: Any) -> None:
        super().__init__(Game.objects.all(), to_field_name="code", **options)

    def clean(self, value: Any) -> Any:
        typed = self.prepare_value(value) or []
        if len(typed) > MAX_GAMES:
            raise forms.ValidationError(f"Give at most {MAX_GAMES} games.")
        codes = _canonical(typed)
        if self.required and not codes:
            raise forms.ValidationError(self.error_messages["required"])
        known = Game.objects.in_bulk(codes, field_name="code")
        for code in codes:
            if code not in known and not self.takes_new_games:
                raise forms.ValidationError(f"{code} is new, and your account may not add games.")
        return [known.get(code) or Game(code=code) for code in dict.fromkeys(codes)]


def store_new_games(form: forms.BaseForm) -> None:
    """Before a valid form is saved."""
    for name, games in form.cleaned_data.items():
        if isinstance(form.fields.get(name), GamesField) and not all(game.pk for game in games):
            form.cleaned_data[name] = Game.named(game.code for game in games)


def _canonical(typed: list[str]) -> list[str]:
    """Every bad code is reported at once."""
    codes = []
    faults = []
    for code in typed:
        try:
            codes.append(format_code(parse_code(code)))
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise forms.ValidationError(faults)
    return codes
