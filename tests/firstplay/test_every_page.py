"""Every page, form, upload and table, with typed text in every place that can hold it.

Each list is taken from the product. So a new route, template, column or table fails a test here,
until `Site` has something for it.
"""

import csv
import io
import re
import zipfile
from html import escape
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest
from django.apps import apps
from django.contrib.auth.models import Permission, User
from django.db import models
from django.test import Client
from knox.models import AuthToken

from analysis.export.tables import table_names, tables_of
from analysis.models import Export, Report, StoredRater
from experiments.blocks.registry import installed_tasks
from experiments.models import Study
from experiments.prolific.tokens import keep_token
from tests.support.crawler import ROUTES, Crawler, Request
from tests.support.fieldwork import TEXT
from tests.support.figures import draw_only
from tests.support.installation import ROOT
from tests.support.prolific import TOKEN, StandIn
from tests.support.rows import read_rows
from tests.support.site import Site
from tests.support.uploads import SAMPLES

pytestmark = [pytest.mark.slow, pytest.mark.once]

MARKUP = "<img src=x"
ESCAPED = escape(MARKUP)
# test_access.py asks for these, as it does for the API's and the participants' routes.
NOT_CRAWLED = {
    *("login/", "password_change/done/", "autocomplete/", "<url>"),  # Django's own
    # Only scripts ask for these.
    *("design/board.svg", "explorer/position/", "explorer/prove/", "explorer/add/"),
    *("matches/<int:match>/<int:pieces>.svg", "matches/<int:match>/<int:pieces>-model.svg"),
    # These buttons lead to no page of their own, and show only in states that `Site` lacks.
    *("prolific/follow/", "pay/exits/<slug:reason>/", "remove-test-data/"),
    *("pairs/<int:pair>/stop/", "stimuli/fill/"),
}
# By model, the columns of text that Firstplay fills itself or holds to a pattern.
NOT_FREE_TEXT = {
    "Block": "task",
    "Candidate": "game",
    "CreatedGame": "code",
    "Distribution": "key game moves agent",
    "Export": "sha256",
    "Fit": "key",
    "Forecast": "design",
    "Game": "code",
    "Level": "factor name",
    "LinkValue": "name",
    "Listing": "prolific_id workspace_id",
    "Match": "model_agent irregular predicted_by",
    "MoveProof": "key game moves",
    "Pair": "name model_agent",
    "Participant": "pseudonym agent token join_key",
    "Pool": "game moves agent opponent",
    "PositionAnswer": "response",
    "ProlificToken": "encrypted",
    "Prompt": "game",
    "Proof": "game method",
    "RaterSample": "game",
    "Reply": "problem",
    "Run": "agents",
    "Search": "agent rival rows columns k fitted_to",
    "Step": "name",
    "Stimulus": "played_by agent",
    "Stop": "stage",
    "StoredRater": "name",
    "Study": "kind language revision link_params agent",
    "Submission": "prolific_id",
    "SurveyAnswer": "question",
    "Turnaway": "key",
    "Upload": "importer destination",
}


@pytest.fixture
def prolific(settings):
    with StandIn() as stand_in:
        settings.PROLIFIC_URL = stand_in.url
        yield stand_in


@pytest.fixture
def site(replayed, fieldwork, make_blocks, prolific, paymaster, run_jobs, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    draw_only(monkeypatch)
    built = replayed("site", lambda: Site(make_blocks, prolific, paymaster, run_jobs))
    vars(prolific).update(built.account)
    paymaster.force_login(User.objects.get(pk=built.owner.pk))  # whose row was replaced
    return built


@pytest.fixture
def visits(replayed, site, prolific, paymaster):
    """What the owner, as a superuser, is shown by every link and every button."""
    first_pages = [f"/admin/studies/{page}" for page in ("every/", "draft/", "listed/prolific/")]
    first_pages += ["/admin/", "/admin/password_change/", *site.uploads]
    first_pages += [f"/admin/studies/{slug}/results/" for slug in ("moves", "ratings")]
    first_pages.append(f"/admin/experiments/participant/{site.people[0].pk}/change/")
    first_pages += [rater.get_absolute_url() for rater in StoredRater.objects.all()]
    # Only scripts ask for these.
    first_pages += ["/admin/explorer/about/?code=3x3,+3"]

    def crawl():
        owner = User.objects.filter(pk=site.owner.pk)
        owner.update(is_superuser=True)
        found = Crawler(paymaster, prolific).crawl(Request("get", url) for url in first_pages)
        owner.update(is_superuser=False)
        return found

    return replayed("visits", crawl)


def test_the_crawl_reaches_every_route_template_and_upload(site, visits):
    reached = {visit.request.route for visit in visits if visit.status < 400}
    # Django gives each model the same five routes, of which its pages link only those in use.
    ours = [
        route for route in ROUTES if not re.search(r"<path:object_id>|^/admin/\w+/\w+/add/", route)
    ]
    missed = {route for route in ours if route.startswith("/admin/")} - reached
    assert {
        route.removeprefix("/admin/").removeprefix("studies/<slug:slug>/") for route in missed
    } == NOT_CRAWLED
    assert {block.task for block in site.study.blocks.all()} == set(installed_tasks())
    folder = ROOT / "templates"
    templates = {path.relative_to(folder).as_posix() for path in folder.rglob("*.html")}
    shown = set().union(*(visit.templates for visit in visits))
    assert templates - shown == {
        *("report.html", "report/part.html", "report/plans.html"),  # its job has made it
        *("welcome.html", "waiting.html", "problem.html"),  # participants see these
        *("413.html", "admin/locked_out.html"),  # these hold no typed text
    }
    assert {visit.request.route for visit in visits if visit.request.file_inputs} == set(SAMPLES)


def test_no_link_or_button_fails_and_only_buttons_write(visits):
    failed = [visit for visit in visits if visit.status == 404 or visit.status >= 500]
    assert [(visit.request.method, visit.request.url) for visit in failed] == []
    reads = [visit for visit in visits if visit.request.method == "get"]
    assert [visit.request.url for visit in reads if visit.has_written] == []


def test_typed_text_is_escaped_on_every_page(visits):
    pages = [visit for visit in visits if visit.is_markup]
    assert [(page.request.method, page.request.url) for page in pages if MARKUP in page.text] == []
    assert len({page.request.route for page in pages if ESCAPED in page.text}) > 60
    for page in pages:
        assert "default-src" in page.headers["Content-Security-Policy"], page.request.url


def test_downloads_have_plain_names_and_no_formulas(visits):
    downloads = [visit for visit in visits if "Content-Disposition" in visit.headers]
    suffixes = set()
    for download in downloads:
        disposition = download.headers["Content-Disposition"]
        name = re.fullmatch(r'attachment; filename="([\w.-]+)"', disposition, re.ASCII)
        assert name, disposition
        suffixes.add(name[1].rpartition(".")[2])
        if name[1].endswith((".csv", ".txt")):
            assert formulas_in(download.content) == [], download.request.url
    assert suffixes >= {"csv", "gif", "jsonl", "svg", "txt", "yaml", "zip"}


def cells_in(content):
    rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    return [cell for row in rows for cell in row]


def formulas_in(content):
    suspects = [cell for cell in cells_in(content) if cell.lstrip().startswith(tuple("=+-@"))]
    return [cell for cell in suspects if not re.fullmatch(r"-(inf|[\d.]+(e[+-]\d+)?)", cell)]


def test_no_table_of_an_export_holds_a_formula(site, paymaster):
    filled = set()
    for export in Export.objects.all():
        download = paymaster.get(f"{export.study.get_absolute_url()}data/{export.pk}/export.zip")
        archive = zipfile.ZipFile(io.BytesIO(download.getvalue()))
        workbook = openpyxl.load_workbook(archive.open("data.xlsx"), read_only=True)
        for sheet in workbook:
            cells = [cell for row in sheet for cell in row]
            assert [cell.value for cell in cells if cell.data_type == "f"] == [], sheet.title
            content = archive.read(f"{sheet.title}.csv")
            assert formulas_in(content) == [], sheet.title
            # The workbook needs no apostrophe, so it has each text as it was typed.
            typed = [cell.value for cell in cells].count(TEXT)
            assert cells_in(content).count(f"'{TEXT}") == typed, sheet.title
            if len(cells) > sheet.max_column:
                filled.add(sheet.title)
    assert filled == {*table_names(), "codebook"}


def test_the_api_gives_every_table_as_json_with_text_as_typed(site):
    client = Client(headers={"Authorization": f"Token {AuthToken.objects.create(site.owner)[1]}"})
    tables = tables_of(site.study)
    assert sorted(tables) == table_names()
    with_text = set()
    for name in tables:
        url = f"/api/v1/studies/every/tables/{name}/"
        response = client.get(url, headers={"Accept": "text/html, */*;q=0.8"})  # as a browser
        assert response["Content-Type"] == "application/json"
        assert response["X-Content-Type-Options"] == "nosniff"
        if any(TEXT in row.values() for row in response.json()["results"]):
            with_text.add(name)
    assert with_text >= {"participants", "created_games", "survey_answers", "events", "ledger"}


def test_a_report_has_text_as_typed_and_its_tables_no_formula(site):
    archive = zipfile.ZipFile(io.BytesIO(Report.objects.get(pk=site.report.pk).archive))
    for name in archive.namelist():
        if name.endswith(".csv"):
            assert formulas_in(archive.read(name)) == [], name
    assert f"'{TEXT}" in cells_in(archive.read("figures/sample-traits.csv"))
    page = archive.read("report.html").decode()
    assert MARKUP not in page
    assert f">{escape(TEXT)}<" in page
    # The export guards the keys of this block and this level. They must still be recognised.
    assert "block “-before”" in page
    assert ">-5<" in page


def test_every_column_that_takes_free_text_has_some(site):
    without = {}
    for model in apps.get_models():
        if not model.__module__.startswith(("analysis", "experiments", "games", "modeling")):
            continue
        for field in model._meta.fields:
            is_text = isinstance(field, models.CharField | models.TextField)
            if is_text and not field.choices and not isinstance(field, models.SlugField):
                values = model._base_manager.values_list(field.name, flat=True)
                if not any("hyperlink" in value.lower() for value in values):
                    without.setdefault(model.__name__, []).append(field.name)
    assert {name: " ".join(columns) for name, columns in without.items()} == NOT_FREE_TEXT


def test_what_the_owner_can_do_is_refused_to_others(site, visits, prolific, colleague):
    """With the owner's very forms, so that nothing is refused merely for being incomplete."""
    keep_token(colleague, TOKEN)
    reader = User.objects.create_user("reader", is_staff=True)
    reader.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    for study in Study.objects.all():
        study.members.add(reader)
    clients = {"nobody": Client(), "colleague": Client(), "reader": Client()}
    clients["colleague"].force_login(colleague)
    clients["reader"].force_login(reader)
    secrets = ["Secret", *(person.pseudonym for person in site.people)]
    recruiter_ids = [person.identity.person_id for person in site.people]
    requests = {}
    for visit in visits:
        request = visit.request
        if is_the_owners(request):
            parameters = frozenset(parse_qs(urlsplit(request.url).query, keep_blank_values=True))
            requests.setdefault((request.shape, parameters), request)
    assert len(requests) > 100
    before = lasting_rows()
    prolific.requests.clear()
    for who, client in clients.items():
        hidden = recruiter_ids if who == "reader" else recruiter_ids + secrets
        for request in requests.values():
            if who == "reader" and request.route.endswith("/preview/"):  # which is their right
                continue
            response = request.send(client)
            said = f"{response.getvalue().decode(errors='replace')}{response.headers}"
            leaked = [secret for secret in hidden if secret in said and secret not in repr(request)]
            assert leaked == [], (who, request.url)
        after = lasting_rows()
        assert [table for table in before if before[table] != after[table]] == [], who
        assert prolific.requests == [], who


def is_the_owners(request):
    """Games and sets are shared, and any researcher may make a study."""
    if request.route.startswith(("/admin/games/", "/admin/new-study/", "/admin/auth/", "/p/")):
        return False
    return "<" in request.route or ("upload=" in request.url and not request.file_inputs)


def lasting_rows():
    return {table: rows for table, rows in read_rows().items() if table != "django_session"}
