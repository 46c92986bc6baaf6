"""The children of `serve`: the process for jobs, and several web processes."""

import os
import signal
import sqlite3
from contextlib import closing
from urllib.request import urlopen

import psutil
import pytest

from firstplay import capacity
from groundwork.errors import InputError
from tests.support.installation import Installation
from tests.support.processes import children_of, has_ended
from tests.support.services import free_port, is_listening, wait_until


def fail_a_job(database):
    """Queue one of an unknown kind, which needs no kernel, and wait until it has been tried."""
    with database:
        job = database.execute(
            "INSERT INTO modeling_job (kind, title, status, error, created_at, seconds)"
            " VALUES ('unknown', '', 'active', '', datetime(), 0)"
        ).lastrowid
        database.execute(
            "INSERT INTO modeling_chunk (job_id, arguments, done, attempts, error)"
            " VALUES (?, '{}', 0, 0, '')",
            [job],
        )
    query = "SELECT 1 FROM modeling_job WHERE id = ? AND error LIKE '%KeyError%'"
    wait_until(lambda: database.execute(query, [job]).fetchone())


def test_jobs_run_in_a_humble_child_that_is_replaced_and_stops_with_ctrl_c(migrated, tmp_path):
    # Tests that were started in the background ignore Ctrl-C, and the server would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    port, log = free_port(), tmp_path / "log"
    with log.open("w") as logged:
        server = migrated.start("serve", "--port", port, stderr=logged)
    wait_until(lambda: is_listening(port))
    assert urlopen(f"http://127.0.0.1:{port}/health/").status == 200
    assert children_of(server) == [], "There is no work yet"

    with closing(sqlite3.connect(migrated.home / "firstplay.sqlite3", timeout=30)) as database:
        fail_a_job(database)
        [first] = children_of(server)
        assert first.nice() > psutil.Process(server.pid).nice()
        first.kill()
        fail_a_job(database)
    [second] = children_of(server)
    before = log.read_text()
    assert "The process for jobs died" in before

    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(30) == 130
    assert has_ended(second)
    assert "Traceback" not in log.read_text().removeprefix(before)


def test_web_processes_know_the_host_are_replaced_and_die_with_their_parent(
    tmp_path, prepared_postgres_url, redis_url
):
    port = free_port()
    with Installation(tmp_path, DATABASE_URL=prepared_postgres_url, REDIS_URL=redis_url) as site:
        # This name for loopback is allowed only because --host gives it.
        server = site.start("serve", "--host", "127.1", "--port", port, "--processes", 2)
        wait_until(lambda: len(children_of(server)) == 2)
        assert urlopen(f"http://127.1:{port}/health/?only=database").status == 200
        killed, _ = children_of(server)
        killed.kill()
        wait_until(lambda: len(set(children_of(server)) - {killed}) == 2)
        assert urlopen(f"http://127.1:{port}/").status == 200

        children = psutil.Process(server.pid).children()
        server.kill()
        wait_until(lambda: all(map(has_ended, children)))


@pytest.fixture
def deployed(settings, monkeypatch):
    settings.DATABASE_URL, settings.REDIS_URL = "postgres://firstplay@/x", "redis://redis"
    monkeypatch.setattr(capacity, "_allowed_connections", lambda: 97)


@pytest.mark.parametrize("cores", [1, 2, 4, 16, 256])
def test_web_processes_and_a_worker_fit_in_the_connections(deployed, settings, monkeypatch, cores):
    monkeypatch.setattr(capacity, "usable_cores", lambda: cores)
    settings.CELERY_WORKER_CONCURRENCY = min(cores, 24)
    count = capacity.web_processes(None)
    assert min(cores, 2) <= count <= cores
    needed = count * settings.CONNECTIONS_PER_WEB_PROCESS + 2 * settings.CELERY_WORKER_CONCURRENCY
    assert needed < 97


def test_a_number_of_processes_that_cannot_work_is_refused(deployed, settings):
    assert capacity.web_processes(3) == 3
    with pytest.raises(InputError, match="PostgreSQL allows 97"):
        capacity.web_processes(9)
    with pytest.raises(InputError, match="at least 1"):
        capacity.web_processes(0)
    settings.REDIS_URL = ""
    assert capacity.web_processes(None) == 1
    with pytest.raises(InputError, match="need DATABASE_URL and REDIS_URL"):
        capacity.web_processes(2)


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 8), ("250000 100000", 3)])
def test_a_containers_limit_counts(monkeypatch, tmp_path, quota, cores):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(capacity, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert capacity.usable_cores() == cores
