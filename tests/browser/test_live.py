"""One player's page, against an opponent who plays over HTTP."""

import json
import re
from contextlib import ExitStack
from itertools import pairwise

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from experiments.models import Block
from experiments.tasks.play.models import Move, Pair, Player
from tests.browser.pages import (
    PHONE,
    answer_quiz,
    arrive_at,
    button,
    heading,
    inspect,
    pieces,
    resume,
)
from tests.support.blocks import change_settings
from tests.support.players import arrive, begin, pair_up
from tests.support.services import wait_until

CONNECTED = "Your opponent is connected."


class Line:
    """A page's socket, which can lose what the page sends, or a push."""

    def __init__(self, page):
        self.is_down = False
        self.loses_a_push = False
        page.route_web_socket(re.compile("/live/"), self._connect)

    def _connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(self._send)
        self.server.on_message(lambda message: self._receive(socket, message))

    def _send(self, message):
        if not self.is_down:
            self.server.send(message)

    def _receive(self, socket, message):
        if self.loses_a_push and "match" in json.loads(message):
            self.loses_a_push = False
        else:
            socket.send(message)


@pytest.fixture
def stay_connected(server):
    with ExitStack() as sockets:
        yield lambda person: sockets.enter_context(person.socket(server.url))


@pytest.fixture
def start(new_page, make_play, stay_connected):
    """A match with a double move: the page of its first player, its line, and the opponent."""

    def start(**fields):
        page = new_page(**PHONE)
        line = Line(page)
        match, first, second = begin(pair_up(make_play(anchored=False, **fields)))
        stay_connected(second)
        resume(page, first)
        expect(page.locator(".match > .hint")).to_have_text(CONNECTED)
        return match, page, line, second

    return start


def tap(page, *cells):
    for cell in cells:
        page.locator(".cell").nth(cell).tap()


def test_quick_actions_show_at_once_and_arrive_in_order(start):
    match, page, line, second = start()
    posted = []
    page.on("request", lambda sent: sent.method == "POST" and posted.append(sent.url))
    drawn_at_once = page.evaluate("""() => {
        const cells = document.querySelectorAll(".cell");
        for (const cell of [0, 1, 2]) cells[cell].click();  // the third is out of turn
        return [...document.querySelectorAll(".pending")].map((cell) => cell.dataset.piece);
    }""")
    assert drawn_at_once == ["blue", "blue"]
    expect(page.locator(".pending")).to_have_count(0)
    assert posted == [], "An open socket carries the moves"

    second.act("move", match=match.pk, number=3, cell=8)
    expect(page.locator(".state")).to_have_text("Your turn")
    page.context.set_offline(True)
    line.is_down = True
    tap(page, 15)
    button(page, "Surrender").tap()
    button(page, "Yes, surrender").tap()
    expect(button(page, "Surrender")).to_be_disabled()
    expect(page.locator("#offline")).not_to_be_empty()
    inspect(page, "pending")
    page.context.set_offline(False)
    expect(page.locator(".state")).to_have_text("You lost. You surrendered.")
    match.refresh_from_db()
    assert (match.cells, match.ending) == ([0, 1, 8, 15], "surrender")
    assert not Move.objects.filter(number__in=(1, 2, 4), response_ms=None).exists()


def test_a_refused_action_says_why(start):
    match, page, _, second = start(offer_cooldown_seconds=600)
    button(page, "Offer a draw").tap()
    expect(page.locator(".offer")).to_contain_text("You have offered")
    second.act("decline", match=match.pk, number=1)
    button(page, "Offer a draw").tap()
    expect(page.get_by_text("That could not be sent: You can offer a draw again")).to_be_visible()
    expect(button(page, "Offer a draw")).to_be_enabled()


def test_a_lost_push_is_made_up_for_and_a_move_is_timed_across_a_reload(start):
    match, page, line, _ = start()
    page.wait_for_timeout(2000)
    page.reload()
    expect(page.locator(".match > .hint")).to_have_text(CONNECTED)
    line.loses_a_push = True
    tap(page, 0)
    since_the_reload = page.evaluate("performance.now()")
    expect(page.locator(".pending")).to_have_count(0)
    assert (line.loses_a_push, pieces(page)) == (False, {0: "blue"})
    assert match.moves.get().response_ms > since_the_reload


def test_using_the_page_counts_as_being_there(start):
    _, page, _, second = start()
    player = Player.objects.exclude(participant=second.row)
    assert player.get().answered_at is None
    page.keyboard.press("ArrowDown")
    # The line passes messages on only during a call to the page.
    wait_until(lambda: page.title() and player.get().answered_at)


def test_stop_waiting_asks_first(start):
    match, page, _, _ = start()
    tap(page, 0, 1)
    expect(page.locator(".pending")).to_have_count(0)
    change_settings(Block.objects.get(key="play"), patience_seconds=1)
    Pair.objects.update(check_at=timezone.now())
    button(page, "Stop waiting").tap()
    inspect(page, "stop-waiting")
    button(page, "Keep waiting").tap()
    match.refresh_from_db()
    assert match.ending == ""
    button(page, "Stop waiting").tap()
    button(page, "Yes, stop waiting").tap()
    heading(page, "The matches end here")


_COUNT_SOUNDS = """{
    window.sounds = { contexts: [], tones: 0 };
    window.AudioContext = class extends AudioContext {
        constructor() { super(); sounds.contexts.push(window.event?.type); }
    };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (when) { sounds.tones += 1; start.call(this, when); };
}"""


def test_the_chime_uses_one_context_that_a_click_has_made(new_page, make_play, stay_connected):
    study, page = make_play(), new_page()
    page.add_init_script(_COUNT_SOUNDS)
    answer_quiz(resume(page, arrive_at("quiz", study)))
    heading(page, "Finding an opponent")
    stay_connected(*arrive(study, 1))
    heading(page, "Match 1 of 2")
    assert page.evaluate("sounds") == {"contexts": ["click"], "tones": 1}


# The page's clock and its ticks are the test's, so that a minute takes no time.
_OWN_TIME = """{
    const realNow = performance.now.bind(performance);
    const realFetch = fetch;
    window.rig = { skipped: 0, polls: [], sockets: [], isBusy: false };
    performance.now = () => realNow() + rig.skipped;
    window.Worker = class { constructor() { rig.ticker = this; } terminate() {} };
    window.WebSocket = class {
        static OPEN = 1;
        constructor() { rig.sockets.push(performance.now()); setTimeout(() => this.onclose?.()); }
        close() {}
    };
    window.fetch = async (url, options) => {
        if (!rig.isBusy || !url.endsWith("/live/")) return realFetch(url, options);
        rig.polls.push(performance.now());
        return { status: 503, json: async () => ({ detail: "Busy.", busy: true }) };
    };
    rig.pass = async (seconds) => {
        for (let second = 0; second < seconds; second++) {
            rig.skipped += 1000;
            rig.ticker.onmessage();
            await new Promise((resolve) => setTimeout(resolve, 2));
        }
    };
}"""


def test_a_busy_server_is_asked_less_and_less_often(new_page, make_play, stay_connected):
    match, first, second = begin(pair_up(make_play(anchored=False)))
    stay_connected(second)
    page = new_page(**PHONE)
    page.add_init_script(_OWN_TIME)
    resume(page, first)
    expect(page.locator(".match > .hint")).to_have_text(CONNECTED)
    page.evaluate("rig.isBusy = true; rig.pass(180)")
    expect(page.locator("#alerts")).to_contain_text("Reconnecting")
    inspect(page, "busy")
    for name, least in (("polls", [5, 10, 15]), ("sockets", [0.25, 0.5, 1, 2, 4, 8, 15])):
        times = page.evaluate(f"rig.{name}")
        pauses = [(later - earlier) / 1000 for earlier, later in pairwise(times)]
        assert len(pauses) > len(least)
        assert all(pause >= at_least for pause, at_least in zip(pauses, least, strict=False))
        assert all(15 <= pause < 32 for pause in pauses[len(least) :])

    second.act("surrender", match=match.pk)
    page.evaluate("rig.isBusy = false; rig.pass(32)")
    expect(page.locator(".state")).to_contain_text("You won")
