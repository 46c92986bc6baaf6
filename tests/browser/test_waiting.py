"""A server that is past its capacity, with the replies that it really gives."""

import pytest
from playwright.sync_api import expect

from experiments.models import Participant
from firstplay.serving.busy import MUST_WAIT, ask_to_wait
from tests.browser.pages import PHONE, button, heading, inspect, tick_all


@pytest.fixture
def refusal(rf):
    def at(path):
        request = rf.get(path)
        request.scope = {MUST_WAIT: True}
        response = ask_to_wait(None)(request)
        return {"status": 503, "body": response.text, "headers": dict(response.headers)}

    return at


def test_a_newcomer_waits_calmly_and_tries_less_and_less_often(new_page, study, refusal):
    page = new_page(**PHONE)
    page.add_init_script("""
        const usually = setTimeout;
        window.setTimeout = (act, ms) => {
            const isABackoff = ms >= 5000 && !Number.isInteger(ms);
            if (isABackoff) sessionStorage.pauses = `${sessionStorage.pauses ?? ""} ${ms}`;
            if (isABackoff) window.goOn = act;
            return isABackoff ? 0 : usually(act, ms);
        };""")

    def wait_through(pauses):
        for _ in range(pauses):
            page.wait_for_function("() => window.goOn")
            page.evaluate("() => { const act = goOn; goOn = null; act(); }")

    link = study.entry_path
    waiting_page = refusal(link)
    page.route(f"**{link}", lambda route: route.fulfill(**waiting_page), times=3)
    page.goto(link)
    heading(page, "One moment, please")
    inspect(page, "waiting")
    wait_through(3)
    heading(page, "Pilot")

    busy = refusal(f"/api{link}join/")
    page.route("**/join/", lambda route: route.fulfill(**busy), times=2)
    tick_all(page, lambda box: box.click())
    button(page, "Take part").click()
    expect(page.locator("#offline")).to_contain_text("Many people are here at once")
    inspect(page, "waiting-to-join")
    wait_through(2)
    heading(page, "Instructions")

    assert Participant.objects.count() == 1
    seconds = [float(ms) / 1000 for ms in page.evaluate("sessionStorage.pauses").split()]
    for pause, least in zip(seconds, [5, 10, 15, 5, 10], strict=True):
        assert least <= pause < 2 * least
