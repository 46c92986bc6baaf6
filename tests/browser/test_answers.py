"""What is stored is what the person meant."""

import pytest
from playwright.sync_api import expect

from experiments.models import Event, Judgement, Participant, Step
from experiments.tasks.rating.models import ScratchpadEvent
from tests.browser.pages import (
    PHONE,
    arrive_at,
    button,
    heading,
    inspect,
    open_link,
    resume,
    slide,
)
from tests.browser.touch import Fingers
from tests.support.services import wait_until

HOUR_MS = 3_600_000


def readings(page):
    return page.locator(".reading").all_inner_texts()


def point_on(page, key, value):
    box = page.locator(f"input[name='{key}']").bounding_box()
    return box["x"] + 14 + (box["width"] - 28) * value / 100, box["y"] + 22


def move_the_clock(page, ms):
    """For this page and those that follow it."""
    script = f"{{ const now = Date.now; Date.now = () => now() + {ms}; }}"
    page.add_init_script(script)
    page.evaluate(f"() => {script}")


def test_a_slider_answers_taps_and_drags_but_no_scroll_and_nothing_once_sent(new_page, study):
    page = resume(new_page(**PHONE), arrive_at("rate", study))
    fingers = Fingers(page)
    fingers.answer("win", 20)
    for key in ("win", "draw"):
        for across, down in ((0, 60), (-25, -60)):
            fingers.scroll_to(page.locator(f"input[name='{key}']"))
            before = page.evaluate("scrollY")
            fingers.swipe(point_on(page, key, 83), across, down)
        assert key == "draw" or page.evaluate("scrollY") > before
    assert readings(page) == ["20", "Not answered yet"]

    start, end = point_on(page, "draw", 10), point_on(page, "draw", 73)
    fingers.swipe(start, across=end[0] - start[0], down=8)
    expect(page.locator(".reading").last).to_have_text("73")
    fingers.touch("touchStart", *end)
    fingers.touch("touchMove", *start)
    expect(page.locator(".reading").last).to_have_text("10")
    fingers.device.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    page.locator("input[name='draw']").press("PageDown")
    assert readings(page) == ["20", "73"]

    page.context.set_offline(True)
    fingers.press("Continue")
    expect(page.locator("#offline")).not_to_be_empty()
    page.touchscreen.tap(*point_on(page, "draw", 5))
    page.mouse.click(*point_on(page, "draw", 5))
    fingers.swipe(point_on(page, "draw", 5), across=100)
    assert readings(page) == ["20", "73"]
    page.context.set_offline(False)
    heading(page, "Game 2 of 3")
    assert list(Judgement.objects.values_list("win", "draw")) == [(20, 73)]


def test_a_mouse_drags_a_slider_and_keys_refine_it(new_page, study):
    page = resume(new_page(), arrive_at("rate", study))
    slide(page, "win", 10)
    page.mouse.down()
    page.mouse.move(*point_on(page, "win", 60))
    page.mouse.up()
    page.mouse.move(*point_on(page, "win", 90))
    page.keyboard.press("ArrowRight")
    page.reload()
    expect(page.locator(".reading")).to_have_text(["61", "Not answered yet"])

    page.context.set_offline(True)
    button(page, "Withdraw").click()
    button(page, "Yes, withdraw").click()
    expect(page.get_by_role("slider").first).to_be_disabled()


def test_the_ticks_of_consent_survive_a_reload(new_page, study):
    page = new_page()
    open_link(page, study.entry_path)
    page.get_by_role("checkbox").first.check()
    page.reload()
    expect(page.locator("input:checked")).to_have_count(1)


def test_the_quiz_shows_a_table_and_survives_a_reload(new_page, make_study):
    study = make_study()
    quiz = study.blocks.get(key="quiz")
    quiz.texts["quiz"] = "| Piece | Player |\n|---|---|\n| Circle | First |"
    quiz.save()
    page = resume(new_page(), arrive_at("quiz", study))
    expect(page.get_by_role("cell", name="First")).to_have_css("padding-left", "9.6px")
    page.get_by_role("radio").nth(1).check()
    page.get_by_role("checkbox").check()
    page.reload()
    expect(page.locator("input:checked")).to_have_count(2)
    expect(page.get_by_role("radio").nth(1)).to_be_checked()


@pytest.mark.parametrize("moved_ms", [HOUR_MS, -HOUR_MS])
def test_times_are_true_or_empty_when_the_clock_moves(new_page, study, moved_ms):
    page = resume(new_page(), arrive_at("think", study))
    page.wait_for_timeout(1000)
    page.locator(".cell").nth(0).click()
    move_the_clock(page, moved_ms)
    page.locator(".cell").nth(1).click()
    page.reload()
    page.locator(".cell").nth(2).click()
    since_the_reload = page.evaluate("performance.now()")
    button(page, "Continue").click()
    expect(page.get_by_role("slider")).to_have_count(2)

    step = Step.objects.filter(name="think").earliest("number")
    before, moved, reloaded = ScratchpadEvent.objects.values_list("elapsed_ms", flat=True)
    assert max(before, since_the_reload) < reloaded <= step.response_ms
    assert step.response_ms / 1000 < (step.finished_at - step.started_at).total_seconds() + 30
    # A clock that jumps ahead cannot be told from a device that has slept.
    assert moved is None if moved_ms > 0 else before <= moved < before + HOUR_MS / 2


def test_a_study_in_another_language_does_not_pass_for_a_translation(new_page, make_study):
    page = resume(new_page(), arrive_at("think", make_study(language="de")))
    button(page, "Weiter").click()
    expect(page.get_by_role("slider").first).to_be_visible()
    assert not Event.objects.exists()


def test_translation_is_noted_once_a_step_and_is_a_quality_flag(new_page, study, exported):
    page = resume(new_page(), arrive_at("think", study))
    for words in ("Partie 1", "Partie 1 sur 3"):
        page.locator("h1").evaluate("(h1, words) => { h1.firstChild.data = words }", words)
    button(page, "Continue").click()
    slide(page, "win", 7), slide(page, "draw", 93)
    assert Event.objects.count() == 1
    page.evaluate("document.documentElement.lang = 'fr'")
    button(page, "Continue").click()
    heading(page, "Game 2 of 3")
    noted = Event.objects.filter(step__finished_at__isnull=False).values_list("step__name", "kind")
    assert list(noted) == [("think", "translated"), ("rate", "translated")]
    assert "translated" in set(exported(study, "quality_flags").sign)


def test_a_browser_that_is_too_old_is_told_before_consent(new_page, study):
    page = new_page(**PHONE)
    page.add_init_script("delete window.HTMLDialogElement")
    page.goto(study.entry_path)
    expect(page.locator("main")).to_contain_text("This browser is too old")
    inspect(page, "too-old")
    expect(page.get_by_role("checkbox")).to_have_count(0)
    assert not Participant.objects.exists()


@pytest.mark.parametrize(
    "before",
    ["await send()", "outbox.flush()"],
    ids=["on a reply", "after a flush of nothing"],
)
def test_the_outbox_sends_a_write_that_comes_just_as_it_runs_empty(new_page, study, before):
    page = resume(new_page(), arrive_at("think", study))
    page.evaluate(
        """async () => {
            const { Outbox } = await import("/static/participant/outbox.js");
            const { page } = await import("/static/participant/page.js");
            const outbox = new Outbox(page.api, "another", () => {});
            const send = (key = "first") =>
                outbox.send("events/", { events: [{ kind: "hidden", step: 1, key }] });
            BEFORE;
            send("last");
        }""".replace("BEFORE", before)
    )
    wait_until(Event.objects.filter(key="last").exists, seconds=15)
