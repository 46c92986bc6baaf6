"""What people do on the pages."""

import os

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, expect

from experiments.tasks.quiz.models import QuizItem
from tests.support.people import Person

PHONE = {"width": 360, "height": 740, "has_touch": True, "is_mobile": True}
_AXE = {"resultTypes": ["violations"], "preload": False}
# A new screen ignores clicks for a moment, which would cost every test that moment on each screen.
_SETTLE_AT_ONCE = """addEventListener("animationstart", ({ target }) => {
    if (!window.settlesSlowly) target.getAnimations().forEach((animation) => animation.finish());
})"""


def inspect(page, name):
    """Check width and accessibility; with FIRSTPLAY_TEST_SCREENSHOTS, keep a picture."""
    look_at(page, name)
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("async options => (await axe.run(options)).violations", _AXE)
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    assert not serious, [(one["id"], one["nodes"][0]["html"]) for one in serious]


def inspect_both(page, name):
    """For admin. axe is slow, so it sees the narrow page, where more can go wrong."""
    for width, check in ((360, inspect), (1280, look_at)):
        page.set_viewport_size({"width": width, "height": 800})
        check(page, name)


def look_at(page, name):
    page.wait_for_load_state()
    if folder := os.environ.get("FIRSTPLAY_TEST_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}-{page.viewport_size['width']}.png", full_page=True)
    width = page.evaluate("document.documentElement.scrollWidth")
    assert width <= page.viewport_size["width"], f"{name} scrolls sideways"


def link(page, name):
    return page.locator("#content").get_by_role("link", name=name, exact=True).first


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def in_view(target):
    expect(target).to_be_in_viewport(ratio=0.99)


def open_link(page, link, title="Pilot"):
    page.add_init_script(_SETTLE_AT_ONCE)
    page.goto(link)
    heading(page, title)


def consent(page, link, hit=Locator.click):
    open_link(page, link)
    tick_all(page, hit)
    hit(button(page, "Take part"))
    heading(page, "Instructions")


def tick_all(page, hit):
    for box in page.get_by_role("checkbox").all():
        if not box.is_checked():
            hit(box)


def answer_quiz(page, wrongly=False, hit=Locator.click):
    heading(page, "A quick check")
    for item in QuizItem.objects.all():
        options = page.locator(f"input[name='{item.pk}']")
        if options.count():
            hit(options.nth(item.answer % len(item.choices) if wrongly else item.answer - 1))
    tick_all(page, hit)
    hit(button(page, "Continue"))


def arrive_at(step, study):
    return Person(study).join().go_to(step)


def resume(page, person):
    """Open the page of somebody who has come this far over HTTP, which is quicker."""
    page.add_init_script(_SETTLE_AT_ONCE)
    page.goto(person.api.removeprefix("/api"))
    page.get_by_role("heading", level=1).wait_for()
    return page


def start_first_game(page, link):
    consent(page, link)
    button(page, "Continue").click()
    answer_quiz(page)
    expect(page.locator(".rules")).to_be_visible()


def slide(page, key, value, by="click"):
    """Press the track where `value` lies."""
    slider = page.locator(f"input[name='{key}']")
    track = page.locator(".track", has=slider)
    x = 14 + (track.bounding_box()["width"] - 28) * value / 100
    getattr(track, by)(position={"x": x, "y": 22})
    expect(slider).to_have_value(str(value))


def pieces(page):
    on_the_board = page.locator(".cell:not(.block-picker .cell)")
    cells = on_the_board.evaluate_all("cells => cells.map(cell => cell.dataset.piece)")
    return {cell: piece for cell, piece in enumerate(cells) if piece}


def log_in(page, user):
    user.set_password("a long password")
    user.save()
    page.goto("/admin/")
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill("a long password")
    button(page, "Log in").click()
    return page
