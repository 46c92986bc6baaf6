"""The actions, through admin's own pages."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from itertools import islice, product
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from analysis.models import Candidate, Report, Search
from benchmarks.crowd import multiply
from benchmarks.researcher.holds import watching_holds
from experiments.design.presets import play_study, rating_study, watch_study
from experiments.models import Identity, LedgerEntry, Study
from experiments.participation.simulated import queue_participants
from experiments.tasks.watch.design import describe_stimuli
from firstplay.database import prepare_database
from games.lists import MAX_GAMES
from games.models import GameSet
from groundwork.jobs.models import Job
from groundwork.jobs.worker import advance
from groundwork.uploads.documents import write_document
from modeling.models import Run
from tests.support import forms

block_url: Callable[..., str] = forms.block_url
form_at: Callable[..., dict[str, Any]] = forms.form_at
PEOPLE = 5000  # in each of three studies
Action = tuple[str, str, dict[str, Any]]  # its name, its address and what is posted


def seed() -> None:
    prepare_database()
    owner = User.objects.create_superuser("boss")
    presets: dict[str, Callable[..., Study]] = {"rate": rating_study, "play": play_study}
    for slug, preset in (presets | {"watch": watch_study}).items():
        study = preset("both", slug=slug, title=slug, pool_size=10, owner=owner)
        _run_jobs()
        queue_participants(study, 10)
    _run_jobs()
    multiply(PEOPLE // 10)


def _run_jobs() -> None:
    while advance():
        pass


def measure(only: Collection[str] = ()) -> None:
    """Print the CPU time of each action, and of its longest hold."""
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username="boss"))
    for group in (_models, _searches, _designs, _large_block, _fieldwork, _test_data):
        if only and group.__name__.lstrip("_") not in only:
            continue
        for name, address, posted in group(client):
            start = time.thread_time()
            with watching_holds() as holds:
                response = client.post(address, posted)
            assert response.status_code == 302, f"{name} was refused: {response.text}"
            hold = max(holds, key=lambda hold: hold.seconds)
            print(
                f"{name}: {time.thread_time() - start:.1f} s in {len(holds)} holds, "
                f"the longest {hold.seconds:.2f} s with {len(hold.queries)} queries",
                flush=True,
            )


def _codes(count: int, modifier: str = "") -> list[str]:
    boards = product(range(5, 26), range(5, 26), range(3, 9))
    return [f"{rows}x{cols}, {k} {modifier}".strip() for rows, cols, k in islice(boards, count)]


def _file(text: str) -> dict[str, Any]:
    return {"file": SimpleUploadedFile("upload", text.encode())}


def _upload(slug: str, blocks: list[Any], **more: Any) -> Action:
    design = write_document({"firstplay_design": 2, "title": slug, "blocks": blocks, **more})
    return f"Upload {len(design) // 1000} kB of {slug}", "/admin/import-design/", _file(design)


def _page(slug: str, page: str) -> str:
    return f"/admin/studies/{slug}/{page}"


def _confirmed(client: Client, address: str, text: str) -> dict[str, Any]:
    preview: Any = client.post(address, _file(text))
    return {"previewed": preview.context_data["sealed"]}


def _models(client: Client) -> Iterator[Action]:
    games = _confirmed(client, "/admin/upload-games/", "\n".join(_codes(MAX_GAMES)))
    yield "Save 2,000 games", "/admin/upload-games/", games | {"name": "Large"}
    game_set = GameSet.objects.get(name="Large").pk
    agents = "\n".join(f"intuitive:temperature={number}" for number in range(1, 11))
    run = {"title": "Large", "agents": agents, "pool_size": 400, "seed": 0, "solver_seconds": 0}
    yield "Run 10 agents on them", "/admin/modeling/run/add/", run | {"game_set": game_set}
    job = f"/admin/modeling/job/{Run.objects.get().jobs.get().pk}/"
    for action in ("cancel", "retry", "cancel"):
        yield f"{action.title()} its job", f"{job}change/", {"action": action}
    yield "Delete its job", f"{job}delete/", {"post": "yes"}
    yield "Delete the run", f"/admin/modeling/run/{Run.objects.get().pk}/delete/", {"post": "yes"}
    preset = {"title": "preset", "language": "en", "ask": "both", "game_set": game_set}
    yield "Make a study of them", "/admin/new-study/rating/", preset
    password = dict.fromkeys(["password1", "password2"], "a long way round")
    yield "Add a user", "/admin/auth/user/add/", {"username": "new", **password}


def _searches(client: Client) -> Iterator[Action]:
    address = "/admin/analysis/search/add/"
    widest = {"title": "Wide", "rows": "1-25", "columns": "1-25", "k": "2-25", "games": 20_000}
    yield "Search 20,000 games", address, form_at(client, address) | widest
    search = Search.objects.get()
    Candidate.objects.bulk_create(Candidate(search=search, game=str(n)) for n in range(20_000))
    yield "Delete the search", f"/admin/analysis/search/{search.pk}/delete/", {"post": "yes"}


def _store_files(study: Study) -> None:
    """Five exports of 50 MB, and five reports of 10 MB."""
    megabyte = os.urandom(1_000_000)
    for _ in range(5):
        export = study.exports.create(finished_at=timezone.now())
        for _ in range(50):
            export.pieces.create(data=megabyte)
        Report.objects.create(study=study, options={}, archive=10 * megabyte)


def _designs(client: Client) -> Iterator[Action]:
    modifiers = ["L", "HV", "D", "L HV", "L D"] * 5
    ratings = [{"task": "rating", "games": _codes(MAX_GAMES, word)} for word in modifiers]
    items = [{"key": f"q{number}", "kind": "text", "prompt": "Why?"} for number in range(200)]
    yield _upload("games", ratings)
    yield _upload("questions", [{"task": "questionnaire", "items": items}] * 50)
    stimuli = describe_stimuli(Study.objects.get(slug="watch").blocks.get(key="watch"))
    games = sorted({stimulus["game"] for stimulus in stimuli})
    yield _upload("matches", [{"task": "watch", "games": games, "stimuli": stimuli}] * 50)
    for slug in ("games", "questions", "matches"):
        yield f"Clone {slug}", _page(slug, "clone/"), {}
        yield f"Open {slug}", _page(slug, "open/"), {}
        study = Study.objects.get(slug=slug)
        block = block_url(study, study.blocks.all()[0].key)
        yield f"Save a block of {slug}", block, form_at(client, block)
        yield (
            f"Save the settings of {slug}",
            study.settings_url,
            form_at(client, study.settings_url),
        )
        yield f"Delete {slug}", study.settings_url.replace("change", "delete"), {"post": "yes"}


def _large_block(client: Client) -> Iterator[Action]:
    yield _upload("large", [{"task": "rating", "games": _codes(1)}])
    study = Study.objects.get(slug="large")
    block = block_url(study, "rating")
    games = {"games": _codes(MAX_GAMES, "(P1 2p)")}
    yield "Give a block 2,000 new games", block, form_at(client, block) | games
    yield "Copy it", f"{block}copy/", {"layout": study.blocks.get().pk}
    yield "Open it", _page("large", "open/"), {}
    yield "Queue its predictions", _page("large", "predict/"), {}
    yield (
        "Change its model",
        study.settings_url,
        form_at(client, study.settings_url) | {"model_seed": 5},
    )


def _fieldwork(client: Client) -> Iterator[Action]:
    study = Study.objects.get(slug="rate")
    yield "Open the paper's study", _page("rate", "open/"), {}
    settings = form_at(client, study.settings_url) | {"model_seed": 5, "pool_size": 400}
    yield "Change its model", study.settings_url, settings
    yield "Simulate 10,000 people", _page("rate", "simulate/"), {"count": 10_000}
    Job.objects.filter(status="active").update(status="cancelled")
    study.participants.update(kind="human")
    people = list(study.participants.all())
    for person in people:
        name = f"id{person.pk:022}"
        Identity(participant=person, study=study, person_key=name, person_id=name).save()
        LedgerEntry(participant=person, reason="bonus:1", amount=50, currency="USD").save()
    rows = [f"id{person.pk:022}" + ",value" * 50 for person in people]
    header = ",".join(["Participant id", *(f"column {number}" for number in range(50))])
    address = _page("rate", "demographics/")
    confirmed = _confirmed(client, address, "\n".join([header, *rows]))
    yield "Import 50 demographic columns", address, confirmed | {"columns": list(range(50))}
    _store_files(study)
    yield "Remove one", address, {"remove": "column 1"}
    study.exits.filter(reason="completed").update(amount=1)
    yield "Raise everybody's pay", _page("rate", "pay/exits/completed/"), {"shown": 100 * PEOPLE}
    yield "Make batches", _page("rate", "pay/batches/"), {}
    report = {"agents": "random", "seed": 0, "outliers": "sliders"}
    yield "Queue a report", _page("rate", "reports/"), report
    _store_files(study)
    yield "Queue an export", _page("rate", "data/"), {}
    erased = {"who": people[0].pseudonym, "confirmed": people[0].pk}
    yield "Erase somebody", _page("rate", "data/erase/"), erased


def _test_data(client: Client) -> Iterator[Action]:
    play = Study.objects.get(slug="play")
    preset = {"title": "lent", "language": "en", "ask": "both", "source": play.pk}
    yield "Sample the matches of 5,000 people", "/admin/new-study/watch/", preset
    yield (
        "Change the model of those matches",
        play.settings_url,
        form_at(client, play.settings_url) | {"model_seed": 5},
    )
    yield "Remove 5,000 simulated players", _page("play", "remove-test-data/"), {}
    block = block_url(Study.objects.get(slug="watch"))
    yield "Remove a block that 5,000 have watched", f"{block}remove/", {}
