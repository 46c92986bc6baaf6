from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.explorer import board, catalogue, facts
from analysis.predicted_fun import NO_FIT, best_fit
from experiments.admin.access import render_admin, staff_page
from experiments.kinds import Json
from experiments.models import Study
from games import InputError, Position, Rules, format_code, parse_code, rule_text
from games.catalogue import TIC_TAC_TOE
from games.forms import RulesForm, controls_for
from games.models import Game, GameSet
from games.position import read_cells
from modeling import Agent, parse_agent, proofs
from modeling.agents.specs import agent_names

PROOF_SECONDS = 3
explorer_page = staff_page("games.view_game")


def _as_json(view: Callable[[HttpRequest], Json]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def answer(request: HttpRequest) -> HttpResponse:
        try:
            return JsonResponse(view(request))
        except InputError as error:
            return JsonResponse({"problem": str(error)}, status=400)

    return explorer_page(answer)


def _agent(request: HttpRequest) -> Agent:
    return parse_agent(request.GET.get("agent", "").strip() or "intuitive")


@explorer_page
def game(request: HttpRequest) -> HttpResponse:
    form = RulesForm(initial={"code": request.GET.get("game") or TIC_TAC_TOE})
    return render_admin(request, "explorer/game", "Explorer", form=form, agents=agent_names())


@_as_json
def about(request: HttpRequest) -> Json:
    form = RulesForm(request.GET)
    if form.problems or not form.rules:
        raise InputError(" ".join(form.problems))
    html = render_to_string("admin/explorer/facts.html", _facts(request, form.rules))
    return {"controls": controls_for(form.rules), "text": rule_text(form.rules), "html": html}


def _facts(request: HttpRequest, rules: Rules) -> Json:
    code = format_code(rules)
    studies = Study.objects.visible_to(request.user)
    agent = _agent(request)
    profile, fit, own = facts.profile_of(rules), best_fit(studies), facts.self_play(rules, agent)
    games = own or profile.games
    counts = {"Player 1 wins": games.p1_wins, "Draw": games.draws, "Player 2 wins": games.p2_wins}
    return {
        "code": code,
        "agent": agent,
        "too_slow": not own,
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
        "judged": facts.mean_judgements(studies, [code], "trial__participant__study__slug"),
        "is_saved": Game.objects.filter(code=code).exists(),
    }


@_as_json
def position(request: HttpRequest) -> Json:
    asked, agent = request.GET, _agent(request)
    start = Position.start(parse_code(asked.get("game", "")), read_cells(asked.get("moves", "")))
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
    if len(rows) == catalogue.MOST_GAMES:
        messages.warning(request, f"Only {len(rows):,} games are shown. Choose a set, or search.")
    return render_admin(
        request,
        "explorer/catalogue",
        "Browse the games",
        sets=GameSet.objects.all(),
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
    path("games/", browse, name="browse"),
]
