"""Real processes: on SQLite one server; on PostgreSQL two, with Redis and a worker."""

import itertools
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from http.client import HTTPException
from random import Random
from threading import Event
from urllib.request import Request, urlopen

import pytest
from django.conf import settings
from django.db import connection
from websockets import WebSocketException

from experiments.models import Participant
from experiments.tasks.play.models import Match, Pair, Player
from tests.support import services
from tests.support.database import postgres_database
from tests.support.designs import page, playing, rating
from tests.support.installation import Installation
from tests.support.people import at_once, good_answer
from tests.support.players import Rival, begin, pair_up
from tests.support.rows import read_rows, restore_rows
from tests.support.services import free_port, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.alone]

KILLS = 20


class Cluster:
    def __init__(self, stack, install=Installation.on_the_test_database, *, has_worker=True):
        deployed, redis_port = bool(settings.DATABASE_URL), free_port()
        env = {"REDIS_URL": f"redis://127.0.0.1:{redis_port}/0"} if deployed else {}
        self.installation = stack.enter_context(install(FIRSTPLAY_JOB_LEASE_SECONDS="2", **env))
        ports = [free_port() for _ in range(2 if deployed else 1)]
        self.urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.parts = [partial(self.web, port) for port in ports]
        if deployed:
            self.parts = [partial(self.redis, redis_port), *self.parts]
        if deployed and has_worker:
            self.parts.append(self.worker)
        self.running = {part: stack.enter_context(ExitStack()) for part in self.parts}
        for part, own in self.running.items():
            part(own)

    def web(self, port, stack):
        self.installation.serve(port=port)
        stack.callback(Installation.kill, self.installation.processes[-1])

    def worker(self, stack):
        stack.callback(Installation.kill, self.installation.start("worker", "--concurrency", 1))

    def redis(self, port, stack):
        stack.enter_context(services.redis(port))

    def kill_and_restart(self, part):
        self.running[part].close()
        time.sleep(0.3)
        part(self.running[part])


@pytest.fixture
def cluster(transactional_db, prepared):
    with ExitStack() as stack:
        yield Cluster(stack)


def check_a_push(match, one, other):
    assert one.send("move", match=match.pk, number=1, cell=0) is None
    while not (pushed := other.receive()).get("match", {}).get("cells"):
        pass
    assert "status" not in pushed, "It came by a catch-up, and not as a push"


@pytest.fixture
def check_idle_sockets(transactional_db, make_play, tmp_path):
    """They must idle for a minute. So they have servers of their own, and do it during a test."""
    if not settings.DATABASE_URL:  # with PostgreSQL they are the same, and Redis is between them
        yield lambda: None
        return
    rows = read_rows()
    study = make_play(slug="quiet", silence_seconds=3600, patience_seconds=3600)
    match, first, second = begin(pair_up(study))
    with ExitStack() as stack:
        connection.close()
        connection.close_pool()  # nobody may be connected to a database that is being copied
        name = connection.settings_dict["NAME"]
        copy = stack.enter_context(postgres_database(settings.DATABASE_URL, template=name))
        restore_rows(rows)
        install = partial(Installation, tmp_path, DATABASE_URL=copy)
        urls = Cluster(stack, install, has_worker=False).urls
        one = stack.enter_context(first.socket(urls[0]))
        other = stack.enter_context(second.socket(urls[-1]))
        since = time.monotonic()

        def check():
            time.sleep(max(0, since + 61 - time.monotonic()))
            check_a_push(match, one, other)

        yield check


def answer_over_http(url, person, step):
    """Return the next step."""
    body = json.dumps({"answer": good_answer(step)}).encode()
    headers = {"Content-Type": "application/json"}
    request = Request(f"{url}{person.api}steps/{step['number']}/", body, headers)
    with urlopen(request, timeout=60) as response:
        return json.load(response)["step"]


def test_a_hundred_arrivals_give_fifty_pairs_while_another_pair_waits(
    cluster, make_play, make_blocks
):
    study = make_blocks(
        rating(target=100, instructions=False),
        playing(games_from="rating", instructions=False),
    )
    digest = Rival(study).greeting()["digest"]
    people = [Rival(study).join(digest).go_to("rate") for _ in range(100)]
    last_step = people[0].step

    def arrive(person, url):
        answer_over_http(url, person, last_step)
        with person.socket(url) as socket:
            socket.until(lambda: socket.status and socket.status["partner"])

    match, first, second = begin(pair_up(make_play(slug="quiet")))
    with first.socket(cluster.urls[0]) as one, second.socket(cluster.urls[-1]) as other:
        at_once([partial(arrive, *own) for own in zip(people, itertools.cycle(cluster.urls))])
        check_a_push(match, one, other)
    pairs = [set(pair.players.values_list("pk", flat=True)) for pair in study.pairs.all()]
    assert [len(pair) for pair in pairs] == [2] * 50
    assert len(set().union(*pairs)) == 100


def keep_playing(person, seat, urls, acknowledged, heard, stop):
    """As the page does: reconnect to whichever server answers, and draw what it is told."""
    for url in itertools.cycle(urls):
        with suppress(OSError, WebSocketException), person.socket(url) as socket:
            while not stop.is_set():
                with suppress(TimeoutError):
                    socket.receive(0.1)
                    continue
                if not (match := socket.match):
                    continue
                cells = match["cells"]
                acknowledged.update((match["id"], *move) for move in enumerate(cells, 1))
                if match["seats"][len(cells)] == seat:
                    move = len(cells) + 1, Random().choice(sorted({*range(625)} - {*cells}))
                    if not socket.send("move", match=match["id"], number=move[0], cell=move[1]):
                        acknowledged.add((match["id"], *move))
                        heard.set()
        if stop.wait(0.1):
            return


def keep_answering(person, step, urls, stop):
    """As the outbox does: send an answer until it is acknowledged. Return the step reached."""
    for url in itertools.cycle(urls):
        with suppress(OSError, HTTPException):
            step = answer_over_http(url, person, step)
        if step["name"] == "debrief" or stop.wait(0.15):
            return step


def test_kills_lose_no_move_or_answer_and_make_nobody_absent_while_other_sockets_idle(
    check_idle_sockets, cluster, make_blocks
):
    study = make_blocks(
        rating(games=["25x25, 25"], instructions=False),
        playing(games_from="rating", grace_seconds=15),
        page(),
    )
    # Every second answer in this study crosses from one block to the next.
    heirs = [rating(f"r{n}", games_from="rating", instructions=False) for n in range(40)]
    rater = Rival(make_blocks(rating(), *heirs, slug="long")).join()
    tables = [begin(pair_up(study)) for _ in range(3)]
    acknowledged, heard, stop = set(), Event(), Event()
    with ThreadPoolExecutor(7) as threads:
        answering = threads.submit(keep_answering, rater, rater.step, cluster.urls, stop)
        players = [
            threads.submit(keep_playing, person, seat, urls, acknowledged, heard, stop)
            for _, *people in tables
            for person, seat, urls in zip(
                people, (1, 2), (cluster.urls, cluster.urls[::-1]), strict=True
            )
        ]
        try:
            for part in itertools.islice(itertools.cycle(cluster.parts), KILLS + 1):
                heard.clear()
                assert heard.wait(30), "Play did not resume"
                cluster.kill_and_restart(part)  # just after an acknowledgement
        finally:
            stop.set()
        for player in players:
            player.result()

    stored = set(Match.objects.values_list("pk", "moves__number", "moves__cell"))
    assert len(acknowledged) > KILLS
    assert acknowledged <= stored
    assert not Pair.objects.exclude(ending="").exists()
    assert not Participant.objects.exclude(exit="").exists()
    assert not Player.objects.exclude(due="").exists()
    assert 3 < answering.result()["number"] <= rater.step["number"]
    assert rater.finish().row.trials.filter(judgement__isnull=False).count() == 41
    assert rater.row.steps.count() == 1 + 2 * 41 + 1
    for match, first, second in tables:
        first.act("surrender", match=match.pk)
        assert second.finish().ledger == {"bonus:1": 50, "reward": 400}
    wait_until(lambda: not Match.objects.filter(predicted_by="").exists(), seconds=120)
    check_idle_sockets()
