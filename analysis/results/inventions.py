"""The Inventions tab: each invented game with its code, its author's rating and the model's."""

from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from analysis.results.funness import NO_FIT, FunnessFit, best_fit
from experiments.models import Participant, Study
from experiments.models.answers import payoff
from experiments.predictions.stored import Predicted
from experiments.researchers import history
from experiments.researchers.pages import choose_kind, render_page, study_page
from experiments.tasks.invent.coding import save_as_set, set_coding
from experiments.tasks.invent.models import Coding, CreatedGame
from experiments.tasks.invent.predictions import predictions_of, queue_inventions
from games import Rules, parse_code, rule_text
from groundwork.errors import InputError
from modeling import IntuitiveGamer, parse_agent
from modeling.agents.base import unknown_to
from modeling.reasoning import estimate

_A_PAGE = 40
_CODINGS = {"code": Coding.RESEARCHER, "not_expressible": Coding.NOT_EXPRESSIBLE, "undo": ""}


@dataclass
class _Card:
    invention: CreatedGame
    typed: str
    rules: Rules | None = None
    text: str = ""
    problem: str = ""
    is_unknown_to_the_agent: bool = False
    # For the author and for the model: win, draw, payoff and fun.
    ratings: dict[str, list[str]] | None = None


@study_page
def inventions(request: HttpRequest, study: Study) -> HttpResponse:
    if not request.user.has_perm("rating.view_createdgame"):
        raise PermissionDenied
    kind, kinds = choose_kind(request, study.participants.exclude(created_games=None))
    shown = CreatedGame.objects.filter(participant__study=study, participant__kind=kind)
    problem = ""
    try:
        if "save_set" in request.POST:
            return _save_set(request, study, shown, kind)
        if request.method == "POST":
            return _code(request, study)
    except InputError as error:
        problem = str(error)
    listed = shown.select_related("participant", "block").order_by("pk")
    page = Paginator(listed, _A_PAGE).get_page(request.GET.get("page"))
    # The fit is of the Intuitive Gamer's features.
    is_intuitive = study.agent == str(IntuitiveGamer())
    fit = best_fit(Study.objects.visible_to(request.user)) if is_intuitive else None
    predicted = predictions_of(study, (invention.code for invention in page))
    cards = [_card(study, invention, predicted.get(invention.code), fit) for invention in page]
    for card in cards:
        if str(card.invention.pk) == request.POST.get("invention"):
            card.typed = request.POST.get("code", "")
            card.problem = problem
    is_lacking = any(card.rules and card.invention.code not in predicted for card in cards)
    return render_page(
        request,
        study,
        "inventions",
        kind=kind,
        kinds=kinds,
        page=page,
        cards=cards,
        is_simulating=is_lacking and bool(queue_inventions(study)),
        uncoded=shown.filter(coding="").count(),
        for_a_set=_for_a_set(shown).values("code").distinct().count(),
        set_name=request.POST.get("name", f"Invented in {study.slug}"),
        problem="" if any(card.problem for card in cards) else problem,
        fit=fit,
        no_fit=NO_FIT,
    )


def _code(request: HttpRequest, study: Study) -> HttpResponse:
    sent = request.POST
    if not sent.get("invention", "").isdecimal() or sent.get("action") not in _CODINGS:
        raise InputError("The form is incomplete. Reload the page.")
    of_the_study = CreatedGame.objects.filter(participant__study=study)
    invention = get_object_or_404(of_the_study, pk=int(sent["invention"][:9]))
    code = sent.get("code", "") if sent["action"] == "code" else ""
    coding = _CODINGS[str(sent["action"])]
    set_coding(request.user, invention, coding, code, shown=sent.get("shown", ""))
    queue_inventions(study)  # which also drops the simulations of a code that is gone
    return redirect(f"{request.get_full_path()}#invention-{invention.pk}")


def _for_a_set(inventions: QuerySet[CreatedGame]) -> QuerySet[CreatedGame]:
    """Not those of people who withdrew, or whom a researcher has excluded."""
    return inventions.filter(participant__in=Participant.objects.usable()).exclude(code="")


def _save_set(
    request: HttpRequest, study: Study, shown: QuerySet[CreatedGame], kind: str
) -> HttpResponse:
    if not request.user.has_perm("games.add_gameset"):
        raise PermissionDenied
    name = request.POST.get("name", "").strip()
    if name and kind != Participant.Kind.HUMAN:
        name += f" ({kind})"
    game_set = save_as_set(name, _for_a_set(shown).order_by("pk"))
    news = f"Saved the inventions as the set {game_set}."
    history.record(request.user, study, news)
    messages.success(request, news)
    return redirect("admin:games_gameset_change", game_set.pk)


def _card(
    study: Study, invention: CreatedGame, predicted: Predicted | None, fit: FunnessFit | None
) -> _Card:
    card = _Card(invention, typed=invention.code)
    of_the_author = payoff(invention.win, invention.draw)
    card.ratings = {
        "Its author": _cells(invention.win, invention.draw, of_the_author, invention.fun)
    }
    if invention.code:
        card.rules = parse_code(invention.code)
        card.text = rule_text(card.rules)
        card.is_unknown_to_the_agent = bool(unknown_to(parse_agent(study.agent), card.rules))
    if predicted:
        model = estimate(predicted.games)
        fun = fit.model.predict(predicted.features) if fit else None
        card.ratings["The model"] = _cells(100 * model.win, 100 * model.draw, model.payoff, fun)
    return card


def _cells(
    win: float | None, draw: float | None, mean_payoff: float | None, fun: float | None
) -> list[str]:
    styled = zip((win, draw, mean_payoff, fun), (".0f", ".0f", "+.2f", ".0f"), strict=True)
    return ["" if number is None else format(number, style) for number, style in styled]
