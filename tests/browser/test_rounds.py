from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from playwright.sync_api import expect

from experiments.models import Heartbeat
from experiments.tasks.play.models import Match, Pair
from tests.browser.pages import PHONE, button, heading, in_view, inspect, pieces
from tests.browser.test_play import hands, meet, move, state, surrender
from tests.support.designs import playing

SKIP_AHEAD = """() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 110_000;
}"""


def begin(pages, title):
    for page in pages:
        heading(page, title)
        hands(page).press("I am ready")
    for page in pages:
        expect(button(page, "Surrender")).to_be_visible()
    return sorted(pages, key=lambda page: "first" not in page.locator(".turn").inner_text())


def test_practice_and_a_round_against_the_clock(make_blocks, new_page):
    block = playing(ask="nothing", practice_rounds=1, rounds=2, move_limit_seconds=100)
    pages = [new_page(), new_page(**PHONE)]
    meet(make_blocks(block), *pages)
    expect(pages[1].locator("main")).to_contain_text("100 seconds for each piece")
    first, second = begin(pages, "Practice 1 of 1")
    clock = first.locator(".limit")
    expect(clock).to_contain_text("Time left")
    in_view(pages[1].locator(".limit"))
    in_view(pages[1].locator(".board"))
    inspect(first, "move-clock")

    # The page's time runs out, but the server's has not, as after an outage.
    first.route("**/live/", lambda route: route.abort())
    first.evaluate(SKIP_AHEAD)
    expect(clock).to_have_text("The time is up.")
    expect(first.locator(".cell[aria-disabled=false]")).to_have_count(0)
    first.unroute("**/live/")
    expect(clock).to_contain_text("Time left")

    first.context.set_offline(True)
    hands(first).click(0)
    an_hour_ago = timezone.now() - timedelta(hours=1)
    Heartbeat.objects.update(up_since=an_hour_ago)
    Pair.objects.update(resumed_at=None)
    Match.objects.filter(round=1).update(moved_at=F("moved_at") - timedelta(seconds=103))
    expect(second.locator(".match")).to_contain_text("Your opponent's time ran out")
    first.context.set_offline(False)
    expect(first.locator(".match")).to_contain_text("Your time ran out, so a piece was placed")
    expect(first.locator(".match")).to_contain_text("Your move did not reach us in time.")
    move(second, min({*range(9)} - {*pieces(first)}))
    surrender(second)
    state(first, "You won. Your opponent surrendered.")
    for page in pages:
        hands(page).press("Continue")
    assert begin(pages, "Round 1 of 2") == [second, first]
