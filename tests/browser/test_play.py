import re

import pytest
from playwright.sync_api import expect

from experiments.models import Participant
from experiments.tasks.play.models import Match, Player
from tests.browser.pages import (
    PHONE,
    answer_quiz,
    arrive_at,
    button,
    consent,
    heading,
    in_view,
    inspect,
    log_in,
    pieces,
    resume,
)
from tests.browser.touch import SIDEWAYS, BadNetwork, Fingers, Mouse
from tests.support.services import wait_until

DOUBLE, MISERE = "4x4, 3 (P1 2p)", "3x3, 3 L"


def hands(page):
    if not hasattr(page, "hands"):
        page.hands = Mouse(page)
    return page.hands


def queue(page, link):
    consent(page, link, hands(page).hit)
    hands(page).press("Continue")
    answer_quiz(page, hit=hands(page).hit)


def meet(study, *pages):
    for page in pages:
        resume(page, arrive_at("lobby", study))


def begin(pages, number, count):
    """Return the match, and the pages in the order of their seats."""
    for page in pages:
        heading(page, f"Match {number} of {count}")
        hands(page).press("I am ready")
    for page in pages:
        expect(button(page, "Surrender")).to_be_visible()
        in_view(page.locator(".board"))
    first = sorted(pages, key=lambda page: "first" not in page.locator(".turn").inner_text())
    return Match.objects.get(number=number), *first


def state(page, text):
    expect(page.locator(".state")).to_have_text(text)


def move(page, cell):
    state(page, re.compile("Your turn"))
    hands(page).click(cell)
    expect(page.locator(".cell").nth(cell)).not_to_have_attribute("data-piece", "")
    expect(page.locator(".pending")).to_have_count(0)


def surrender(page):
    hands(page).press("Surrender")
    hands(page).press("Yes, surrender")


def no_look(page, name):
    pass


def judge(page, look=no_look):
    hands(page).press("Continue")
    hands(page).press("Start")
    assert pieces(page) == {}
    hands(page).press("End")
    look(page, "review")
    for name, answers in (("play-rate", {"win": 70, "draw": 10}), ("skill", {"skill": 80})):
        hands(page).press("Continue")
        in_view(page.locator(f".slider:has(#field-{next(iter(answers))})"))
        for key, value in answers.items():
            hands(page).answer(key, value)
        look(page, name)
    hands(page).press("Continue")


def take_leave(page, sliders=("opponent_skill", "opponent_enjoyment")):
    heading(page, "A few last questions")
    expect(page.get_by_role("slider")).to_have_count(len(sliders))
    for key in sliders:
        hands(page).answer(key, 50)
    hands(page).press("Continue")
    heading(page, "About this study")
    debrief = page.locator("main").inner_text()
    hands(page).press("Finish")
    heading(page, "Thank you")
    return debrief


def win_with_a_double_move(first, second, look):
    state(first, "Your turn: first of two pieces")
    move(first, 0)
    state(second, "Your opponent's turn: second of two pieces")
    move(first, 1)
    move(second, 8)
    first.reload()
    state(first, "Your turn")
    assert pieces(first) == {0: "blue", 1: "blue", 8: "red"}
    move(first, 2)
    state(first, "You won. You got 3 in a row.")
    state(second, "You lost. Your opponent got 3 in a row.")
    for page in (first, second):
        expect(page.locator(".cell.line")).to_have_count(3)
        look(page, "result")


def agree_at_the_second_offer(first, second, look):
    move(first, 4)
    hands(second).press("Offer a draw")
    expect(second.locator(".offer")).to_contain_text("You have offered a draw")
    expect(button(first, "Decline")).to_be_visible()
    for page in (first, second):
        look(page, "offer")
    hands(first).press("Decline")
    expect(second.locator(".offer")).to_contain_text("declined")
    move(second, 0)
    hands(first).press("Offer a draw")
    hands(second).press("Accept")
    for page in (first, second):
        state(page, "It is a draw. You both agreed to it.")


def give_up(first, second, look):
    move(first, 0)
    surrender(first)  # out of turn
    state(second, "You won. Your opponent surrendered.")


SCRIPTS = {DOUBLE: win_with_a_double_move, "3x3, 3": agree_at_the_second_offer, MISERE: give_up}


def by_touch(new_page):
    """Two phones on bad networks. Both are inspected."""
    pages = [new_page(**SIDEWAYS), new_page(**PHONE)]
    for seed, page in enumerate(pages):
        page.hands, page.network = Fingers(page), BadNetwork(page, seed)
    return pages, inspect


def without_sockets(new_page):
    pages = [new_page(), new_page(**PHONE)]
    for page in pages:
        page.route_web_socket(re.compile("/live/"), lambda socket: socket.close())
    return pages, lambda page, name: page is pages[0] and inspect(page, name)


@pytest.mark.parametrize("equip", [by_touch, pytest.param(without_sockets, marks=pytest.mark.slow)])
def test_two_people_play_a_whole_study(new_page, make_play, exported, equip):
    study = make_play(sets=[[DOUBLE, MISERE]], read_seconds=1, review_seconds=1)
    pages, look = equip(new_page)
    queue(pages[1], study.entry_path)
    heading(pages[1], "Finding an opponent")
    look(pages[1], "lobby")
    queue(pages[0], study.entry_path)
    for page in pages:
        expect(page.get_by_text("We have found your opponent.").first).to_be_visible()
        look(page, "read")

    for number in (1, 2, 3):
        match, first, second = begin(pages, number, 3)
        SCRIPTS[match.game.code](first, second, look)
        for page in pages:
            judge(page, look if match.game.code == DOUBLE else no_look)
    for page in pages:
        assert "computer program" not in take_leave(page)

    if equip is by_touch:
        assert [page.network.faults for page in pages] == [{"dropped", "unanswered"}] * 2
    wait_until(lambda: not Match.objects.filter(predicted_by="").exists())
    matches = exported(study, "matches").set_index("game")
    assert dict(matches.ending) == {DOUBLE: "line", "3x3, 3": "agreement", MISERE: "surrender"}
    assert dict(matches.payoff) == {DOUBLE: 1, "3x3, 3": 0, MISERE: -1}
    moves = exported(study, "moves")
    assert list(moves[moves.game == DOUBLE].seat) == [1, 1, 2, 1]
    assert moves[["model_probability", "seconds", "response_ms"]].notna().all(axis=None)
    assert list(exported(study, "draw_offers").fate) == ["declined", "accepted"]
    judged = exported(study, "judgements")[["win", "draw", "opponent_skill"]]
    assert judged.to_numpy().tolist() == [[70, 10, 80]] * 6
    assert sorted(exported(study, "ledger").minor_units) == [50, 50, 525, 525]


@pytest.mark.slow
def test_a_partner_who_vanishes_costs_nothing(new_page, make_play):
    study = make_play(grace_seconds=6)
    pages = [new_page(**PHONE), new_page()]
    meet(study, *pages)
    match, first, _ = begin(pages, 1, 2)
    move(first, 0)
    stays, leaves = pages
    expect(stays.get_by_text("Your opponent is connected.")).to_be_visible()
    link, board = leaves.url, stays.locator(".board").bounding_box()
    leaves.close()
    expect(stays.locator("#alerts")).to_contain_text(re.compile(r"has \d s to come back"))
    assert stays.locator(".board").bounding_box() == board, "A click would hit another cell"
    inspect(stays, "partner-away")
    heading(stays, "The matches end here")
    inspect(stays, "cut-short")
    button(stays, "Continue").click()
    take_leave(stays, sliders=())

    match.refresh_from_db()
    assert (match.ending, match.winner, match.cells) == ("abandonment", None, [0])
    paid = {one.exit: [e.amount for e in one.ledger.all()] for one in Participant.objects.all()}
    assert paid == {"partner_left": [50, 525], "inactive": []}
    back = new_page()
    back.goto(link)
    expect(back.get_by_text("kept your opponent waiting, for too long")).to_be_visible()


@pytest.mark.slow
def test_a_restart_shows_as_reconnecting_and_loses_nothing(new_page, make_play, server):
    study = make_play(sets=[[MISERE]], silence_seconds=4)
    pages = [new_page(), new_page()]
    meet(study, *pages)
    _, first, second = begin(pages, 1, 2)
    expect(first.locator("#alerts")).to_contain_text("Are you still there?")
    inspect(first, "still-there")
    button(first, "I am here").click()
    expect(button(first, "I am here")).to_be_hidden()

    server.kill(server.processes[-1])
    expect(second.get_by_text("Reconnecting").first).to_be_visible()
    first.locator(".cell").nth(4).click()
    inspect(first, "reconnecting")
    server.serve(port=int(server.url.rpartition(":")[2]))
    move(second, 0)
    assert pieces(second) == {4: "blue", 0: "red"}
    expect(second.locator("#alerts").get_by_text("Reconnecting")).to_be_hidden()


@pytest.mark.slow
def test_a_hidden_tab_stays_in_the_lobby_and_is_called(new_page, make_play):
    study = make_play()
    hidden, other = new_page(), new_page()
    hidden.route_web_socket(re.compile("/live/"), lambda socket: socket.close())
    meet(study, hidden)
    heading(hidden, "Finding an opponent")
    # As browsers treat a hidden tab, but harsher: the page's own timers never fire.
    hidden.evaluate("""() => {
        Object.defineProperty(document, "hidden", {get: () => true});
        window.setTimeout = window.setInterval = () => 0;
    }""")
    hidden.wait_for_timeout(12_000)
    meet(study, other)
    heading(other, "Match 1 of 2")
    expect(hidden).to_have_title(re.compile("We have found your opponent"))
    assert Player.objects.filter(connected=True, pair__ending="").count() == 2


@pytest.mark.slow
def test_one_person_meets_the_model_after_the_lobby(new_page, make_play, exported):
    study = make_play(sets=[[MISERE]], opponents="fallback", lobby_seconds=1, model_move_seconds=0)
    page = new_page()
    meet(study, page)
    for number in (1, 2):
        begin([page], number, 2)
        state(page, "Your turn")
        move(page, min({0, 1} - pieces(page).keys()))
        state(page, "Your turn")  # the model has answered
        surrender(page)
        judge(page)
    assert "Your opponent was a computer program" in take_leave(page)
    assert set(exported(study, "matches").played_by) == {"human-model"}
    assert set(exported(study, "judgements").played_by) == {"human-model"}


@pytest.mark.slow
def test_a_researcher_watches_replays_and_ends_a_pair(new_page, make_play, researcher):
    study = make_play(sets=[["7x7, 4"]], seed=2)
    admin = log_in(new_page(), researcher)
    admin.goto(study.get_absolute_url())
    admin.get_by_role("link", name="Live", exact=True).click()
    pages = [new_page(), new_page()]
    meet(study, pages[0])
    expect(admin.locator("#live")).to_contain_text(re.compile(r"p-\w+: present"))
    meet(study, pages[1])
    match, first, second = begin(pages, 1, 2)
    for page, cell in ((first, 4), (second, 0), (first, 3)):
        move(page, cell)
    expect(admin.locator("#live svg circle")).to_have_count(2)
    inspect(admin, "admin-live")

    admin.locator("#live figure a").click()
    admin.get_by_text("Is this pair stuck?").click()
    button(admin, "End this pair").click()
    for page in pages:
        expect(page.get_by_text("have had to stop your matches")).to_be_visible()
    wait_until(lambda: Match.objects.get(pk=match.pk).predicted_by)
    admin.goto(match.get_absolute_url())
    expect(admin.get_by_text("no result")).to_be_visible()
    button(admin, "Back").click()
    expect(admin.locator(".position")).to_contain_text(re.compile(r"the model gave that [\d.]+%"))
    for width in (1280, 360):
        admin.set_viewport_size({"width": width, "height": 800})
        for name, url in {
            "match": None,
            "matches": "/admin/play/match/",
            "play-overview": study.get_absolute_url(),
            "play-settings": study.settings_url,
            "play-add": "/admin/new-study/play/",
            "live-after": f"{study.get_absolute_url()}live/",
        }.items():
            if url:
                admin.goto(url)
            inspect(admin, f"admin-{name}")
        admin.goto(match.get_absolute_url())
