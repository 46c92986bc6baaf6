"""Gravity, exact lines, longer turns and blocked cells, wherever a board is shown."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from experiments.design.editing import editing
from experiments.design.lifecycle import open_study
from experiments.tasks.invent.models import CreatedGame
from games import Position, parse_code
from games.drawing import shape_of
from games.models import Game, GameSet
from tests.browser.pages import (
    PHONE,
    arrive_at,
    button,
    heading,
    inspect,
    inspect_both,
    link,
    log_in,
    pieces,
    resume,
    slide,
)
from tests.browser.test_play import begin, hands, judge, meet, state
from tests.browser.touch import BadNetwork, Fingers
from tests.support import designs
from tests.support.blocks import main_block
from tests.support.people import Person
from tests.support.positions import positions
from tests.support.services import wait_until

CONNECT_FOUR = "6x7, 4 G"
CONNECT6 = "19x19, 6 T2 (P1 1p)"
HOLES = "5x5, 4 G (B 6 12 18)"
BLOCKED = dict.fromkeys((6, 12, 18), "blocked")


def cell(page, number, within=".board"):
    return page.locator(f"{within} .cell").nth(number)


def move(page, pressed, lands=None):
    state(page, re.compile("Your turn"))
    hands(page).click(pressed)
    expect(cell(page, lands or pressed)).not_to_have_attribute("data-piece", "")
    expect(page.locator(".pending")).to_have_count(0)


def play_connect_four(first, second):
    """Any cell of a column will do, even one that has a piece."""
    move(first, 3, lands=38)
    move(second, 38, lands=31)
    state(first, "Your turn")
    cell(first, 0).focus()
    for key in ("ArrowRight",) * 4:
        first.keyboard.press(key)
    expect(cell(first, 39)).to_have_class(re.compile("aimed"))
    first.keyboard.press("Enter")
    move(second, 18, lands=32)
    move(first, 26, lands=40)
    move(second, 5, lands=33)
    move(first, 3, lands=24)
    move(second, 3, lands=17)
    move(first, 6, lands=41)
    state(first, "You won. You got 4 in a row.")


def play_connect6(first, second):
    move(first, 180)
    for turn in range(3):
        state(second, "Your turn: first of two pieces")
        before = [page.locator(".board").bounding_box() for page in (first, second)]
        move(second, 160 + 2 * turn)
        state(first, "Your opponent's turn: second of two pieces")
        assert [page.locator(".board").bounding_box() for page in (first, second)] == before
        move(second, 161 + 2 * turn)
        if turn < 2:
            move(first, 181 + 2 * turn)
            move(first, 182 + 2 * turn)
    state(second, "You won. You got 6 in a row.")


@pytest.mark.slow
def test_two_play_connect_four_and_connect6_and_a_third_watches(
    new_page, make_play, make_watch, exported
):
    live = make_play(sets=[[CONNECT_FOUR, CONNECT6]], anchored=False)
    pages = [new_page(), new_page(**PHONE)]
    pages[1].hands = Fingers(pages[1])
    meet(live, *pages)
    for number in (1, 2):
        match, first, second = begin(pages, number, 2)
        (play_connect_four if match.game.rules.gravity else play_connect6)(first, second)
        for page in pages:
            inspect(page, f"played-{match.game.rules.cols}")
            judge(page)
    played = exported(live, "matches").set_index("game").cells.to_dict()
    assert played[CONNECT_FOUR] == "38 31 39 32 40 33 24 17 41"

    quick = {"move_seconds": 0.05, "matches_per_game": 1}
    study = make_watch(sets=[[CONNECT_FOUR, CONNECT6]], source=live, opened=False, **quick)
    with editing(study):
        main_block(study).anchors.clear()
    open_study(study)
    page = resume(new_page(**PHONE), arrive_at("read", study))
    fingers = Fingers(page)
    for number in (1, 2):
        heading(page, f"Match {number} of 2")
        fingers.press("Watch the match")
        for _ in range(3):
            expect(page.locator(".left")).to_have_text("Clicks left: 5")
            for _ in range(5):
                fingers.click(1)
            inspect(page, f"watched-{page.locator('.cell').count()}")
            fingers.press("Continue")
        page.get_by_role("slider").first.wait_for()
        for slider in page.get_by_role("slider").all():
            fingers.answer(slider.get_attribute("name"), 50)
        fingers.press("Continue")
    heading(page, "A few last questions")
    assert exported(study, "stimuli").set_index("game").cells.to_dict() == played
    clicked = exported(study, "suggestions").query("clicks > 0")
    assert set(zip(clicked.game, clicked.cell, strict=True)) == {(CONNECT_FOUR, 36), (CONNECT6, 1)}


def test_a_double_click_and_a_held_key_drop_one_piece_each(new_page, make_play):
    pages = [new_page(), new_page()]
    meet(make_play(sets=[["6x7, 5 G T4"]], anchored=False), *pages)
    _, first, _ = begin(pages, 1, 1)
    state(first, "Your turn: piece 1 of 4")
    cell(first, 3).dblclick()
    first.keyboard.press("ArrowRight")
    for _ in range(3):
        first.keyboard.down("Enter")
        first.wait_for_timeout(350)
    assert pieces(first) == {38: "blue", 39: "blue"}
    cell(first, 0).click()
    expect(first.locator(".aimed")).to_have_accessible_name("Row 5, column 1: empty")


def test_the_browser_and_the_rules_agree_on_where_a_piece_can_go(new_page):
    rng = Random(0)
    cases = []
    for _ in range(200):
        rows, cols = rng.randint(2, 6), rng.randint(2, 6)
        blocked = " ".join(map(str, rng.sample(range(rows * cols), rng.randint(1, 3))))
        position = Position.start(parse_code(f"{rows}x{cols}, 9 {rng.choice('GE')} (B {blocked})"))
        for _ in range(rng.randint(0, position.rules.open_cells)):
            position = position.play(rng.choice(position.legal_moves))
        cases.append(position)
    page = new_page()
    page.goto("/admin/login/")
    found = page.evaluate(
        """async (cases) => {
            const { movesByCell } = await import("/static/board/legal.js");
            return cases.map(([shape, taken]) => movesByCell(shape, new Set(taken)));
        }""",
        [[shape_of(position.rules), list(position.moves)] for position in cases],
    )
    for position, moves in zip(cases, found, strict=True):
        assert set(moves) - {None} == set(position.legal_moves)
        cols = position.rules.cols
        assert all(move is None or move % cols == at % cols for at, move in enumerate(moves))


def test_the_scratchpad_drops_pieces_and_follows_the_turns(new_page, make_blocks, researcher):
    person = arrive_at("think", make_blocks(designs.rating(games=[f"{HOLES} (P2 T2)"])))
    page = resume(new_page(**PHONE), person)
    for pressed in (0, 0, 2, 22):
        cell(page, pressed).tap()
    cell(page, 12).tap(force=True)
    placed = BLOCKED | {20: "blue", 15: "red", 7: "red", 22: "blue"}
    assert pieces(page) == placed
    expect(cell(page, 6)).to_have_accessible_name("Row 2, column 2: blocked")
    for number, name in {
        0: "Row 1, column 1: empty. The piece lands in row 3.",
        10: "Row 3, column 1: empty",
        20: "Row 5, column 1: blue circle. The piece lands in row 3.",
    }.items():
        expect(cell(page, number)).to_have_accessible_name(name)
    inspect(page, "scratchpad-with-holes")
    wait_until(lambda: len(person.step["scratchpad"]["log"]) == 4)
    page.reload()
    expect(page.locator(".turn")).to_have_text("Next piece: red diamond")
    assert pieces(page) == placed

    admin = log_in(new_page(), researcher)
    admin.goto(f"/admin/experiments/participant/{person.row.pk}/change/")
    admin.locator(".scratchpads summary").click()
    expect(admin.locator(".replay .gravity")).to_be_visible()
    assert pieces(admin) == placed


def test_a_position_takes_a_column_and_gives_it_back(new_page, make_blocks, exported):
    puzzle = {"game": f"{HOLES} (P1 T3) (P1 1p)", "moves": "20 24"}
    study = make_blocks(positions(puzzle, instructions=True))
    page = resume(new_page(), arrive_at("instructions", study))
    expect(page.locator("main")).to_contain_text("In some games, pieces fall")
    button(page, "Continue").click()
    expect(page.locator(".mover")).to_contain_text("This is piece 1 of 3 in this turn.")
    expect(page.locator(".match .hint")).to_contain_text("Choose a column.")
    inspect(page, "position-with-holes")
    fixed = BLOCKED | {20: "blue", 24: "red"}
    for pressed, chosen in ((0, {15: "blue"}), (5, {}), (4, {19: "blue"}), (2, {7: "blue"})):
        cell(page, pressed).click()
        assert pieces(page) == fixed | chosen
    button(page, "Confirm").click()
    heading(page, "About this study")
    assert exported(study, "position_answers").cell.item() == 7


def test_blocked_cells_are_drawn_by_clicking_and_stay_in_place(new_page, researcher):
    page = log_in(new_page(), researcher)
    page.goto("/admin/games/game/add/")
    code = page.get_by_label("Code")
    code.fill("4x4, 3 (B 5)")
    expect(cell(page, 5)).to_have_attribute("data-piece", "blocked")
    cell(page, 15).click()
    page.get_by_label("Gravity").check()
    expect(code).to_have_value("4x4, 3 G (B 5 15)")
    page.get_by_label("Columns").fill("1")  # on the way to 10
    page.get_by_label("Columns").fill("10")
    expect(code).to_have_value("4x10, 3 G (B 11 33)")
    cell(page, 11).click()
    page.locator("#id_turn2").select_option("2")
    expect(code).to_have_value("4x10, 3 G (P2 T2) (B 33)")
    inspect_both(page, "add-a-game-with-holes")
    button(page, "Save").click()
    expect(page.locator(".messagelist")).to_contain_text("was added")
    assert Game.objects.last().code == "4x10, 3 G (P2 T2) (B 33)"

    page.goto(f"/admin/explorer/?game={HOLES}")
    expect(page.locator("#cells tbody tr")).to_have_count(6)
    cell(page, 0, "#board").click()
    expect(cell(page, 20, "#board")).to_have_attribute("data-piece", "blue")
    page.get_by_text("Block some cells").click()
    cell(page, 0, ".block-picker").click()
    expect(cell(page, 0, "#board")).to_have_attribute("data-piece", "blocked")
    inspect_both(page, "explorer-with-holes")


def test_a_game_is_built_and_tried_on_a_phone_with_a_bad_network(new_page, make_blocks):
    person = Person(make_blocks(designs.invent(builder=True))).join()
    page = new_page(**PHONE)
    BadNetwork(page, 0)
    resume(page, person)
    page.get_by_label("Pieces in a row").first.select_option("6")
    expect(page.locator(".rules")).to_contain_text("No such line fits on this board")
    page.get_by_label("Columns").select_option("4")
    page.get_by_label("Pieces in a row").first.select_option("3")
    page.get_by_label("The second player has other rules").tap()
    page.get_by_label("Pieces a turn").last.select_option("2")
    page.get_by_label("Pieces fall down").tap()
    page.locator("summary").tap()
    cell(page, 16, ".block-picker").tap()
    page.reload()
    expect(page.locator(".rules")).to_contain_text("In row 5 from the top")
    for pressed in (0, 1, 1, 3, 1):
        cell(page, pressed, ".try-out").tap()
    expect(page.locator(".turn")).to_have_text("Red won.")
    expect(page.locator(".try-out .line")).to_have_count(3)
    inspect(page, "build")
    button(page, "This is my game").tap()
    heading(page, "Rate your own game")
    inspect(page, "rate-built")
    for key in ("win", "draw"):
        slide(page, key, 30, by="tap")
    button(page, "Continue").tap()
    heading(page, "About this study")
    assert CreatedGame.objects.values_list("code", "win").get() == ("5x4, 3 G (P2 T2) (B 16)", 30)


def test_a_researcher_codes_inventions_and_saves_them(new_page, make_blocks, researcher):
    study = make_blocks(designs.invent())
    for words in ("Like Connect Four, with a hole.", "<b>Pieces</b> may jump.\nTwice."):
        person = Person(study).join()
        person.advance(person.step, rules=words)
        person.finish()
    page = log_in(new_page(), researcher)
    page.goto(study.get_absolute_url())
    link(page, "Inventions").click()
    first, second = page.locator(".inventions .card").all()
    expect(second).to_contain_text("<b>Pieces</b> may jump.")
    first.get_by_label("Its code").fill("6x7 4 g (b 38)")
    first.get_by_label("Its code").press("Enter")
    expect(first.get_by_role("row", name="The model")).to_be_visible(timeout=60_000)
    button(second, "Not expressible").dblclick()
    expect(second).to_contain_text("Not expressible as a code.")
    inspect_both(page, "inventions")
    button(page, "Save as a set").click()
    expect(page.locator(".messagelist")).to_contain_text("Saved the inventions")
    assert GameSet.objects.last().games.get().code == "6x7, 4 G (B 38)"
