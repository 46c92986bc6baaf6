import gc
import os
import shutil
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import hypothesis
import pytest
import yaml
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.cache import cache
from django.db import connection
from django.test import TransactionTestCase
from django.utils import timezone

from analysis.export.folder import write_export
from experiments.design.lifecycle import open_study
from experiments.design.presets import play_study, rating_study, watch_study
from experiments.models.memory import forget_everything
from games.models import Game
from groundwork.jobs.models import Job
from groundwork.jobs.worker import advance
from tests.support import services
from tests.support.blocks import study_from
from tests.support.clock import Clock
from tests.support.database import postgres_database, prepared_file, prepared_template
from tests.support.fieldwork import Fieldwork
from tests.support.installation import Installation, SharedServer
from tests.support.rows import Replay, read_rows, restore_rows

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames):
            item.add_marker("database")
        if item.path.parent.name == "browser":
            item.add_marker("browser")
    items.sort(key=lambda item: "server" in item.fixturenames)  # together, to share one


def pytest_collection_finish():
    gc.freeze()  # what is imported stays, and need not be searched for garbage again and again


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Under CI no test may skip: {report.longrepr}"
        vars(report).pop("wasxfail", None)  # or pytest would not count it as a failure
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker):
    """Each pytest process has its own database, and every test finds it freshly prepared."""
    with ExitStack() as stack:
        if server_url := settings.DATABASE_URL:
            url = stack.enter_context(postgres_database(server_url, prepared_template(server_url)))
            connection.settings_dict["NAME"] = url.rpartition("/")[2]
            stack.callback(connection.close_pool)
        else:
            shutil.copy(prepared_file(), connection.settings_dict["NAME"])
        with django_db_blocker.unblock():
            rows = read_rows()
        # Django would empty the database after each test that has real transactions.
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda _: restore_rows(rows))
        yield


@pytest.fixture
def prepared(db):
    """The catalogue and the groups, and no request counted against anybody."""
    cache.clear()
    forget_everything()


@pytest.fixture
def researcher(prepared):
    # PostgreSQL would give them a new key in each test, and then no study could be replayed.
    user = User.objects.create_user("first", is_staff=True, pk=1_000_000)
    user.groups.add(Group.objects.get(name="Researchers"))
    return user


@pytest.fixture
def colleague(researcher):
    """Another researcher, with every right but none to the first one's studies."""
    user = User.objects.create_user("second", is_staff=True)
    user.groups.set(Group.objects.all())
    return user


@pytest.fixture
def paymaster(researcher, client):
    """The first researcher's browser, with the right to see recruiter ids."""
    researcher.groups.add(Group.objects.get(name="Recruiter ids"))
    client.force_login(researcher)
    return client


@pytest.fixture
def make_study(researcher):
    """An open study of tic-tac-toe and two of four other games, with no waits."""

    def make(preset="outcome", codes=("4x4, 3", "4x9, 4", "infxinf, 5", "3x3, 3 L"), **fields):
        opened = fields.pop("opened", True)
        defaults = {"slug": "pilot", "title": "Pilot", "owner": researcher, "seed": 1}
        defaults |= {"games_per_person": 2, "think_seconds": 0, "create_seconds": 0}
        games = list(map(Game.of, codes))
        study = rating_study(preset, games=games, **defaults | fields)
        if opened:
            open_study(study)
        return study

    return make


@pytest.fixture
def make_play(researcher):
    """An open play study of tic-tac-toe and the games of one set, with no waits."""

    def make(preset="outcome", sets=(["4x4, 3 (P1 2p)"],), *, opened=True, anchored=True, **fields):
        defaults = {"slug": "live", "title": "Pilot", "owner": researcher, "seed": 1}
        defaults |= {"read_seconds": 0, "review_seconds": 0, "offer_cooldown_seconds": 0}
        study = play_study(
            preset, sets=sets, **defaults | {"pool_size": 10, "lobby_pay": 0} | fields
        )
        if not anchored:
            study.blocks.get(key="play").anchors.clear()
        if opened:
            open_study(study)
        return study

    return make


@pytest.fixture
def make_watch(researcher, run_jobs):
    """An open watch study of self-play, in tic-tac-toe and the games of one set, with no waits."""

    def make(preset="outcome", sets=(["5x5, 4 (P1 2p)"],), *, opened=True, **fields):
        defaults = {"slug": "watch", "title": "Pilot", "owner": researcher, "pool_size": 10}
        defaults |= {"read_seconds": 0, "move_seconds": 0, "suggest_seconds": 0}
        study = watch_study(preset, sets=sets, **defaults | {"seed": 1, "sample_seed": 1} | fields)
        run_jobs()
        if opened:
            open_study(study)
        return study

    return make


@pytest.fixture
def make_blocks(researcher, run_jobs):
    """An open study of blocks as a design file gives them. See tests/support/designs.py."""

    def make(*blocks, opened=True, **fields):
        design = {"firstplay_design": 2, "slug": "mixed", "title": "Pilot", "seed": 1}
        design |= {"pool_size": 10, "reward": 4, "blocks": list(blocks), **fields}
        study = study_from(yaml.safe_dump(design), owner=researcher)
        run_jobs()
        if opened:
            open_study(study)
        return study

    return make


@pytest.fixture
def study(make_study):
    return make_study()


@pytest.fixture(scope="session")
def _replays():
    return defaultdict(Replay)


@pytest.fixture
def replayed(_replays):
    """Builds a study once under a name, and gives the later tests copies of its rows."""
    return lambda name, build: _replays[name].of(build)


@pytest.fixture
def fieldwork(replayed, make_study, make_play, make_watch, paymaster, run_jobs):
    build = partial(Fieldwork, make_study, make_play, make_watch, paymaster, run_jobs)
    return replayed("fieldwork", build)


@pytest.fixture
def run_jobs(db, request):
    def run():
        while advance():
            pass
        if "server" in request.fixturenames:  # its worker may be in the middle of a chunk
            services.wait_until(lambda: not Job.objects.filter(status=Job.Status.ACTIVE).exists())

    return run


@pytest.fixture
def exported(tmp_path):
    """Export a study, and read one of its tables as a researcher would."""
    import pandas as pd

    def read(study, table):
        write_export(study, tmp_path / "out", only=[table])
        return pd.read_csv(tmp_path / "out" / f"{table}.csv")

    return read


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "home") as fresh:
        yield fresh


@pytest.fixture
def migrated(installation):
    return installation.migrated()


@pytest.fixture(scope="session")
def _shared_server():
    shared = SharedServer()
    yield shared
    shared.stop()


@pytest.fixture(autouse=True)
def _no_server_unless_asked_for(request, _shared_server):
    """It would run the jobs and the sweep of a test that means to run them itself."""
    if "server" not in request.fixturenames:
        _shared_server.stop()


@pytest.fixture
def server(_shared_server, transactional_db, prepared):
    """`firstplay serve` on the test database. Tests that follow each other share one."""
    return _shared_server.start()


@pytest.fixture
def clock(monkeypatch):
    """Lets a test move the server's time forward."""
    moved = Clock()
    monkeypatch.setattr(timezone, "now", moved.now)
    return moved


@pytest.fixture(scope="session")
def published_data():
    if not (folder := os.environ.get("FIRSTPLAY_PUBLISHED_DATA")):
        pytest.skip("needs the authors' data: set FIRSTPLAY_PUBLISHED_DATA to their repository")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def pons_data():
    folder = os.environ.get("FIRSTPLAY_PONS_DATA")
    if not folder:
        pytest.skip("needs Pascal Pons' positions: set FIRSTPLAY_PONS_DATA to their folder")
    return Path(folder).resolve()


def _service(variable, start):
    with ExitStack() as stack:
        try:
            yield os.environ.get(variable) or stack.enter_context(start())
        except services.Missing as reason:
            pytest.skip(str(reason))


@pytest.fixture(scope="session")
def postgres_server():
    yield from _service("FIRSTPLAY_TEST_POSTGRES_URL", services.postgres)


@pytest.fixture(scope="session")
def redis_url():
    yield from _service("FIRSTPLAY_TEST_REDIS_URL", services.redis)


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    with postgres_database(postgres_server) as url:
        yield url


@pytest.fixture
def prepared_postgres_url(postgres_server):
    """A database as a first command would leave it."""
    with postgres_database(postgres_server, prepared_template(postgres_server)) as url:
        yield url
