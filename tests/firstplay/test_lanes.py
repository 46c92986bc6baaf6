"""The handler, called as the server calls it, with threads that the test can hold up."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest
from django.db import connections

from experiments.models import Participant
from firstplay.serving import lanes
from firstplay.serving.handler import Handler
from tests.support.people import Person


class Browser:
    def __init__(self, handler, path, body=None):
        self.messages = asyncio.Queue()
        self.sent = []
        content = json.dumps(body).encode() if body else b""
        self.messages.put_nowait({"type": "http.request", "body": content})
        headers = [
            (b"host", b"localhost"),
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % len(content)),
        ]
        method = "POST" if body else "GET"
        scope = {"type": "http", "method": method, "path": path, "headers": headers}
        self.request = asyncio.create_task(handler(scope, self.messages.get, self.hear))

    async def hear(self, message):
        self.sent.append(message)

    def hang_up(self):
        self.messages.put_nowait({"type": "http.disconnect"})

    async def reply(self):
        await asyncio.wait_for(self.request, 60)
        if not self.sent:
            return None
        self.headers = dict(self.sent[0]["headers"])
        self.text = self.sent[1]["body"].decode()
        return self.sent[0]["status"]


class Jam:
    """Fills a lane with work that goes on until the block ends."""

    def __init__(self, lane, requests):
        self.lane, self.requests, self.over = lane, requests, threading.Event()

    async def __aenter__(self):
        work = [self.lane.run(self.over.wait) for _ in range(self.requests)]
        self.work = asyncio.gather(*work)
        await settle()

    async def __aexit__(self, *_):
        self.over.set()
        await self.work


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


@pytest.fixture
def handler(transactional_db, monkeypatch):
    monkeypatch.setitem(connections.settings["default"], "CONN_MAX_AGE", 0)  # its threads end
    return Handler()


def test_newcomers_wait_on_a_calm_page_while_people_who_are_in_go_on(handler, make_study):
    study = make_study(language="de")
    person = Person(study).join()

    async def crowd():
        async with Jam(handler.lanes.newcomers, 400):
            newcomer = Browser(handler, study.entry_path)
            assert await newcomer.reply() == 503
            assert "Einen Moment, bitte" in newcomer.text
            assert newcomer.headers[b"Retry-After"] == b"5"
            assert b"no-store" in newcomer.headers[b"Cache-Control"]
            joining = Browser(handler, f"/api{study.entry_path}join/", {"key": "k" * 32})
            assert await joining.reply() == 503
            assert json.loads(joining.text)["busy"]
            assert await Browser(handler, person.api).reply() == 200
        assert await Browser(handler, study.entry_path).reply() == 200

    asyncio.run(crowd())


def test_whoever_has_read_the_consent_form_comes_before_other_newcomers(handler, study):
    async def crowd():
        async with Jam(handler.lanes.newcomers, 200):
            assert await Browser(handler, study.entry_path).reply() == 503
            declining = Browser(handler, f"/api{study.entry_path}decline/", {"key": "k" * 32})
            await settle()
        assert await declining.reply() == 200

    asyncio.run(crowd())


def test_newcomers_give_way_to_a_queue_of_people_who_are_in(handler, study):
    async def crowd():
        async with Jam(handler.lanes.participants, 200):
            assert await Browser(handler, study.entry_path).reply() == 503
            assert await Browser(handler, "/admin/login/").reply() == 200

    asyncio.run(crowd())


def test_a_stuck_lane_asks_newcomers_to_wait_however_short_its_queue(handler, study, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(lanes, "time", clock)

    async def stall():
        async with Jam(handler.lanes.newcomers, 1):
            clock.now = 4
            assert handler.lanes.with_room_for(study.entry_path)
            clock.now = 6
            assert await Browser(handler, study.entry_path).reply() == 503
        clock.now = 100  # an idle lane is not stuck, nor is one that has just been given work
        async with Jam(handler.lanes.newcomers, 1):
            assert handler.lanes.with_room_for(study.entry_path)
        async with Jam(handler.lanes.participants, 3):
            clock.now = 200
            assert not handler.lanes.with_room_for(study.entry_path)
            assert handler.lanes.with_room_for("/api/p/token/live/")

    asyncio.run(stall())


def test_busy_researchers_hold_up_no_participant(handler, study):
    person = Person(study).join()

    async def crowd():
        async with Jam(handler.lanes.researchers, 7000):
            assert await Browser(handler, "/admin/login/").reply() == 503
            assert await Browser(handler, person.api).reply() == 200
            assert await Browser(handler, study.entry_path).reply() == 200

    asyncio.run(crowd())


def test_of_abandoned_requests_only_answers_are_carried_out(handler, study):
    person = Person(study).join()
    ticks = {"adult": True, "read": True, "agree": True}
    consent = {"key": "k" * 32, "digest": Person(study).greeting()["digest"], **ticks}

    async def crowd():
        async with Jam(handler.lanes.newcomers, 1), Jam(handler.lanes.participants, 3):
            browsers = [
                Browser(handler, f"/api{study.entry_path}join/", consent),
                Browser(handler, person.api),
                Browser(handler, f"{person.api}steps/1/", {"answer": {}}),
            ]
            for browser in browsers:
                browser.hang_up()
            await settle()
        return [await browser.reply() for browser in browsers]

    assert asyncio.run(crowd()) == [None, None, 200]
    assert Participant.objects.count() == 1
    assert person.step["number"] == 2
