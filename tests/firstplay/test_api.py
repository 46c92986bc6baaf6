import io
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from django.conf import settings
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from knox.models import AuthToken

from experiments.recruiting.erasure import erase
from experiments.researchers import history, readings
from tests.support.people import Person

STUDY = "/api/v1/studies/pilot/"


@pytest.fixture
def api(researcher):
    return Client(headers={"Authorization": f"Token {AuthToken.objects.create(researcher)[1]}"})


def test_a_token_is_shown_once_stored_hashed_and_revocable(paymaster, researcher):
    token = re.search(r'id="token">(\w+)', paymaster.post("/admin/tokens/").text)[1]
    api = Client(headers={"Authorization": f"Token {token}"})
    assert token not in paymaster.get("/admin/tokens/").text + str(list(AuthToken.objects.values()))
    assert api.get("/api/v1/games/").status_code == 200
    User.objects.update(is_staff=False)
    assert api.get("/api/v1/games/").status_code == 403
    User.objects.update(is_staff=True)
    paymaster.post("/admin/tokens/", {"revoke": AuthToken.objects.get().token_key})
    assert api.get("/api/v1/games/").status_code == 401


def test_games_are_listed_found_and_added(api):
    page = api.get("/api/v1/games/?limit=100&offset=100").json()
    assert (page["count"], len(page["results"]), page["next"]) == (121, 21, None)
    added = [api.post("/api/v1/games/", {"code": "6 x 7 4"}, "application/json") for _ in range(2)]
    assert (
        added[0].json()
        == added[1].json()
        == api.get("/api/v1/games/?code=6x7,4").json()["results"][0]
    )
    assert "Bad game code" in api.get("/api/v1/games/?code=chess").json()["detail"]


def test_pages_of_a_table_add_up_to_its_export(api, study, exported, run_jobs):
    for _ in range(3):
        Person(study).join().finish()
    (job,) = api.post(f"{STUDY}predictions/").json()
    assert api.post(f"/api/v1/jobs/{job['id']}/cancel/").json()["status"] == "cancelled"
    assert api.post(f"/api/v1/jobs/{job['id']}/retry/").json()["status"] == "active"
    run_jobs()
    assert len(api.get(f"{STUDY}predictions/").json()["results"]) == 5
    rows, url = [], f"{STUDY}tables/judgements/?limit=4"
    while url:
        page = api.get(url).json()
        rows, url = rows + page["results"], page["next"]
    expected = exported(study, "judgements")
    same = ["participant", "game", "payoff", "model_payoff"]
    assert (
        list(rows[0])
        == list(expected)
        == [one["name"] for one in api.get(f"{STUDY}tables/").json()[0]["columns"]]
    )
    pd.testing.assert_frame_equal(pd.DataFrame(rows)[same], expected[same])
    assert "has these tables" in api.get(f"{STUDY}tables/moves/").json()["detail"]


@pytest.fixture
def steps(api, study, monkeypatch):
    """Gets a page of a table, and notes whether the table's rows were computed for it."""
    monkeypatch.setattr(readings, "_ROWS_A_PART", 4)
    Person(study).join().finish()

    def page(offset, limit=3):
        with CaptureQueriesContext(connection) as queries:
            reply = api.get(f"{STUDY}tables/steps/?offset={offset}&limit={limit}").json()
        page.computed = any("response_ms" in query["sql"] for query in queries)
        return reply["results"]

    yield page
    shutil.rmtree(settings.HOME / "readings", ignore_errors=True)


def test_only_two_pages_of_a_table_are_computed_whatever_their_sizes(steps, study):
    for _ in range(2):
        Person(study).join().finish()
    whole = steps(0, 1000)
    rows, computed = [], []
    for limit in (2, 1, 5, 4, 3, 1000):
        rows += steps(len(rows), limit)
        computed.append(steps.computed)
    assert rows == whole
    assert computed == [True, True, False, False, False, False]
    assert not list(settings.HOME.glob(f"readings/{study.pk}/*"))


@pytest.mark.parametrize("ending", ["a jump", "a new start", "a change", "time", "an erasure"])
def test_no_page_comes_from_an_earlier_reading(
    steps, study, researcher, ending, monkeypatch, django_capture_on_commit_callbacks
):
    steps(1, limit=1)
    assert list(settings.HOME.glob(f"readings/{study.pk}/*"))
    if ending == "a new start":
        steps(0, limit=2)
    elif ending == "a change":
        history.record(researcher, study, "Excluded somebody.")
    elif ending == "time":
        monkeypatch.setattr(readings, "KEPT_SECONDS", -1)
    elif ending == "an erasure":
        with django_capture_on_commit_callbacks(execute=True):
            erase(study.participants.get())
        assert not list(settings.HOME.glob(f"readings/{study.pk}/*"))
    steps(3 if ending == "a jump" else 2)
    assert steps.computed


def test_an_erasure_while_a_page_is_computed_leaves_no_copy(
    study, researcher, django_capture_on_commit_callbacks
):
    person = Person(study).join().row

    def rows_from_before_the_erasure():
        with django_capture_on_commit_callbacks(execute=True):
            erase(person)
        return [{"participant": person.pseudonym}] * 3

    reading = readings.Reading(researcher, study, "steps")
    assert len(reading.page(rows_from_before_the_erasure, offset=1, limit=1)) == 2
    assert not list(settings.HOME.glob(f"readings/{study.pk}/*"))


def test_an_export_is_queued_and_then_downloaded(api, study, run_jobs):
    queued = api.post(f"{STUDY}exports/", {"excel": True}, "application/json").json()
    url = f"{STUDY}exports/{queued['id']}/"
    assert (queued["status"], api.get(f"{url}download/").status_code) == ("active", 409)
    run_jobs()
    assert api.get(url).json()["status"] == "done"
    content = api.get(f"{url}download/", headers={"Accept": "application/zip"}).getvalue()
    assert "data.xlsx" in zipfile.ZipFile(io.BytesIO(content)).namelist()


def test_only_who_may_change_a_study_can_pause_it(api, study, researcher):
    assert [
        api.post(f"{STUDY}{verb}/").json()["status"] for verb in ("pause", "open", "close")
    ] == ["paused", "open", "closed"]
    researcher.groups.clear()
    assert api.get("/api/v1/studies/").json()["results"] == []
    researcher.user_permissions.add(Permission.objects.get(codename="view_rating_study"))
    assert api.get(STUDY).json()["link"] == "http://testserver/s/pilot/"
    assert [api.post(f"{STUDY}{verb}/").status_code for verb in ("open", "exports")] == [403, 403]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error_and_no_undescribed_answer(
    server, fieldwork, researcher, tmp_path
):
    token = AuthToken.objects.create(researcher)[1]
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"path.slug" = "pilot"\n')
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = [
        "--checks",
        checks,
        "--max-examples",
        "8",
        "--seed",
        "1",
        "--phases",
        "coverage,fuzzing",
    ]
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/v1/schema/",
    ]
    command += [
        "--header",
        f"Authorization: Token {token}",
        "--generation-database",
        "none",
        *options,
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout
    assert int(re.search(r"Tested: (\d+)", done.stdout)[1]) >= 20
