"""A questionnaire of every kind, and a step with a limit."""

from datetime import timedelta

from django.db.models import F
from playwright.sync_api import expect

from experiments.models import Step
from tests.browser.pages import PHONE, button, heading, in_view, inspect, resume
from tests.support.designs import EVERY_KIND, questionnaire, rating
from tests.support.people import Person


def test_every_kind_by_keyboard_on_a_narrow_page(new_page, make_blocks):
    person = Person(make_blocks(questionnaire(items=EVERY_KIND), people=1)).join()
    page = resume(new_page(**PHONE), person)

    def press(keys):
        for key in keys.split():
            page.keyboard.press(key)

    press("Tab 1 7 , 5 Enter")
    expect(page.locator(".unanswered")).to_have_count(4)
    press("Space Tab Space Tab Space")  # the focus has gone to the first statement
    press("Tab ArrowDown Tab Tab Space Tab Enter")  # a point of the next scale; a slider, cleared
    page.get_by_label("ripe cherry").fill("dark red")
    page.get_by_label("Anything else?").fill("This goes when I decline.")
    press("Tab Space")
    page.get_by_label("Prefer not to say").first.check()
    page.get_by_label("rechts").press("Space")
    for game in ("Go", "Tic-tac-toe"):
        page.get_by_label(game, exact=True).press("Space")
    page.reload()
    button(page, "Continue").press("Enter")
    age = page.get_by_label("How old")
    refusal = page.locator(".field", has=age).locator(".error")
    expect(refusal).to_have_text("Please enter no less than 18.")
    in_view(refusal)
    expect(age).to_be_focused()
    inspect(page, "questionnaire")
    age.fill("18,5")
    press("Enter")
    heading(page, "About this study")

    rows = {row.statement or row.question: row for row in person.row.survey_answers.all()}
    assert {name: row.choice for name, row in rows.items() if row.choice} == {
        **{"hand": "rechts", "played": "ttt go", "rules": "2"},
        **{"calm": "1", "trap": "1", "tired": "1"},
    }
    assert (rows["age"].number, rows["effort"].value, rows["notes"].text) == (18.5, None, "")
    assert [name for name, row in rows.items() if row.declined] == ["notes"]


def test_a_clock_outlasts_a_reload_and_ends_the_step_even_offline(new_page, make_blocks, exported):
    study = make_blocks(rating(think_limit_seconds=600, scratchpad=False, instructions=False))
    person = Person(study).join()
    page = new_page(**PHONE)
    page.clock.install()
    resume(page, person)
    clock = page.locator(".limit")
    expect(clock).to_contain_text("Time left: 5")
    assert not page.locator(".board").count()
    inspect(page, "limit")
    Step.objects.update(first_sent_at=F("first_sent_at") - timedelta(seconds=300))
    page.reload()
    expect(clock).to_contain_text("Time left: 2")

    page.context.set_offline(True)
    Step.objects.update(first_sent_at=F("first_sent_at") - timedelta(seconds=300))
    page.clock.fast_forward(300_000)
    expect(clock).to_have_text("The time is up.")
    expect(page.locator(".rules")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.get_by_role("slider")).to_have_count(2)
    expect(clock).to_have_count(0)
    assert list(exported(study, "steps").timed_out) == [True, False]
