"""The admin pages of watch blocks: their stimuli, and heat maps of their boards."""

from collections import defaultdict
from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from experiments.blocks.checks import problems_in
from experiments.blocks.registry import task_of
from experiments.models import Block, Study
from experiments.researchers import history
from experiments.researchers.access import readable_studies
from experiments.researchers.block_choice import choose_block
from experiments.researchers.downloads import gif_file, svg_file
from experiments.researchers.pages import choose_kind, render_page, study_page
from experiments.tasks.watch import sampling
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.panels import panels_of
from experiments.tasks.watch.settings import settings_of
from games.drawing import Marks
from groundwork.errors import InputError


def _watch_blocks(study: Study) -> list[Block]:
    """Those that are left out come last."""
    return list(study.blocks.filter(task="watch").order_by("skip", "order"))


def _stimuli_url(block: Block) -> str:
    return reverse("watch:stimuli", args=[block.study.slug], query={"block": block.key})


@study_page
def stimuli(request: HttpRequest, study: Study) -> HttpResponse:
    blocks = _watch_blocks(study)
    block = choose_block(request, blocks)
    task = task_of(block)
    by_game = defaultdict(list)
    for stimulus in block.stimuli.select_related("game").prefetch_related("stops"):
        pictures = []
        for stop in stimulus.stops.all():
            position = stop.position
            pictures.append((stop, position.board, Marks(position.moves)))
        by_game[stimulus.game].append((stimulus, pictures))
    return render_page(
        request,
        study,
        "stimuli",
        blocks=blocks,
        chosen_block=block,
        settings=task.settings,
        source=block.source,
        games={game: by_game[game] for game in block.all_games},
        problems=problems_in(task) + task.warnings(),
        sampling=sampling.is_sampling(block),
        swapping=sampling.being_swapped(block),
        not_swapped=sampling.swap_found_nothing(block),
        stopped=sampling.stopped_self_play(block),
        could_self_play=sampling.could_self_play(block),
        short=bool(sampling.shortages(block)),
        links_to_source=readable_studies(request.user).filter(borrowers=block).exists(),
    )


@study_page
@require_POST
def swap(request: HttpRequest, study: Study, stimulus: int) -> HttpResponse:
    found = Stimulus.objects.filter(block__study=study, pk=stimulus).first()
    if not found:
        raise Http404("This study no longer has that stimulus. Go back, and reload the page.")
    page = _stimuli_url(found.block)
    try:
        if request.POST.get("rank") != str(found.rank):
            raise InputError(f"{found} has another match than your page showed. Look at it first.")
        sampling.swap(found)
    except InputError as error:
        messages.error(request, f"Nothing was swapped. {error}")
        return redirect(page)
    history.record(request.user, study, f"Swapped stimulus {stimulus}, of {found.game}.")
    return redirect(f"{page}&swapped={stimulus}&from={found.rank}#stimulus-{stimulus}")


@study_page
@require_POST
def fill(request: HttpRequest, study: Study) -> HttpResponse:
    block = choose_block(request, _watch_blocks(study))
    before = block.stimuli.count()
    sampling.sample(block)
    history.record(request.user, study, f"Looked for more matches for “{block}”.")
    if block.source_id and not sampling.is_sampling(block):
        messages.info(request, f"New matches found: {block.stimuli.count() - before}.")
    return redirect(_stimuli_url(block))


@study_page
def boards(request: HttpRequest, study: Study) -> HttpResponse:
    """One game a page, since a block has hundreds of boards."""
    blocks = _watch_blocks(study)
    block = choose_block(request, blocks)
    games = {game.code: game for game in block.all_games}
    first_game = next(iter(games.values()), None)
    game = games.get(request.GET.get("game", ""), first_game)
    kind, kinds = _choose_kind(request, study)
    stops = Stop.objects.filter(stimulus__block=block, stimulus__game=game)
    stops = stops.select_related("stimulus__game", "distribution").order_by("stimulus", "move")
    return render_page(
        request,
        study,
        "boards",
        blocks=blocks,
        chosen_block=block,
        games=games,
        game=game,
        kind=kind,
        kinds=kinds,
        stops=[(stop, panels_of(stop, kind)) for stop in stops],
    )


def _choose_kind(request: HttpRequest, study: Study) -> tuple[str, list[str]]:
    return choose_kind(request, study.participants.filter(steps__suggestion__isnull=False))


@study_page
def picture(request: HttpRequest, study: Study, stop: int, name: str) -> HttpResponse:
    found = get_object_or_404(Stop, stimulus__block__study=study, pk=stop)
    kind, _ = _choose_kind(request, study)
    panel = panels_of(found, kind).get(name)
    if not panel:
        raise Http404
    caption = f"{_caption(found.stimulus)}. {panel.title}"
    return svg_file(f"board-{stop}-{name}", panel.position, replace(panel.marks, caption=caption))


@study_page
def animation(request: HttpRequest, study: Study, stimulus: int) -> HttpResponse:
    found = get_object_or_404(Stimulus, block__study=study, pk=stimulus)
    pace = settings_of(found.block).move_seconds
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
