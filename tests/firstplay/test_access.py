"""Every route, as everybody who should get nothing from it."""

import re
import zipfile

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.test import Client
from django.urls import get_resolver
from knox.models import AuthToken

from analysis.models import Report, Search, StoredRater
from analysis.search.running import queue_search
from benchmarks.researcher.holds import watching_holds
from experiments.tasks.invent.models import CreatedGame
from firstplay import health
from firstplay.backup import write_backup
from games.models import Game, GameSet
from groundwork.jobs.queue import queue_job
from modeling.models import Run
from modeling.runs import queue_run
from tests.support.fieldwork import ids
from tests.support.people import Person

ROUTES = [
    simplify_regex(route)
    for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)
]


@pytest.fixture(autouse=True)
def _no_health_probe(monkeypatch):
    """Its thread would wait for the test's transaction, and write after the test has ended."""
    monkeypatch.setattr(health._DATABASE, "_look", lambda: {"database": "ok"})


@pytest.fixture
def urls(fieldwork, researcher, tmp_path):
    """Each route, leading to something of the first researcher's."""
    with zipfile.ZipFile(tmp_path / "report.zip", "w") as archive:
        archive.writestr("report.html", "Secret")
    rating, stimulus = fieldwork.rating, fieldwork.watch.blocks.get(key="watch").stimuli.first()
    report = Report.objects.create(
        study=rating, options={}, archive=(tmp_path / "report.zip").read_bytes()
    )
    report.jobs.add(queue_job("report", "Secret report", []))
    run = Run.objects.create(title="Secret run", owner=researcher, pool_size=7)
    run.games.add(Game.of("2x2, 2"))
    search = Search.objects.create(title="Secret search", owner=researcher)
    queue_search(search)
    rater = StoredRater.objects.create(name="Secret rater", source="imported", owner=researcher)
    objects = {
        "storedrater": rater,
        "search": search,
        "study": rating,
        **{"participant": fieldwork.rater.row, "createdgame": CreatedGame.objects.get()},
        **{
            "match": fieldwork.match,
            "run": run,
            "job": queue_run(run)[0],
            "jobs": rating.jobs.first(),
        },
        **{
            "game": Game.objects.first(),
            "games": Game.objects.first(),
            "gameset": GameSet.objects.first(),
        },
        **{"user": researcher, "group": Group.objects.first(), "exports": rating.exports.get()},
        **{"authtoken": AuthToken.objects.create(researcher)[0]},
    }
    values = {
        "match": fieldwork.match.pk,
        "pair": fieldwork.match.pair_id,
        "pieces": 1,
        "number": 1,
    }
    values |= {"stimulus": stimulus.pk, "stop": stimulus.stops.first().pk, "name": "board"}
    values |= {"report": report.pk, "export": rating.exports.get().pk, "table": "created_games"}
    values |= {"block": rating.blocks.get(key="rating").pk, "preset": "watch"}
    values |= {"factor": "pace", "level": "fast", "example": "puzzles"}
    values |= {"app_label": "experiments", "url": "nowhere/", "token": "OWN"}
    values |= {"participant": fieldwork.rater.row.pk, "reason": "completed"}

    def fill(route):
        kind = "live" if re.search("live|matches|pairs", route) else "pilot"
        own = values | {"slug": "watch" if re.search("stimuli|boards", route) else kind}

        def value(found):
            return f"{found[1]}/{own[found[2]] if found[2] in own else objects[found[1]].pk}"

        route = re.sub(r"(\w+)/<(?:\w+:)?(\w+)>", value, route)
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str(own[found[1]]), route)

    return [fill(route) for route in ROUTES]


def everything_said(client, method, url):
    response = getattr(client, method)(url, {"post": "yes"} if method == "post" else None)
    assert response.status_code != 500, url
    return response.status_code, f"{response.getvalue().decode(errors='replace')}{response.headers}"


def test_nothing_leaks_and_nothing_changes(fieldwork, urls, colleague, tmp_path):
    def tables():
        write_backup(tmp_path / "all.zip")
        with zipfile.ZipFile(tmp_path / "all.zip") as archive:
            theirs = (
                name for name in archive.namelist() if not name.startswith(("auth", "knox", "back"))
            )
            return {name: archive.read(name) for name in theirs}

    people = [one.row for one in (fieldwork.rater, fieldwork.winner, fieldwork.watcher)]
    secrets = [own for one in people for own in (one.token, one.pseudonym, one.identity.person_id)]
    secrets += [study.exits.get(reason="completed").code for study in fieldwork.studies]
    visitor = Person(fieldwork.rating, **ids(8)).join()
    visitor.post("withdraw/")  # so that their own requests change nothing more
    header = {"Authorization": f"Token {AuthToken.objects.create(colleague)[1]}"}
    strangers = [
        ("nobody", Client()),
        (visitor.row.token, Client()),
        ("nobody", Client(headers=header)),
    ]
    strangers.append(("nobody", browser := Client()))
    browser.force_login(colleague)
    before = tables()
    assert len(urls) > 120
    for token, client in strangers:
        for method in ("get", "post"):
            for url in urls:
                # Sets are shared, and any researcher may make a study from an example.
                if re.search("/admin/logout/|gameset/.*/delete|new-study/examples/", url):
                    continue
                _, said = everything_said(client, method, url.replace("OWN", token))
                public = url.startswith(("/s/", "/p/", "/api/s/", "/api/p/"))
                named = [] if public else ["Secret", *(["pilot"] if "pilot" not in url else [])]
                assert [secret for secret in secrets + named if secret in said] == [], (method, url)
    after = tables()
    del (
        before["experiments_participant.jsonl"],
        after["experiments_participant.jsonl"],
    )  # the visitor's hold
    assert [name for name in before if before[name] != after[name]] == []
    assert [one.study.participants.get(pk=one.pk).token for one in people] == secrets[:9:3]


def test_the_same_routes_serve_their_owner_without_writing_and_keep_markup_as_text(
    fieldwork, urls, researcher
):
    User.objects.filter(pk=researcher.pk).update(is_superuser=True)
    (client := Client()).force_login(researcher)
    lost, escaped = [], 0
    for url in urls:
        with transaction.atomic(), watching_holds() as holds:
            response = client.get(url.replace("OWN", fieldwork.rater.row.token))
            transaction.set_rollback(True)
        assert not (holds and url.startswith(("/admin/", "/api/v1/"))), url
        assert response.status_code != 500, url
        lost += [url] if response.status_code == 404 else []
        assert "default-src" in response["Content-Security-Policy"], url
        if response["Content-Type"].startswith("text/html"):
            assert "<img src=x" not in response.text, url
            escaped += "&lt;img src=x" in response.text
    assert lost == ["/admin/nowhere/"]
    assert escaped > 30


def test_recruiter_ids_need_their_own_permission(fieldwork, paymaster, researcher):
    person, pages = fieldwork.rater.row, "/admin/studies/pilot/"
    typed, people = person.identity.person_id, "/admin/experiments/participant/"
    files = [f"{pages}data/recruiter_ids.csv", f"{pages}pay/batches/1/bonuses.txt"]
    files += [f"{people}{person.pk}/change/", "/api/v1/studies/pilot/recruiter-ids/"]

    def revealed():
        found = [
            paymaster.get(f"{people}?q={typed}"),
            paymaster.post(f"{pages}data/erase/", {"who": typed}),
        ]
        seen = {person.pseudonym in page.text for page in found}
        seen.add(paymaster.get(f"{pages}demographics/").status_code == 200)
        return seen | {typed in paymaster.get(url).text for url in files}

    assert revealed() == {True}
    assert "'=1+1" in paymaster.get(files[0]).text
    researcher.groups.remove(Group.objects.get(name="Recruiter ids"))
    assert revealed() == {False}
    for lookup in ("token__startswith", "identity__person_id__startswith"):
        assert paymaster.get(f"{people}?{lookup}=a").status_code == 400


def test_failed_logins_lock_one_account_at_one_address(researcher, colleague, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    for user in (researcher, colleague):
        user.set_password("right")
        user.save()

    def log_in(name, password, address="127.0.0.1"):
        form = {"username": name, "password": password}
        return Client(REMOTE_ADDR=address).post("/admin/login/", form).status_code

    assert [log_in("first", "wrong") for _ in range(10)] == [200] * 9 + [429]
    assert log_in("first", "right") == 429
    assert log_in("second", "right") == log_in("first", "right", "192.0.2.1") == 302
