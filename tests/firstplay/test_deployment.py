"""The services of docker-compose.yml as real processes, on PostgreSQL and Redis."""

import json
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import psycopg
import pytest

from tests.support import services
from tests.support.compose import SERVICES
from tests.support.installation import ROOT, Installation
from tests.support.processes import children_of, has_ended
from tests.support.services import free_port, is_listening, wait_until

# Misère on a large board is slow enough to catch a worker in the middle of a chunk.
OPEN_A_STUDY = """
from experiments.design.lifecycle import open_study
from experiments.design.presets import rating_study
games = Game.objects.filter(code__in=["10x10, 10 L", "7x7, 4"])
open_study(rating_study("both", games=games, slug="pilot", title="Pilot", pool_size=20_000))
"""
DONE = "job WHERE status = 'done'"


def predictions(installation):
    installation.run("export", "pilot", "--out", "out")
    return (installation.home / "out/predictions.csv").read_text()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The numbers from a command that runs the job itself, on SQLite."""
    embedded = Installation(tmp_path_factory.mktemp("embedded")).migrated()
    embedded.python(OPEN_A_STUDY)
    numbers = predictions(embedded)
    assert len(numbers.splitlines()) == 4
    return numbers


def on_port(port, words):
    return [w.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1") for w in words]


def start(installation, service, port=0):
    program, *arguments = on_port(port, SERVICES[service]["command"])
    assert program == "firstplay"
    one_process = {"web": "--processes=1", "worker": "--concurrency=1"}  # each takes seconds
    return installation.start(*arguments, one_process[service])


def is_healthy(installation, service, port=0):
    _, program, *arguments = on_port(port, SERVICES[service]["healthcheck"]["test"])
    return installation.run(*arguments, program=program, check=False).returncode == 0


def health(port):
    try:
        reply = urlopen(f"http://127.0.0.1:{port}/health/")
    except HTTPError as refusal:
        reply = refusal
    return reply.status, *json.load(reply).values()


def count(database, rows):
    return database.execute(f"SELECT count(*) FROM modeling_{rows}").fetchone()[0]


def freeze_mid_chunk(worker, database):
    def caught_holding_one():
        os.killpg(worker.pid, signal.SIGSTOP)
        time.sleep(0.2)  # for a commit that is on its way
        if count(database, "chunk WHERE NOT done AND attempts = 1"):
            return True
        os.killpg(worker.pid, signal.SIGCONT)

    wait_until(lambda: count(database, "batch") > 3)
    wait_until(caught_holding_one)


def through_the_socket(url):
    """The compose file's DATABASE_URL, for our server."""
    with psycopg.connect(url) as server:
        folder = server.execute("SHOW unix_socket_directories").fetchone()[0]
    composed = SERVICES["web"]["environment"]["DATABASE_URL"]
    composed = composed.removeprefix("${DATABASE_URL:-").removesuffix("}")
    composed = composed.replace("/firstplay?", f"{urlsplit(url).path}?")
    return composed.replace("/var/run/postgresql", f"{folder}&port={urlsplit(url).port}")


def test_compose_accepts_the_file_and_reads_dot_env(tmp_path):
    docker = shutil.which("docker") and subprocess.run(["docker", "compose"], capture_output=True)
    compose = ["docker", "compose"] if docker and not docker.returncode else ["docker-compose"]
    if not shutil.which(compose[0]):
        pytest.skip("needs Docker Compose, and this machine has none")

    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    elsewhere = {"DATABASE_URL": "postgres://lab@db.example.org/x", "REDIS_URL": "redis://cache/1"}
    shell = {name: value for name, value in os.environ.items() if name not in elsewhere}

    def read(*options):
        command = [*compose, *options, "config", "--format=json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path, env=shell))

    config = read()
    assert read("--profile", "https")["services"].keys() - config["services"].keys() == {"proxy"}
    assert set(config["services"]) == {"web", "worker", "postgres", "redis"}
    assert all(one["healthcheck"] and one["volumes"] for one in config["services"].values())
    assert int(config["services"]["postgres"]["shm_size"]) > 64 * 2**20
    assert config["services"]["web"]["environment"]["REDIS_URL"] == "redis://redis:6379/0"

    (tmp_path / ".env").write_text("".join(f"{name}={url}\n" for name, url in elsewhere.items()))
    composed = read()["services"]
    for service in ("web", "worker"):
        assert composed[service]["environment"].items() >= elsewhere.items()


@pytest.mark.parametrize("cores", [40, 256])
def test_many_cores_stay_within_the_connections_that_postgresql_allows(cores, monkeypatch):
    allowed = 100 - 3  # three are kept for superusers
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setenv("DATABASE_URL", "postgres://firstplay@/firstplay")
    embedded = runpy.run_path(ROOT / "firstplay/settings.py")
    monkeypatch.setenv("REDIS_URL", "redis://redis:6379/0")
    deployed = runpy.run_path(ROOT / "firstplay/settings.py")

    def pool(settings):
        return settings["DATABASES"]["default"]["OPTIONS"]["pool"]["max_size"]

    assert 2 * pool(embedded) <= allowed, "A server and a command"
    assert 2 * pool(deployed) + 2 * deployed["CELERY_WORKER_CONCURRENCY"] <= allowed


@pytest.mark.slow
@pytest.mark.alone
def test_a_killed_celery_workers_job_finishes_with_the_same_numbers(
    tmp_path, postgres_url, redis_url, undisturbed
):
    env = {"DATABASE_URL": through_the_socket(postgres_url), "REDIS_URL": redis_url}
    with (
        Installation(tmp_path, FIRSTPLAY_JOB_LEASE_SECONDS="2", **env) as deployed,
        psycopg.connect(postgres_url, autocommit=True) as database,
    ):
        ports = [free_port(), free_port()]
        for port in ports:  # both migrate at once
            start(deployed, "web", port)
        wait_until(lambda: all(map(is_listening, ports)), seconds=180)
        assert all(is_healthy(deployed, "web", port) for port in ports)
        deployed.python(OPEN_A_STUDY)
        assert not is_healthy(deployed, "worker")
        assert health(ports[0]) == (503, "ok", "ok", "down")
        assert count(database, "batch") == 0, "With a broker, only workers run jobs"

        worker = start(deployed, "worker")
        freeze_mid_chunk(worker, database)
        deployed.kill(worker)
        start(deployed, "worker")
        wait_until(lambda: count(database, DONE), seconds=120)
        assert is_healthy(deployed, "worker")
        assert predictions(deployed) == undisturbed
        deployed.run("simulate_participants", "pilot", "--n", 4)
        assert database.execute("SELECT count(*) FROM experiments_judgement").fetchone() == (12,)


def test_a_job_queued_while_redis_is_down_runs_when_it_is_back(
    tmp_path, prepared_postgres_url, redis_url, undisturbed
):
    port = free_port()
    env = {"DATABASE_URL": prepared_postgres_url, "REDIS_URL": f"redis://127.0.0.1:{port}/0"}
    with (
        Installation(tmp_path, **env) as deployed,
        psycopg.connect(prepared_postgres_url, autocommit=True) as database,
    ):
        web = free_port()
        start(deployed, "web", web)
        wait_until(lambda: is_listening(web), seconds=180)
        assert is_healthy(deployed, "web", web)
        deployed.python(OPEN_A_STUDY)
        assert health(web) == (503, "ok", "down", "unknown")
        with services.redis(port):
            start(deployed, "worker")
            wait_until(lambda: count(database, DONE), seconds=120)
            assert predictions(deployed) == undisturbed
            assert health(web) == (200, "ok", "ok", "ok")


@pytest.mark.slow
@pytest.mark.alone
def test_a_killed_embedded_workers_job_finishes_with_the_same_numbers(tmp_path, undisturbed):
    with Installation(tmp_path, FIRSTPLAY_JOB_LEASE_SECONDS="2").migrated() as embedded:
        embedded.serve()
        embedded.python(OPEN_A_STUDY)
        with closing(sqlite3.connect(tmp_path / "firstplay.sqlite3")) as database:
            server = embedded.processes[0]
            freeze_mid_chunk(server, database)
            [worker] = children_of(server)
            server.kill()
            os.killpg(server.pid, signal.SIGCONT)
            wait_until(lambda: has_ended(worker))
            assert count(database, "job WHERE status = 'active'") == 1
            embedded.serve()
            wait_until(lambda: count(database, DONE), seconds=120)
        assert predictions(embedded) == undisturbed
