"""A study of several blocks, each with its own script, words and live connection."""

import pytest
from playwright.sync_api import expect

from experiments.design.lifecycle import open_study
from experiments.models import Judgement, Participant
from tests.browser.pages import PHONE, button, heading, inspect, open_link, pieces, slide, tick_all
from tests.support.designs import page as page_block
from tests.support.designs import playing, watching
from tests.support.services import wait_until


def press(page, name):
    button(page, name).click()


def win_a_match(winner, loser):
    for page in (winner, loser):
        press(page, "I am ready")
    press(loser, "Surrender")
    press(loser, "Yes, surrender")
    expect(winner.locator(".state")).to_have_text("You won. Your opponent surrendered.")


def judge_a_match(page):
    press(page, "Continue")
    expect(button(page, "Start")).to_be_visible()
    press(page, "Continue")
    for key in ("fun", "skill"):
        slide(page, key, 60)
        press(page, "Continue")


def watch_a_match(page):
    press(page, "Watch the match")
    for stop in range(3):
        expect(page.locator(".left")).to_have_text("Clicks left: 1")
        if stop == 0:
            inspect(page, "blocks-suggest")
        page.locator(".cell").nth(min({*range(9)} - pieces(page).keys())).click()
        press(page, "Continue")


@pytest.mark.parametrize("reloads", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_two_people_go_through_a_page_two_play_blocks_and_a_watch_block(
    new_page, make_blocks, reloads
):
    second = playing("second", games_from="first", ask="fun", instructions=False, win_bonus="0.70")
    study = make_blocks(
        page_block(),
        playing("first", ask="nothing"),
        second | {"texts": {"lobby.title": "Another opponent"}},
        watching(games_from="second", ask="nothing", instructions=False, clicks=1),
        opened=False,
    )
    wait_until(lambda: not study.jobs.filter(status="active").exists())  # the server takes some
    open_study(study)
    phone = new_page(**PHONE)
    laptop = new_page()
    pages = [phone, laptop]
    progress = []

    def enter_block(page, title, name):
        heading(page, title)
        if reloads:
            page.reload()
            heading(page, title)
            inspect(page, f"blocks-{name}")
        if page is phone:
            progress.append(float(page.locator("progress").get_attribute("value")))

    for page in pages:
        open_link(page, study.entry_path)
        tick_all(page, lambda box: box.click())
        press(page, "Take part")
        enter_block(page, "A pause", "page")
        press(page, "Continue")
        enter_block(page, "Instructions", "instructions")
        press(page, "Continue")
    win_a_match(phone, laptop)

    press(phone, "Continue")
    enter_block(phone, "Another opponent", "lobby")
    press(laptop, "Continue")
    win_a_match(phone, laptop)

    for page in pages:
        judge_a_match(page)
        expect(button(page, "Watch the match")).to_be_visible()
        enter_block(page, "Match 1 of 1", "watch")
        watch_a_match(page)
        enter_block(page, "About this study", "debrief")
        press(page, "Finish")
        heading(page, "Thank you")
    expect(phone.get_by_text("a bonus of 1.20 USD")).to_be_visible()
    inspect(phone, "blocks-exit")
    assert progress == sorted(set(progress))
    assert [person.exit for person in Participant.objects.all()] == ["completed"] * 2
    assert [judgement.fun for judgement in Judgement.objects.all()] == [60, 60]
