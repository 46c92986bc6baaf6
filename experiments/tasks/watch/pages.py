"""The admin pages of a watch study: its stimuli, and heat maps of its boards."""

from collections import defaultdict
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from experiments.models import Study
from experiments.researchers import history
from experiments.researchers.downloads import gif_file, svg_file
from experiments.researchers.pages import choose_kind, render_page, study_page
from experiments.tasks.watch import sampling
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.panels import panels_of
from games.drawing import Marks
from groundwork.errors import InputError


def _design(study: Study) -> Study:
    return get_object_or_404(Study, pk=study.pk)


@study_page
def stimuli(request: HttpRequest, study: Study) -> HttpResponse:
    design, by_game = _design(study), defaultdict(list)
    for stimulus in study.stimuli.select_related("game").prefetch_related("stops"):
        boards = [(stop, stop.position) for stop in stimulus.stops.all()]
        shown = [(stop, position.board, Marks(position.moves)) for stop, position in boards]
        by_game[stimulus.game].append((stimulus, shown))
    return render_page(
        request,
        study,
        "stimuli",
        design=design,
        games={game: by_game[game] for game in study.all_games},
        problems=kind_of(study).problems(study) + kind_of(study).warnings(study),
        sampling=sampling.is_sampling(study),
        swapping=sampling.being_swapped(study),
        not_swapped=sampling.swap_found_nothing(study),
        stopped=sampling.stopped_self_play(design),
        short=bool(sampling.shortages(design)),
        links_to_source=Study.objects.visible_to(request.user).filter(pk=design.source_id or 0),
    )


@study_page
@require_POST
def swap(request: HttpRequest, study: Study, stimulus: int) -> HttpResponse:
    found = study.stimuli.filter(pk=stimulus).first()
    if not found:
        raise Http404("This study no longer has that stimulus. Go back, and reload the page.")
    page = _stimuli_url(study)
    try:
        if request.POST.get("rank") != str(found.rank):
            raise InputError(f"{found} has another match than your page showed. Look at it first.")
        sampling.swap(found)
    except InputError as error:
        messages.error(request, f"Nothing was swapped. {error}")
        return redirect(page)
    history.record(request.user, study, f"Swapped stimulus {stimulus}, of {found.game}.")
    return redirect(f"{page}?swapped={stimulus}&from={found.rank}#stimulus-{stimulus}")


@study_page
@require_POST
def fill(request: HttpRequest, study: Study) -> HttpResponse:
    design = _design(study)
    before = study.stimuli.count()
    sampling.sample(design)
    history.record(request.user, study, "Looked for more matches.")
    if design.source_id:
        messages.info(request, f"New matches found: {study.stimuli.count() - before}.")
    return redirect(_stimuli_url(study))


def _stimuli_url(study: Study) -> str:
    return reverse("watch:stimuli", args=[study.slug])


@study_page
def boards(request: HttpRequest, study: Study) -> HttpResponse:
    """One game a page, since a study has hundreds of boards."""
    games = {game.code: game for game in _design(study).all_games}
    game = games.get(request.GET.get("game", "")) or next(iter(games.values()), None)
    kind, kinds = _choose_kind(request, study)
    stops = Stop.objects.filter(stimulus__study=study, stimulus__game=game)
    stops = stops.select_related("stimulus__game", "distribution").order_by("stimulus", "move")
    shown = [(stop, panels_of(stop, kind)) for stop in stops]
    context = {"games": games, "game": game, "kind": kind, "kinds": kinds, "stops": shown}
    return render_page(request, study, "boards", **context)


def _choose_kind(request: HttpRequest, study: Study) -> tuple[str, list[str]]:
    return choose_kind(request, study.participants.filter(steps__suggestion__isnull=False))


@study_page
def picture(request: HttpRequest, study: Study, stop: int, name: str) -> HttpResponse:
    found = get_object_or_404(Stop, stimulus__study=study, pk=stop)
    if not (panel := panels_of(found, _choose_kind(request, study)[0]).get(name)):
        raise Http404
    caption = f"{_caption(found.stimulus)}. {panel.title}"
    return svg_file(f"board-{stop}-{name}", panel.position, replace(panel.marks, caption=caption))


@study_page
def animation(request: HttpRequest, study: Study, stimulus: int) -> HttpResponse:
    found, pace = get_object_or_404(study.stimuli, pk=stimulus), _design(study).move_seconds
    return gif_file(f"stimulus-{stimulus}", found.position, caption=_caption(found), seconds=pace)


def _caption(stimulus: Stimulus) -> str:
    return f"{stimulus.game}, {stimulus.players}"


app_name = "watch"
urlpatterns = [
    path("stimuli/", stimuli, name="stimuli"),
    path("stimuli/fill/", fill, name="fill"),
    path("stimuli/<int:stimulus>/swap/", swap, name="swap"),
    path("stimuli/<int:stimulus>/moves.gif", animation, name="animation"),
    path("boards/", boards, name="boards"),
    path("boards/<int:stop>/<slug:name>.svg", picture, name="picture"),
]
