"""Every task's screens in a pseudo-language that runs right to left."""

import os

import pytest
from playwright.sync_api import expect

from experiments.recruiting.links import preview_path
from groundwork.languages.catalogues import translate
from tests.browser.pages import look_at, resume
from tests.support.designs import invent, playing, rating, watching
from tests.support.languages import PSEUDO, pseudo, pseudo_language
from tests.support.players import Rival
from tests.support.positions import RED_WINS, positions
from tests.support.services import wait_until

# Somebody who keeps pictures also gets them in German, and on a wide screen.
_FOR_PICTURES = "FIRSTPLAY_TEST_SCREENSHOTS" in os.environ
_DIRECTIONS = {PSEUDO: "rtl", "de": "ltr"} if _FOR_PICTURES else {PSEUDO: "rtl"}
_WIDTHS = (1280, 360) if _FOR_PICTURES else (360,)
# Notes every word in Latin letters that the page ever holds, even for a moment or unseen.
_NOTE_LATIN = """new MutationObserver(() => {
  const named = ["aria-label", "aria-valuetext", "title", "placeholder", "alt"].flatMap((name) =>
    [...document.querySelectorAll(`[${name}]`)].map((element) => element.getAttribute(name)));
  const words = [document.title, document.body?.textContent, ...named].join(" ");
  const found = words.match(/[A-Za-z]+|[{}]/g);
  if (found) sessionStorage.latin = found.join(" ");
}).observe(document, { subtree: true, childList: true, characterData: true, attributes: true })"""
_CUT_OFF = """() => [...document.querySelectorAll("main *, footer *")].filter((element) => {
  const box = element.getBoundingClientRect();
  return box.width > 1 && (box.left < 0 || box.right > innerWidth);
}).map((element) => element.outerHTML.slice(0, 80))"""


def every_task(make_blocks, language):
    word = pseudo("Word") if language == PSEUDO else "Wort"
    options = [f"{word} 1", f"{word} 2"]
    items = [
        {"key": "n", "kind": "number", "prompt": word, "least": 1, "most": 9, "required": True},
        {"key": "c", "kind": "choices", "prompt": word, "options": [*options]},
        {"key": "l", "kind": "likert", "prompt": word, "statements": [*options]},
        {"key": "t", "kind": "text", "prompt": word, "prefer_not_to_say": True},
    ]
    check = {"prompt": word, "options": [*options], "answer": 1, "explanation": word}
    paid = {"feedback": True, "bonus": "0.10", "scratchpad": True}
    return make_blocks(
        {"key": "page", "task": "page", "text": word},
        {"key": "quiz", "task": "quiz", "items": [check]},
        rating(games=["4x5, 4 (P2 K3)"], think_limit_seconds=200),
        invent(),
        playing(move_limit_seconds=200),
        watching(),
        positions(RED_WINS, key="choice", response="choice", instructions=True, **paid),
        positions(RED_WINS, key="ahead", response="ahead"),
        {"key": "survey", "task": "questionnaire", "items": items},
        language=language,
        title=word,
        contact=word,
        currency="EUR",
    )


class Tour:
    """Answers go over HTTP, which is quicker, and the browser looks at each kind of screen."""

    def __init__(self, page, language):
        self.page = page
        self.language = language
        self.seen = []

    def look(self, name):
        self.page.get_by_role("heading", level=1).wait_for()
        self.seen.append(name)
        for width in _WIDTHS:
            self.page.set_viewport_size({"width": width, "height": 800})
            look_at(self.page, f"{self.language}-{len(self.seen):02}-{name}")
            assert self.page.evaluate(_CUT_OFF) == [], name
        if self.language == PSEUDO:
            assert self.page.evaluate("sessionStorage.latin") is None, name

    def go_on(self, person, until):
        step = person.step
        shown = []
        while step and step["name"] != until:
            if (step["block"], step["name"]) not in shown:
                shown.append((step["block"], step["name"]))
                self.page.reload()
                self.look(step["name"])
            step = person.advance(step, **answer_to(step))


def answer_to(step):
    if step["name"] == "create":
        return {"board_size": "6 × 7", "rules": "4"}
    return {"cells": [5], "ahead": 10} if "response" in step else {}


def check_the_board_is_not_mirrored(page):
    cells = page.locator(".cell")
    assert cells.nth(0).bounding_box()["x"] < cells.nth(1).bounding_box()["x"]
    cells.nth(0).press("ArrowRight")
    expect(cells.nth(1)).to_be_focused()


def check_a_slider_starts_where_its_first_label_is(page, direction):
    slider = page.locator(".slider").first
    track = slider.locator(".track")
    low = slider.locator(".anchors > *").first.bounding_box()
    middle = track.bounding_box()["x"] + track.bounding_box()["width"] / 2
    assert (low["x"] > middle) == (direction == "rtl")
    track.click(position={"x": 14, "y": 22})
    expect(slider.locator("input")).to_have_value("100" if direction == "rtl" else "0")
    slider.locator("input").press("ArrowRight")
    expect(slider.locator("input")).to_have_value("99" if direction == "rtl" else "1")


def play_a_match(tour, person, server):
    tour.page.reload()
    tour.look("lobby")
    partner = Rival(person.study).join().go_to("lobby")
    wait_until(lambda: partner.live and partner.step["name"] == person.step["name"] == "read")
    tour.go_on(person, "play")
    match = partner.go_to("play").step["match"]["id"]
    tour.page.reload()
    partner.act("offer", match=match, number=1)
    expect(tour.page.locator(".offer button")).to_have_count(2)
    tour.look("match")
    with partner.socket(server.url) as socket:
        refusal = socket.send("offer", match=match, number=2)["detail"]
    assert refusal == translate("Your offer of a draw is still open.", tour.language)
    partner.act("surrender", match=match)


@pytest.mark.parametrize(("language", "direction"), _DIRECTIONS.items())
def test_every_screen_is_in_the_language_and_fits(
    new_page, server, make_blocks, language, direction
):
    with pseudo_language():
        study = every_task(make_blocks, language)
        page = new_page(width=360)
        page.add_init_script(_NOTE_LATIN)
        tour = Tour(page, language)
        page.goto(preview_path(study, ""))
        page.locator("button.primary").click()
        tour.look("consent")
        expect(page.locator("html")).to_have_attribute("dir", direction)

        person = Rival(study).join()
        resume(page, person)
        tour.go_on(person, "rate")
        page.reload()
        page.locator("form button.primary").click()
        check_a_slider_starts_where_its_first_label_is(page, direction)
        tour.look("sliders")
        tour.go_on(person, "create")
        page.reload()
        check_the_board_is_not_mirrored(page)
        tour.go_on(person, "lobby")
        play_a_match(tour, person, server)
        tour.go_on(person, None)
        page.reload()
        tour.look("exit")
    assert {"quiz", "think", "review", "suggest", "feedback", "survey", "debrief"} < {*tour.seen}
