import logging
import resource
from contextlib import contextmanager
from threading import Event

import pytest
from django.db import connection, transaction
from django.test import Client

from experiments.models import Heartbeat, Study
from experiments.participation import uptime
from firstplay import health
from tests.support.people import Person, at_once
from tests.support.services import wait_until


@pytest.fixture(autouse=True)
def _forgetful(transactional_db, monkeypatch):
    monkeypatch.setattr(health, "_REMEMBERED_SECONDS", 0)
    monkeypatch.setattr(health._DATABASE, "_check", None)


def database():
    reply = Client().get("/health/?only=database")
    return reply.status_code, reply.json()["database"]


@contextmanager
def unwritable():
    """As on a full disk, SQLite's files cannot grow. PostgreSQL becomes read-only."""
    if connection.vendor == "postgresql":
        alter = f"ALTER DATABASE {connection.settings_dict['NAME']}"
        reconnect_after(f"{alter} SET default_transaction_read_only = on")
        try:
            yield
        finally:
            reconnect_after(f"{alter} RESET default_transaction_read_only")
        return
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    logging.disable()  # pytest keeps the log in a file
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        logging.disable(logging.NOTSET)


def reconnect_after(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION READ WRITE")
        cursor.execute(statement)
    connection.close()
    connection.close_pool()


def test_an_unwritable_database_is_down_acknowledges_nothing_and_recovers(study):
    person = Person(study).join().go_to("rate")
    person.client.raise_request_exception = False
    step = person.step
    assert database() == (200, "ok")
    with unwritable():
        verdict = database()
        refused = person._answer(step, None, {})
    assert verdict == (503, "down")
    assert refused.status_code >= 500, "The browser keeps the answer, and sends it again"
    assert database() == (200, "ok")
    assert person.advance(step)["number"] == step["number"] + 1
    assert person.row.trials.filter(judgement__isnull=False).count() == 1


def test_a_lock_that_is_never_released_is_down_without_a_wait(monkeypatch):
    uptime.beat()
    with monkeypatch.context() as patch, transaction.atomic():
        patch.setattr(health, "_PATIENCE_SECONDS", 0.2)
        Heartbeat.objects.select_for_update().get()
        assert database() == (503, "down")
        stuck = health._DATABASE.latest()
        assert database() == (503, "down")
        assert health._DATABASE.latest() is stuck, "No second check joins the queue"
    wait_until(lambda: database() == (200, "ok"))


def test_a_writer_who_is_stuck_behind_a_lock_is_noticed(study, monkeypatch):
    monkeypatch.setattr(health, "_STUCK_SECONDS", 0)
    monkeypatch.setattr(health, "_PATIENCE_SECONDS", 0.5)
    locked = Event()

    def hold():
        with transaction.atomic():
            Study.objects.select_for_update().get()
            locked.set()
            wait_until(lambda: database() == (503, "down"), seconds=20)

    at_once([hold, lambda: locked.wait() and Study.objects.update(title="Later")])
    wait_until(lambda: database() == (200, "ok"))


def test_a_flood_of_questions_makes_one_write(monkeypatch):
    monkeypatch.setattr(health, "_REMEMBERED_SECONDS", 3600)
    beats = []
    monkeypatch.setattr(uptime, "beat", lambda: beats.append(1))
    assert set(at_once([database] * 20)) == {(200, "ok")}
    assert beats == [1]
