import re

import pytest
from playwright.sync_api import expect

from experiments.design.lifecycle import open_study
from experiments.models import Study
from experiments.tasks.quiz.models import QuizItem
from experiments.tasks.watch.models import Viewing
from tests.browser.pages import (
    PHONE,
    answer_quiz,
    arrive_at,
    button,
    consent,
    heading,
    in_view,
    inspect,
    link,
    log_in,
    open_link,
    pieces,
    resume,
)
from tests.browser.touch import SIDEWAYS, BadNetwork, Fingers
from tests.support.blocks import change_settings, main_block
from tests.support.services import wait_until

QUICK = {"move_seconds": 0.1, "matches_per_game": 1}


@pytest.fixture
def make_watch(make_watch):
    """The server's worker takes some of the self-play, and the study opens when that is done."""

    def make(*args, **fields):
        study = make_watch(*args, opened=False, **fields)
        wait_until(lambda: not study.jobs.filter(status="active").exists())
        open_study(study)
        return study

    return make


def left(page, count):
    expect(page.locator(".left")).to_have_text(f"Clicks left: {count}")


def empty_cells(page):
    return sorted({*range(page.locator(".cell").count())} - pieces(page).keys())


class Watcher(Fingers):
    def enter(self, link):
        consent(self.page, link, self.hit)

    def quiz(self):
        answer_quiz(self.page, hit=self.hit)


class Keyboard:
    def __init__(self, page):
        self.page = page

    def reach(self, target, key):
        for _ in range(40):
            if target.evaluate("element => element === document.activeElement"):
                return self.page.keyboard.press(key)
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {target}")

    def hit(self, target):
        self.reach(target, "Space")

    def enter(self, link):
        open_link(self.page, link)
        for box in self.page.get_by_role("checkbox").all():
            self.reach(box, "Space")
        self.press("Take part")
        heading(self.page, "Instructions")

    def quiz(self):
        heading(self.page, "A quick check")
        for item in QuizItem.objects.all():
            self.reach(self.page.locator(f"input[name='{item.pk}']").first, "Space")
            for _ in range(item.answer - 1):
                self.page.keyboard.press("ArrowDown")
        self.reach(self.page.get_by_role("checkbox"), "Space")
        self.press("Continue")

    def press(self, name):
        self.reach(button(self.page, name), "Enter")

    def click(self, cell):
        board = self.page.locator(".board")
        rows, cols = (
            int(board.evaluate(f"b => b.style.getPropertyValue('--{side}')"))
            for side in ("rows", "cols")
        )
        self.reach(board.locator("[tabindex='0']"), "Home")
        keys = [*["ArrowUp"] * rows, *["ArrowDown"] * (cell // cols)]
        for key in (*keys, *["ArrowRight"] * (cell % cols), "Enter"):
            self.page.keyboard.press(key)

    def answer(self, key, value):
        slider = self.page.locator(f"input[name='{key}']")
        self.reach(slider, "Space")
        for _ in range(value - 50):
            self.page.keyboard.press("ArrowRight")


def suggest(hands, look):
    page = hands.page
    left(page, 5)
    first, *_, last = empty_cells(page)
    hands.click(last)
    hands.press("Reset")
    for cell in (first, last, first, first, last):
        hands.click(cell)
    left(page, 0)
    expect(page.locator(".cell").nth(first)).to_have_attribute("data-text", "×3")
    if look:
        inspect(page, look)
    hands.press("Continue")
    expect(page.get_by_text("Clicks left: 0").and_(page.locator(".left"))).to_have_count(0)


@pytest.mark.parametrize(
    ("condition", "device", "use", "sliders"),
    [
        pytest.param("outcome", {}, Keyboard, ["win", "draw"], marks=pytest.mark.slow),
        pytest.param("outcome", SIDEWAYS, Watcher, ["win", "draw"], marks=pytest.mark.slow),
        ("fun", PHONE, Watcher, ["fun"]),
    ],
    ids=["keyboard", "sideways", "upright"],
)
def test_a_whole_study(new_page, make_watch, exported, condition, device, use, sliders):
    study = make_watch(condition, sets=[["7x7, 4 (P1 2p)"]], **QUICK)
    page = new_page(**device)
    hands = use(page)
    network = BadNetwork(page, seed=2) if use is Watcher else None
    meant = {key: 50 + index for index, key in enumerate(["p1_skill", "p2_skill", *sliders])}
    hands.enter(study.entry_path)
    hands.press("Continue")
    expect(page.locator(".unanswered")).to_have_text("Please use all 5 clicks.")
    suggest(hands, "practice")
    hands.quiz()
    for number in (1, 2):
        heading(page, f"Match {number} of 2")
        expect(page.get_by_text("not one between two people")).to_be_visible()
        if number == 1:
            inspect(page, "watch-read")
        hands.press("Watch the match")
        stimulus = Viewing.objects.get(trial__number=number).stimulus
        for stop in stimulus.stops.all():
            left(page, 5)
            in_view(page.locator(".board"))
            assert set(pieces(page)) == set(stimulus.cells[: stop.move - 1])
            suggest(hands, stop.stage == "late" and f"suggest{number}")
        in_view(page.locator(".slider").first)
        for key, value in meant.items():
            hands.answer(key, value)
        assert set(pieces(page)) == set(stimulus.cells)
        inspect(page, f"watch-rate{number}")
        hands.press("Continue")
    heading(page, "A few last questions")
    for key in ("enjoyment", "difficulty", "playback_speed"):
        hands.answer(key, 50)
    hands.press("Continue")
    heading(page, "About this study")
    hands.press("Finish")
    heading(page, "Thank you")

    rows = exported(study, "suggestions")
    assert list(rows.click_order.dropna()) == ["1 3 4", "2 5"] * 6
    assert (set(rows.resets), rows.response_ms.notna().all()) == ({1}, True)
    events = exported(study, "click_events")
    assert list(events.action) == ["click", "reset", *["click"] * 5] * 7
    assert set(events.board.dropna()) == set(rows.board)
    assert exported(study, "judgements")[list(meant)].to_dict("records") == [meant] * 2
    assert list(exported(study, "survey_answers").value.dropna()) == [50] * 3
    assert not network or network.faults == {"dropped", "unanswered"}


_SHARE_OF_THE_PIECE = """(cell) => {
    const ruler = document.createElement("canvas").getContext("2d");
    const { fontSize, fontWeight, fontFamily } = getComputedStyle(cell, "::after");
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const { width, actualBoundingBoxAscent: height } = ruler.measureText(cell.dataset.text);
    return (width + height) / parseFloat(getComputedStyle(cell, "::before").width);
}"""


def test_the_board_and_each_new_question_are_in_view(new_page, make_watch):
    study = make_watch(sets=[["10x10, 5"]], matches_per_game=1)
    person = arrive_at("read", study)
    while person.step["rows"] != 10:
        person.submit()
        person.go_to("read")
    devices = [PHONE, SIDEWAYS, {"width": 1366, "height": 650}]
    pages = [new_page(**device) for device in devices]

    change_settings(main_block(study), move_seconds=60)
    person.go_to("watch")
    for page in pages:
        expect(resume(page, person).locator(".state")).to_have_text("Watch closely")
        in_view(page.locator(".board"))
    person.go_to("rate")
    for page in pages:
        in_view(resume(page, person).locator(".slider").first)
    for page in pages[1:]:
        in_view(page.locator(".board"))
    inspect(pages[2], "laptop-rate")

    # A box fits in a diamond if its width and height together are under the diamond's width.
    diamonds = pages[0].locator(".cell[data-piece='red']").all()
    shares = [diamond.evaluate(_SHARE_OF_THE_PIECE) for diamond in diamonds]
    assert 0.7 < max(shares) < 1
    inspect(pages[0], "numbers")


@pytest.mark.slow
def test_playback_pauses_when_hidden_and_resumes_after_a_reload(new_page, make_watch):
    study = make_watch(matches_per_game=1, move_seconds=2, suggest_seconds=2)
    page = resume(new_page(), arrive_at("read", study))
    button(page, "Watch the match").click()
    placed = page.locator(".cell:not([data-piece=''])")
    expect(placed).to_have_count(1)
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    inspect(page, "watching")
    page.wait_for_timeout(6500)  # longer than the whole stretch
    assert (placed.count(), button(page, "Continue").is_visible()) == (1, False)
    page.reload()
    expect(page.locator(".state")).to_have_text("Watch closely")
    assert placed.count() == 1

    left(page, 5)
    expect(button(page, "Continue")).to_be_disabled()
    taken, free = next(iter(pieces(page))), empty_cells(page)[0]
    for cell in (free, free, taken):
        page.locator(".cell").nth(cell).hover()
        page.mouse.down()
        page.mouse.up()
    left(page, 3)
    page.reload()
    left(page, 3)
    expect(page.locator(".cell").nth(free)).to_have_attribute("data-text", "×2")


@pytest.mark.slow
def test_a_researcher_builds_a_study_and_reads_its_heat_maps(new_page, researcher):
    page = log_in(new_page(), researcher)
    link(page, "New study").click()
    link(page, "New watch study").click()
    page.get_by_label("Title").press_sequentially("Pilot")
    page.get_by_label("Watch set 1").check()
    inspect(page, "admin-watch-add")
    button(page, "Create the study").click()
    page.get_by_role("link", name="Stimuli", exact=True).click()
    expect(page.locator(".panels svg")).to_have_count(6 * 4 * 3, timeout=60_000)
    expect(page.locator(".badge")).to_have_count(0)
    button(page, "Swap").first.click()
    expect(page.locator(".card").first).to_contain_text("This is the new match", timeout=60_000)
    expect(page.locator(".badge")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download GIF").last.click()
    assert download.value.path().read_bytes().startswith(b"GIF89a")

    study = Study.objects.get()
    link(page, "Design").click()
    page.get_by_role("region", name="Block watch").get_by_role("link", name="Edit").click()
    page.get_by_label("Matches of each game").fill("1")
    inspect(page, "admin-watch-settings")
    button(page, "Save").click()
    link(page, "Overview").click()
    page.get_by_label("How many").fill("2")
    button(page, "Simulate participants").click()
    wait_until(lambda: not study.jobs.exclude(status="done").exists())
    assert main_block(study).stimuli.count() == 6
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        page.get_by_role("link", name="Stimuli", exact=True).click()
        inspect(page, "admin-stimuli")
        page.get_by_role("link", name="Boards", exact=True).click()
        page.get_by_label("Game", exact=True).select_option("10x10, 5")
        button(page, "Show").click()
        expect(page.get_by_text(re.compile("2 simulated watchers"))).to_have_count(3)
        inspect(page, "admin-boards")
