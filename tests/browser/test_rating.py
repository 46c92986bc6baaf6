import re
from datetime import timedelta

import pytest
from django.db.models import F
from playwright.sync_api import expect

from experiments.models import Event, Judgement, Participant, Step
from experiments.tasks.rating.models import ScratchpadEvent
from tests.browser.pages import (
    PHONE,
    answer_quiz,
    arrive_at,
    button,
    consent,
    heading,
    in_view,
    inspect,
    open_link,
    pieces,
    resume,
    slide,
    start_first_game,
)
from tests.browser.touch import SIDEWAYS, BadNetwork, Fingers, Mouse
from tests.support.services import wait_until

OFFLINE = re.compile("connection is down")


@pytest.mark.parametrize(
    ("condition", "device", "use", "answers"),
    [
        pytest.param("outcome", {}, Mouse, {"win": 50, "draw": 20}, marks=pytest.mark.slow),
        pytest.param("outcome", SIDEWAYS, Fingers, {"win": 7, "draw": 35}, marks=pytest.mark.slow),
        ("fun", PHONE, Fingers, {"fun": 50}),
    ],
    ids=["desktop", "sideways", "upright"],
)
def test_a_whole_study_with_a_reload_and_a_dropped_connection(
    new_page, make_study, exported, condition, device, use, answers
):
    study = make_study(condition, ["4x12, 4 (P2 2p)", "infxinf, 5"], think_seconds=1, contact="us")
    study.exits.filter(reason="completed").update(code="C0DE", return_url="https://example.org/")
    page = new_page(**device)
    hands = use(page)
    network = BadNetwork(page, seed=1) if use is Fingers else None
    open_link(page, study.entry_path)
    hands.press("Take part")
    expect(page.get_by_text("tick all three")).to_be_visible()
    inspect(page, "consent")
    consent(page, study.entry_path, hands.hit)
    inspect(page, "instructions")
    hands.press("Continue")
    answer_quiz(page, wrongly=True, hit=hands.hit)
    expect(page.get_by_text("Attempt 2 of 3")).to_be_visible()
    inspect(page, "quiz")
    answer_quiz(page, hit=hands.hit)

    for game in (1, 2, 3):
        heading(page, f"Game {game} of 3")
        for cell in (4, 5):
            hands.click(cell)
        page.reload()
        heading(page, f"Game {game} of 3")
        assert pieces(page) == {4: "blue", 5: "red"}
        inspect(page, f"think{game}")
        hands.press("Continue")

        expect(page.get_by_role("slider")).to_have_count(len(answers))
        expect(page.locator(".board")).to_have_count(0)
        in_view(page.locator(".slider").first)
        hands.press("Continue")
        expect(page.locator(".unanswered")).to_have_count(len(answers))
        if game == 1:
            inspect(page, "unanswered")
        for key, value in answers.items():
            hands.answer(key, value)
        if game == 1:
            inspect(page, "rate")
            page.evaluate("window.settlesSlowly = true")
            button(page, "Continue").dblclick()
            continue
        page.context.set_offline(game == 2)
        hands.press("Continue")
        if game == 2:
            expect(page.get_by_text(OFFLINE)).to_be_visible()
            inspect(page, "offline")
            assert Judgement.objects.count() == 1
            page.context.set_offline(False)

    heading(page, "Invent a game")
    page.get_by_label("Board size").fill("3 by 7, with 4 in a row")
    expect(page.locator(".cell")).to_have_count(21)
    hands.click(20)
    page.get_by_label("Rules: how").fill("<b>Corners</b> win")
    page.reload()
    expect(page.locator(".cell")).to_have_count(21)
    assert pieces(page) == {20: "blue"}
    inspect(page, "create")
    hands.press("Continue")
    expect(page.locator(".rules")).to_contain_text("<b>Corners</b> win")
    for key in answers:
        hands.answer(key, 100)
    hands.press("Continue")

    heading(page, "A few last questions")
    for slider in page.get_by_role("slider").all():
        if use is Mouse:
            slider.press("ArrowRight")
        else:
            hands.answer(slider.get_attribute("name"), 50)
    page.get_by_label("How did you arrive").fill("By thinking")
    inspect(page, "survey")
    hands.press("Continue")
    heading(page, "About this study")
    hands.press("Finish")
    expect(page.locator("[translate=no]")).to_have_text("C0DE")
    page.reload()
    expect(page.get_by_role("link")).to_have_attribute("href", "https://example.org/")
    inspect(page, "exit")

    wait_until(lambda: not study.jobs.filter(status="active").exists())
    rows = exported(study, "judgements")
    assert rows[list(answers)].to_dict("records") == [answers] * 3
    assert set(rows.status) == {"completed"}
    assert rows.model_payoff.notna().all()
    assert (rows.think_ms >= 900).all()
    assert list(exported(study, "scratchpad_events").action) == ["place"] * 6 + ["resize", "place"]
    assert exported(study, "created_games").rules.item() == "<b>Corners</b> win"
    survey = exported(study, "survey_answers")
    assert (list(survey.value.dropna()), list(survey.text.dropna())) == ([50] * 6, ["By thinking"])
    assert exported(study, "events").empty, "A reload is no change of tab"
    assert not network or network.faults == {"dropped", "unanswered"}


def test_the_scratchpad_by_keyboard(new_page, study):
    page = new_page(height=400)
    consent(page, study.entry_path)
    for key in ("Tab", "Enter", "ArrowRight", "Space", "Enter", "Enter", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    assert pieces(page) == {0: "blue", 1: "blue", 6: "red"}
    expect(page.locator("#announcer")).to_contain_text("Row 2, column 2: red diamond")

    page.keyboard.press("Tab")
    page.keyboard.press("Space")  # presses Swap colour, once
    expect(page.locator(".turn")).to_have_text("Next piece: red diamond")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")  # presses Undo
    assert pieces(page) == {0: "blue", 1: "blue"}
    page.locator(".cell").nth(6).click()
    page.locator(".cell").nth(7).click()
    button(page, "Undo").click()
    scrolled = page.evaluate("scrollY")
    page.keyboard.press("Space")  # it neither presses a clicked button nor scrolls
    page.wait_for_timeout(300)
    assert (len(pieces(page)), page.evaluate("scrollY")) == (3, scrolled)
    page.keyboard.press("Enter")
    assert pieces(page) == {0: "blue", 1: "blue"}
    button(page, "Clear").press("Enter")
    expect(page.locator(".turn")).to_have_text("Next piece: blue circle")

    wait_until(lambda: ScratchpadEvent.objects.count() == 12)
    log = ScratchpadEvent.objects.all()
    actions = "place swap place place swap undo place place undo swap undo clear"
    assert " ".join(event.action for event in log) == actions
    assert [event.elapsed_ms for event in log] == sorted(event.elapsed_ms for event in log)

    for key in ("Tab", "Space"):
        page.keyboard.press(key)
    heading(page, "A quick check")
    assert ScratchpadEvent.objects.count() == 12
    expect(page.locator("#announcer")).to_be_empty()


def test_the_largest_board_fits_a_phone(new_page, make_study):
    study = make_study(codes=["25x25, 5"])
    study.blocks.get(key="rating").anchors.clear()
    page = resume(new_page(**PHONE), arrive_at("think", study))
    assert page.locator(".board").bounding_box()["width"] <= 360
    inspect(page, "largest")


def seconds_left(page):
    return int(re.search(r"\d+", page.get_by_role("timer").inner_text())[0])


def test_a_reload_keeps_the_remaining_wait(new_page, make_study):
    page = new_page()
    start_first_game(page, make_study(think_seconds=60).entry_path)
    expect(button(page, "Continue")).to_be_disabled()
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r" (5[0-8]|[1-4]\d) s"))
    before = seconds_left(page)
    page.reload()
    assert 0 < seconds_left(page) <= before


def test_a_late_reply_does_not_use_up_the_wait(new_page, make_study):
    page = resume(new_page(), arrive_at("quiz", make_study(think_seconds=60)))

    def arrive_a_minute_late(route):
        route.fetch()
        Step.objects.update(started_at=F("started_at") - timedelta(minutes=1))
        route.continue_()

    page.route("**/steps/2/", arrive_a_minute_late)
    answer_quiz(page)
    expect(page.get_by_role("timer")).to_contain_text(re.compile(r" (60|5\d) s"))


def test_a_tab_catches_up_with_another_when_it_is_shown_again(new_page, study):
    person = arrive_at("think", study)
    first, second = resume(new_page(), person), resume(new_page(), person)
    second.locator(".cell").nth(2).click()
    wait_until(ScratchpadEvent.objects.exists)
    first.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(first.locator(".cell").nth(2)).to_have_attribute("data-piece", "blue")


def test_an_answer_outlives_a_dead_server_and_a_closed_tab(new_page, server, study):
    page = resume(new_page(), arrive_at("rate", study))
    slide(page, "win", 7), slide(page, "draw", 93)
    server.kill(server.processes[-1])
    button(page, "Continue").click()
    expect(page.get_by_text(OFFLINE)).to_be_visible()
    link, later = page.url, page.context.new_page()
    page.close()
    server.serve(port=int(server.url.rpartition(":")[2]))
    later.goto(link)
    heading(later, "Game 2 of 3")
    assert list(Judgement.objects.values_list("win", "draw")) == [(7, 93)]


def test_a_lost_reply_stores_nothing_twice(new_page, study):
    page, seen = new_page(), set()

    def lose_the_first_reply(route):
        request = (route.request.url, route.request.post_data)
        reply = route.fetch()
        route.fulfill(response=reply) if request in seen else route.abort()
        seen.add(request)

    page.route("**/api/**", lose_the_first_reply)
    start_first_game(page, study.entry_path)
    page.locator(".cell").first.click()
    button(page, "Continue").click()
    slide(page, "win", 7), slide(page, "draw", 93)
    button(page, "Continue").click()
    heading(page, "Game 2 of 3")
    assert [rows.objects.count() for rows in (Participant, ScratchpadEvent, Judgement)] == [1, 1, 1]


def test_two_people_share_a_browser_and_a_return_takes_over(new_page, make_study):
    link = make_study(recruiter="other", person_param="PID").entry_path
    first = new_page()
    start_first_game(first, f"{link}?PID=one-of-two-people")
    consent(first.context.new_page(), f"{link}?PID=two-of-two-people")
    first.reload()
    heading(first, "Game 1 of 3")

    again = first.context.new_page()
    again.goto(f"{link}?PID=ONE-OF-TWO-PEOPLE")
    inspect(again, "return")
    button(again, "Continue where I left off").click()
    heading(again, "Game 1 of 3")
    button(first, "Continue").click()
    expect(first.get_by_text("This link no longer works")).to_be_visible()
    assert Participant.objects.count() == 2


def test_pastes_and_tab_changes_are_logged_and_withdrawal_asks_first(new_page, make_study):
    study = make_study(codes=[])
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    resume(page, arrive_at("create", study))
    page.evaluate("navigator.clipboard.writeText('twelve chars')")
    page.get_by_label("Rules: how").press("ControlOrMeta+v")
    page.evaluate(  # a headless tab is never really hidden
        """Object.defineProperty(document, "visibilityState", { value: "hidden" });
        document.dispatchEvent(new Event("visibilitychange"))"""
    )
    button(page, "Withdraw").click()
    inspect(page, "withdraw")
    button(page, "Stay in the study").press("Space")
    button(page, "Withdraw").click()
    button(page, "Yes, withdraw").click()
    expect(page.get_by_text("You have withdrawn")).to_be_visible()
    assert list(Event.objects.values_list("kind", "field", "characters")) == [
        ("paste", "rules", 12),
        ("hidden", "", None),
    ]
    assert not ScratchpadEvent.objects.exists()
