from collections.abc import Callable
from functools import wraps
from typing import cast

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.explorer import board, catalogue, facts
from analysis.explorer.picking import BlockField, add_one, add_positions
from analysis.explorer.sampling import Sample, SampleForm
from analysis.results.funness import NO_FIT, best_fit
from experiments.blocks.task import Json
from experiments.models import Study
from experiments.researchers.pages import render_admin, staff_page
from experiments.tasks.positions.listed import COLUMNS, clean_row
from games import Position, Rules, format_code, parse_code, rule_text
from games.catalogue import TIC_TAC_TOE
from games.forms import RulesForm, controls_for
from games.models import Game, GameSet
from games.position import read_cells
from groundwork.errors import InputError
from modeling import Agent, parse_agent, proofs
from modeling.agents.specs import agent_names

PROOF_SECONDS = 3
_EACH_BLOCK = ("trial__participant__study__slug", "trial__block__order", "trial__block__key")
explorer_page = staff_page("games.view_game")


class _BadField(InputError):
    """A refusal that names one of the page's fields."""

    def __init__(self, field: str, label: str, problem: object) -> None:
        super().__init__(f"{label}: {problem}")
        self.field = field


def _as_json(view: Callable[[HttpRequest], Json]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return JsonResponse(view(request))
        except InputError as error:
            field = error.field if isinstance(error, _BadField) else None
            return JsonResponse({"problem": str(error), "field": field}, status=400)

    return explorer_page(answer)


def _agent(request: HttpRequest) -> Agent:
    try:
        return parse_agent(request.GET.get("agent", "").strip() or "intuitive")
    except InputError as error:
        raise _BadField("agent", "Agent", error) from None


def _rules(request: HttpRequest) -> Rules:
    form = RulesForm(request.GET)
    for field in form:
        if field.errors:
            seat = field.name[-1]  # both players' fields have the same labels
            label = f"{field.label} of player {seat}" if seat.isdigit() else str(field.label)
            raise _BadField(field.name, label, field.errors[0])
    return cast(Rules, form.rules)


@explorer_page
def game(request: HttpRequest) -> HttpResponse:
    form = RulesForm(initial={"code": request.GET.get("game") or TIC_TAC_TOE})
    blocks = BlockField(request.user).choices
    return render_admin(
        request, "explorer/game", "Explorer", form=form, agents=agent_names(), blocks=blocks
    )


@_as_json
def about(request: HttpRequest) -> Json:
    rules = _rules(request)
    html = render_to_string("admin/explorer/facts.html", _facts(request, rules), request)
    return {"controls": controls_for(rules), "text": rule_text(rules), "html": html}


def _facts(request: HttpRequest, rules: Rules) -> Json:
    code = format_code(rules)
    studies = Study.objects.visible_to(request.user)
    agent = _agent(request)
    profile = facts.profile_of(rules)
    fit = best_fit(studies)
    agents_games = facts.self_play(rules, agent)
    games = agents_games or profile.games
    counts = {"Player 1 wins": games.p1_wins, "Draw": games.draws, "Player 2 wins": games.p2_wins}
    return {
        "code": code,
        "agent": agent,
        "too_slow": not agents_games,
        "n": len(games),
        "shares": {name: facts.percent_of(count, len(games)) for name, count in counts.items()},
        "payoff": facts.payoff_of(games),
        "length": facts.length_of(games),
        "profile": profile,
        "fit": fit,
        "fun": fit and fit.model.predict(profile.features),
        "no_fit": NO_FIT,
        "proof": proofs.stored_proofs().get(code),
        "proof_seconds": PROOF_SECONDS,
        "judged": facts.mean_judgements(studies, [code], *_EACH_BLOCK),
        "is_saved": Game.objects.filter(code=code).exists(),
    }


@_as_json
def position(request: HttpRequest) -> Json:
    asked = request.GET
    agent = _agent(request)
    rules = parse_code(asked.get("game", ""))
    try:
        start = Position.start(rules, read_cells(asked.get("moves", "")))
    except InputError as error:
        raise _BadField("moves", "The moves in the address", error) from None
    seat = {"1": 1, "2": 2}.get(asked.get("against", ""))
    return board.show_position(board.after_replies(start, agent, seat), agent)


@require_POST
@_as_json
def prove(request: HttpRequest) -> Json:
    proofs.prove(
        game=format_code(parse_code(request.POST.get("game", ""))),
        seconds=PROOF_SECONDS,
        alone=True,
    )
    return {}


@require_POST
@_as_json
def add(request: HttpRequest) -> Json:
    try:
        block = BlockField(request.user).clean(request.POST.get("block"))
    except ValidationError as error:
        raise InputError(error.messages[0]) from None
    row = clean_row({column: request.POST.get(column, "") for column in COLUMNS})
    count = add_one(request.user, block, row)
    return {"done": f"Added as position {count} of “{block}” in {block.study.slug}."}


@explorer_page
def sample(request: HttpRequest) -> HttpResponse:
    form = SampleForm(request.POST if request.method == "POST" else None, request.user)
    if form.is_valid():
        asked = dict(form.cleaned_data)
        block = asked.pop("block")
        wanted = Sample(**asked)
        note = f"added {wanted.count} from the matches of {wanted.source}, by seed {wanted.seed}."
        try:
            add_positions(request.user, block, wanted.rows_for, note)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Positions: {note}")
            return redirect("study:block", block.study.slug, block.pk)
    return render_admin(request, "explorer/sample", "Sample positions", form=form)


@explorer_page
def browse(request: HttpRequest) -> HttpResponse:
    chosen, words, sort = (
        request.GET.get(key, "").replace("\0", "") for key in ("set", "q", "sort")
    )
    games = Game.objects.filter(sets__name=chosen) if chosen else Game.objects.all()
    games = games.filter(Q(code__icontains=words.strip()) | Q(category__icontains=words.strip()))
    rows = catalogue.in_order(
        catalogue.rows_of(games, Study.objects.visible_to(request.user)), sort
    )
    return render_admin(
        request,
        "explorer/catalogue",
        "Browse the games",
        sets=GameSet.objects.all(),
        cut_short=len(rows) == catalogue.MOST_GAMES,
        columns=[
            (key, title, key if sort == f"-{key}" else f"-{key}")
            for key, (title, _) in catalogue.COLUMNS.items()
        ],
        rows=[
            (
                row["game"],
                [(row.get(key), places) for key, (_, places) in catalogue.COLUMNS.items()],
            )
            for row in rows
        ],
        waiting=sum("payoff" not in row for row in rows),
        sorted_by=sort.removeprefix("-"),
        downwards=sort.startswith("-"),
    )


app_name = "explorer"
urlpatterns = [
    path("", game, name="game"),
    path("about/", about),
    path("position/", position),
    path("prove/", prove),
    path("add/", add),
    path("sample/", sample, name="sample"),
    path("games/", browse, name="browse"),
]
