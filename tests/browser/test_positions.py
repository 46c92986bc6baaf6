"""Each response of the task positions, and picking positions in admin."""

from datetime import timedelta

from django.db.models import F
from playwright.sync_api import expect

from experiments.models import Step
from experiments.tasks.positions.models import PositionAnswer
from tests.browser.pages import (
    PHONE,
    button,
    heading,
    in_view,
    inspect,
    inspect_both,
    log_in,
    look_at,
    pieces,
    resume,
    slide,
)
from tests.support.forms import block_url
from tests.support.people import Person
from tests.support.positions import BLUE_WINS, RED_WINS, positions

START = {0: "blue", 1: "blue", 3: "red", 4: "red", 8: "blue"}


def four_responses(make_blocks):
    paid = {"feedback": True, "bonus": "0.10"}
    return make_blocks(
        positions(RED_WINS, key="move", scratchpad=True, instructions=True, **paid),
        positions(RED_WINS, key="clicks", response="clicks", clicks=3, **paid),
        positions(RED_WINS, key="choice", response="choice", think_limit_seconds=600, **paid),
        positions(RED_WINS, key="ahead", response="ahead", **paid),
    )


def cell(page, number):
    return page.locator("form .cell").nth(number)


def confirm(page, hit, name, verdict):
    inspect(page, f"positions-{name}")
    hit(button(page, "Confirm"))
    expect(page.locator(".state")).to_have_text(verdict)
    if name in ("move", "clicks"):
        inspect(page, f"positions-{name}-feedback")
    hit(button(page, "Continue"))
    expect(page.locator(".state")).to_have_count(0)


def answer_all(page, hit, move_slider):
    heading(page, "Instructions")
    expect(page.locator(".prose")).to_contain_text("a bonus of 0.10 USD")
    hit(button(page, "Continue"))
    expect(page.locator(".mover")).to_have_text("You are red, the second player. It is your turn.")
    hit(button(page, "Confirm"))
    expect(page.locator(".unanswered")).to_have_text("Please choose a cell.")
    hit(page.locator(".scratchpad .cell").nth(7))
    hit(cell(page, 6))
    hit(cell(page, 5))
    page.reload()
    heading(page, "Position 1 of 1")
    on_the_scratchpad = {number + 9: colour for number, colour in (START | {7: "red"}).items()}
    assert pieces(page) == START | {5: "red"} | on_the_scratchpad
    confirm(page, hit, "move", "That is right. You have earned 0.10 USD.")
    for number in (5, 6, 6):
        hit(cell(page, number))
    confirm(page, hit, "clicks", "That is not right.")
    expect(cell(page, 2)).to_have_attribute("aria-disabled", "true")
    hit(cell(page, 6))
    confirm(page, hit, "choice", "That is not right.")
    move_slider()
    confirm(page, hit, "ahead", "That is right. You have earned 0.10 USD.")
    stored = PositionAnswer.objects.filter(trial__participant__token=page.url.split("/")[-2])
    assert list(stored.order_by("pk").values_list("cell", "clicks", "ahead")) == [
        (5, [], None),
        (None, [5, 6, 6], None),
        (6, [], None),
        (None, [], 0),
    ]


def test_each_response_by_keyboard_and_on_a_phone(new_page, make_blocks):
    study = four_responses(make_blocks)
    desk = resume(new_page(), Person(study).join())
    answer_all(
        desk, lambda target: target.press("Enter"), lambda: desk.get_by_role("slider").press("Home")
    )
    phone = resume(new_page(**PHONE), Person(study).join())
    answer_all(phone, lambda target: target.tap(), lambda: slide(phone, "ahead", 0, by="tap"))


def test_a_position_is_picked_in_the_explorer_and_drawn_on_the_blocks_page(
    new_page, make_blocks, researcher
):
    study = make_blocks(positions(BLUE_WINS), opened=False)
    page = log_in(new_page(), researcher)
    page.goto("/admin/explorer/?game=3x4,3&moves=5&show=number")
    page.locator(".cell[data-text='6']").click()
    expect(page.locator("#status")).to_contain_text("Player 1")
    page.get_by_text("Add this position to a study").click()
    button(page, "Add").click()
    expect(page.locator("#added")).to_have_text("Added as position 2 of “puzzles” in mixed.")
    inspect_both(page, "positions-explorer")
    page.goto(block_url(study, "puzzles"))
    expect(page.get_by_label("Positions", exact=True)).to_have_value(
        "3x3, 3 | 0 3 1 4 | 2 5\n3x4, 3 | 5 6"
    )
    expect(page.locator(".pictures svg")).to_have_count(2)
    inspect_both(page, "positions-block")


def timed_with_a_scratchpad(make_blocks):
    block = positions(RED_WINS, scratchpad=True, think_limit_seconds=600, feedback=True, bonus=1)
    return Person(make_blocks(block)).join()


def test_a_low_window_shows_both_boards_and_the_clock(new_page, make_blocks):
    page = resume(new_page(width=1366, height=400), timed_with_a_scratchpad(make_blocks))
    page.locator(".scratchpad .cell").nth(7).click()
    cell(page, 5).click(timeout=5000)
    page.get_by_role("button", name="Withdraw").scroll_into_view_if_needed()
    look_at(page, "positions-low")
    in_view(page.locator(".limit"))


def test_a_choice_counts_when_the_time_runs_out_in_another_window(new_page, make_blocks):
    person = timed_with_a_scratchpad(make_blocks)
    unused = new_page()
    unused.clock.install()
    resume(unused, person)
    used = resume(unused.context.new_page(), person)
    cell(used, 5).click()
    used.close()

    unused.context.set_offline(True)
    Step.objects.update(first_sent_at=F("first_sent_at") - timedelta(seconds=600))
    unused.clock.fast_forward(600_000)
    expect(unused.locator(".scratchpad")).to_be_hidden()
    unused.context.set_offline(False)
    expect(unused.locator(".state")).to_have_text("That is right. You have earned 1.00 USD.")
