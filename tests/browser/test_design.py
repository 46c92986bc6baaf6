"""A researcher builds a study of several blocks by clicking, and people go through it."""

import re

import pytest
from playwright.sync_api import expect

from experiments.models import Judgement, Participant, Study
from groundwork.jobs.models import Job
from tests.browser.pages import (
    PHONE,
    button,
    heading,
    inspect_both,
    link,
    log_in,
    open_link,
    pieces,
    slide,
    tick_all,
)
from tests.support.forms import block_url
from tests.support.services import wait_until

GAMES = ["3x3, 3", "3x4, 3"]


def card(page, key):
    return page.get_by_role("region", name=f"Block {key}", exact=True)


def add_block(page, title, key, typed, games_from=None):
    """Leave its form open, with `typed` filled in by label."""
    if not button(page, title).is_visible():
        page.get_by_text("Add a block").click()
    button(page, title).click()
    page.get_by_label("Short name of the block").fill(key)
    page.get_by_text("More settings").click()
    page.get_by_label("What people judge").select_option("fun")
    page.get_by_label("Begin with the instructions").uncheck()
    for label, value in typed.items():
        page.get_by_label(label).fill(value)
    if games_from:
        take_games_from(page, games_from)


def take_games_from(page, key):
    page.get_by_label("Where the games come from").select_option(
        label=f"The same games as in “{key}”"
    )
    expect(page.get_by_label("Games for everybody")).to_be_hidden()


def save(page):
    button(page, "Save").click()
    expect(page.get_by_text("Saved the block")).to_be_visible()


def build(page):
    link(page, "New study").click()
    link(page, "New empty study").click()
    page.get_by_label("Title").fill("Pilot")
    button(page, "Create the study").click()
    link(page, "Settings").click()
    page.get_by_role("heading", name="Model").click()
    page.get_by_label("Simulated matches of each game").fill("10")
    button(page, "Save").click()
    link(page, "Design").click()

    add_block(page, "Rate games", "before", {"Least seconds to think": "0"})
    page.get_by_label("Games", exact=True).fill("; ".join(GAMES))
    page.keyboard.press("Enter")
    expect(page.locator(".chosen img")).to_have_count(2)
    save(page)
    waits = {"Least seconds to read": "0", "Least seconds to look back": "0"}
    add_block(page, "Play live", "matches", waits, "before")
    save(page)
    quick = {
        "Matches of each game": "1",
        "Seconds between moves": "0",
        "Clicks at each stop": "1",
        "Least seconds to read": "0",
        "Least seconds at each stop": "0",
    }
    add_block(page, "Watch and predict", "watching", quick, "before")
    save(page)

    button(card(page, "before"), "Copy").click()
    for place in (3, 4):
        button(card(page, "before-2"), "Move down").click()
        expect(page.get_by_text(f"to place {place}.")).to_be_visible()
    card(page, "before-2").get_by_role("link", name="Edit").click()
    page.get_by_label("Short name of the block").fill("after")
    take_games_from(page, "before")
    save(page)
    expect(page.locator(".block h2 code")).to_have_text(["before", "matches", "watching", "after"])


def answer(page, **values):
    for key, value in values.items():
        slide(page, key, value)
    button(page, "Continue").click()


def rate(page, fun):
    for number in (1, 2):
        heading(page, f"Game {number} of 2")
        button(page, "Continue").click()
        answer(page, fun=fun + number)


def play(winner, loser):
    for number in (1, 2):
        for page in (winner, loser):
            heading(page, f"Match {number} of 2")
            button(page, "I am ready").click()
        button(loser, "Surrender").click()
        button(loser, "Yes, surrender").click()
        for page in (winner, loser):
            button(page, "Continue").click()
            expect(button(page, "Start")).to_be_visible()
            button(page, "Continue").click()
            answer(page, fun=50 + number)
            answer(page, skill=60)


def watch(page):
    for number in (1, 2):
        button(page, "Watch the match").click()
        for _ in range(3):
            expect(page.locator(".left")).to_have_text("Clicks left: 1")
            page.locator(".cell").nth(min({*range(9)} - pieces(page).keys())).click()
            button(page, "Continue").click()
        answer(page, p1_skill=40, p2_skill=60, fun=60 + number)


@pytest.mark.slow
def test_a_researcher_builds_four_blocks_and_one_report_covers_them(new_page, researcher):
    admin = log_in(new_page(), researcher)
    build(admin)
    wait_until(lambda: not Job.objects.filter(status="active").exists())
    admin.reload()
    inspect_both(admin, "admin-design-four")
    for _ in range(2):  # the second press is not taken for a double click
        with admin.context.expect_page() as opened:
            button(card(admin, "watching"), "Preview").click()
        expect(button(opened.value, "Watch the match")).to_be_visible()
        opened.value.close()
    link(admin, "Overview").click()
    button(admin, "Open the study").click()
    expect(admin.get_by_text("Opened the study.")).to_be_visible()

    people = [new_page(**PHONE), new_page()]
    for page in people:
        open_link(page, Study.objects.get().entry_path)
        tick_all(page, lambda box: box.click())
        button(page, "Take part").click()
        rate(page, 20)
    play(*people)
    for page in people:
        watch(page)
        rate(page, 80)
        button(page, "Finish").click()
        heading(page, "Thank you")
    humans = Participant.objects.filter(kind="human")
    assert [person.exit for person in humans] == ["completed"] * 2
    judged = set(Judgement.objects.values_list("trial__block__key", "fun"))
    tens = {"before": 20, "matches": 50, "watching": 60, "after": 80}
    assert judged == {(key, fun + number) for key, fun in tens.items() for number in (1, 2)}

    link(admin, "Design").click()
    inspect_both(admin, "admin-design-frozen")
    card(admin, "before").get_by_role("link", name="Change the target").click()
    expect(admin.get_by_label("Least seconds to think")).to_be_disabled()
    inspect_both(admin, "admin-block-frozen")
    admin.get_by_label("Judgements wanted").fill("30")
    save(admin)
    expect(card(admin, "before").get_by_role("definition").last).to_have_text("30")

    link(admin, "Reports").click()
    button(admin, "Analyse").click()
    report = admin.get_by_role("link", name=re.compile(r"^Report \d"))
    expect(report).to_be_visible(timeout=120_000)
    admin.goto(report.get_attribute("href"))
    for words in ("zero-shot", "after playing", "after playing and watching", "watching"):
        expect(admin.locator("body")).to_contain_text(words)


def test_the_design_pages_fit_a_phone_and_take_new_rows(new_page, researcher, make_play):
    page = log_in(new_page(), researcher)
    link(page, "New study").click()
    inspect_both(page, "admin-new-study")
    link(page, "New rating study").click()
    page.get_by_label("Title").fill("Pilot")
    page.get_by_label("Both, as two conditions").check()
    button(page, "Create the study").click()
    page.get_by_text("Add a block").click()
    inspect_both(page, "admin-design")
    card(page, "rating").get_by_role("link", name="Edit").click()
    inspect_both(page, "admin-block")

    button(page, "Untick all").click()
    page.get_by_label("Games", exact=True).fill("5x5, 4")  # saving adds it, even without Add
    page.get_by_label("Games for each person").clear()
    save(page)
    expect(card(page, "rating").locator("figcaption")).to_have_text(["3x3, 3", "5x5, 4"])

    card(page, "survey").get_by_role("link", name="Edit").click()
    button(page, "New item").click()
    item = page.locator(".part").last
    item.get_by_label("Prompt").fill("Anything else?")
    item.get_by_label("Key").fill("else")
    button(page, "Save").click()
    expect(page.get_by_text("A slider needs its three labels.")).to_be_visible()
    inspect_both(page, "admin-items")
    item.get_by_label("Kind").select_option("text")
    save(page)
    expect(card(page, "survey").locator(".items li").last).to_have_text("Anything else?")
    card(page, "invent").get_by_role("link", name="Remove").click()
    inspect_both(page, "admin-remove-block")
    button(page, "Remove the block").click()
    expect(page.locator(".block h2 code")).to_have_text(["quiz", "rating", "survey"])

    page.goto(block_url(make_play(opened=False)))
    button(page, "New set").click()
    game_set = page.locator(".part").last
    game_set.get_by_label("Name of the set").fill("Mine")
    game_set.get_by_label("Games in the set").fill("6x7, 4")
    button(game_set, "Add").click()
    page.get_by_text("Copy stored sets").first.click()
    page.get_by_label("Play set 1").check()
    inspect_both(page, "admin-sets")
    save(page)
    expect(card(page, "play")).to_contain_text("6x7, 4")
    expect(card(page, "play")).to_contain_text("must all have the same number of games")
    inspect_both(page, "admin-design-problem")
    page.goto("/admin/new-study/watch/")
    inspect_both(page, "admin-preset")
