"""People in a play study, over HTTP and over a socket."""

import itertools
import json

from websockets.sync.client import connect

from experiments.participation import uptime
from experiments.tasks.play import presence
from experiments.tasks.play.actions import find_player
from experiments.tasks.play.models import Match
from experiments.tasks.play.sweep import sweep
from tests.support.people import Person


class Rival(Person):
    @property
    def live(self):
        """Asking is also how the page shows that it is there."""
        return self.client.get(f"{self.api}live/").json()

    @property
    def player(self):
        return find_player(self.token)

    @property
    def bonuses(self):
        return [one.amount for one in self.row.ledger.filter(reason__startswith="bonus")]

    @property
    def ledger(self):
        return dict(self.row.ledger.values_list("reason", "amount"))

    def send(self, kind, **fields):
        return self.post("live/", {"type": kind, **fields})

    def act(self, kind, **fields):
        response = self.send(kind, **fields)
        assert response.status_code == 200, response.json()
        return response.json()["match"]

    def socket(self, url, origin=None):
        return Socket(f"ws{url.removeprefix('http')}{self.api}live/", origin or url)


class Socket:
    def __init__(self, url, origin):
        self.opening = connect(url, origin=origin, proxy=None, ping_interval=None, max_queue=None)
        self.ids, self.match, self.status = itertools.count(), None, None

    def __enter__(self):
        self.raw = self.opening.__enter__()
        return self

    def __exit__(self, *error):
        self.raw.close()

    def receive(self, seconds=30):
        message = json.loads(self.raw.recv(seconds))
        self.status = message.get("status") or self.status
        if match := message.get("match"):
            self.match = max(self.match or match, match, key=lambda m: (m["id"], m["version"]))
        return message

    def until(self, condition):
        while not condition():
            self.receive()

    def refusal(self):
        """Of the next reply; None if its message was carried out."""
        while "id" not in (message := self.receive()):
            pass
        return message.get("refusal")

    def send(self, kind, **fields):
        self.raw.send(json.dumps({"id": next(self.ids), "type": kind, **fields}))
        return self.refusal()


def arrive(study, count=2, **params):
    """People who are in the lobby, and present."""
    digest = Rival(study, **params).greeting().get("digest")
    people = [Rival(study, **params).join(digest).go_to("lobby") for _ in range(count)]
    assert not any(person.live["status"]["over"] for person in people)
    return people


def pair_up(study):
    people = arrive(study)
    tick(*people)
    return people


def tick(*present):
    """One round of a web process's chores."""
    uptime.beat()
    presence.mark_seen([person.player.pk for person in present])
    sweep()


def begin(people):
    """Return their next match, and the people in the order of their seats."""
    steps = {person: person.step_on_reaching("play") for person in people}
    people = sorted(people, key=lambda person: steps[person]["seat"])
    return Match.objects.get(pk=steps[people[0]]["match"]["id"]), *people


def play(match, people, cells):
    match.refresh_from_db()
    for number, cell in enumerate(cells, len(match.cells) + 1):
        mover = people[match.game.rules.seat_of_move(number - 1) - 1]
        mover.act("move", match=match.pk, number=number, cell=cell)
    match.refresh_from_db()


def wait(clock, seconds, *present):
    """Let time pass while a web process does its chores, and the `present` stay connected."""
    players = [person.player.pk for person in present]
    for elapsed in range(0, seconds, 4):
        clock.advance(min(4, seconds - elapsed))
        uptime.beat()
        presence.mark_seen(players)
        presence.notice_the_silent()
        sweep()


def surrender_all(winner, loser):
    """Two people in a lobby meet, and go on until they have left that block."""
    people = [winner, loser]
    block = winner.step["block"]
    tick(*people)
    for _ in range(winner.step["trials"]):
        match, *_ = begin(people)
        loser.act("surrender", match=match.pk)
        for person in people:
            step = person.advance(person.step)
            while step["block"] == block and step["name"] != "read":
                step = person.advance(step)
