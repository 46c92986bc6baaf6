"""A whole study of each kind in Firefox and in WebKit, which is Safari's engine."""

import pytest

from experiments.models import Study
from experiments.tasks.play.models import Match
from experiments.tasks.quiz.models import QuizItem
from experiments.tasks.watch.models import Viewing
from tests.browser import engines
from tests.browser.visitor import Visitor
from tests.support.services import Missing, wait_until

pytestmark = pytest.mark.slow

DOUBLE, MISERE = "4x4, 3 (P1 2p)", "3x3, 3 L"


def open_window(engine, home):
    try:
        with engine(home) as driver:
            driver.set_window_size(900, 800)
            yield Visitor(driver)
    except Missing as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    yield from open_window(engines.firefox, tmp_path_factory.mktemp("firefox"))


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    yield from open_window(engines.webkit, tmp_path_factory.mktemp("webkit"))


@pytest.fixture(params=["firefox", "webkit"])
def person(request):
    return request.getfixturevalue(request.param)


def consent(person, server, study):
    person.driver.get(server.url + study.entry_path)
    for index in range(3):
        person.click("[type=checkbox]", index=index)
    person.inspect(f"{study.kind}-consent")
    person.press("Take part")
    person.sees("h1", "Instructions")


def pass_the_quiz(person):
    person.sees("h1", "A quick check")
    for item in QuizItem.objects.filter(pk__in=person.each("[type=radio]", "name")):
        person.click(f"[name='{item.pk}']", index=item.answer - 1)
    person.click("[type=checkbox]")
    person.press("Continue")


def answer(person, **values):
    for key, value in values.items():
        person.slide(key, value)
    person.inspect(f"slider-{next(iter(values))}")
    person.press("Continue")


def take_leave(person):
    person.sees("h1", "A few last questions")
    person.type("textarea", "By thinking")
    answer(person, **dict.fromkeys(person.each("[type=range]", "name"), 35))
    person.press("Finish")
    person.sees("h1", "Thank you")
    person.inspect("exit")


def check_the_ending(exported, study, count):
    assert list(exported(study, "participants").status) == ["completed"] * count
    survey = exported(study, "survey_answers")
    assert set(survey.value.dropna()) == {35}
    assert list(survey.text.dropna()) == ["By thinking"] * count


def pieces(person):
    cells = enumerate(person.each(".cell", "data-piece"))
    return {cell: piece for cell, piece in cells if piece}


def test_rating(person, server, make_study, exported):
    study = make_study(codes=["4x12, 4 (P2 2p)"], games_per_person=1, think_seconds=1)
    consent(person, server, study)
    person.press("Continue")
    pass_the_quiz(person)
    for game in (1, 2):
        person.sees("h1", f"Game {game} of 2")
        for cell in (4, 5):
            person.click(".cell", index=cell)
        person.driver.refresh()
        person.sees(".cell[data-piece=red]")
        assert pieces(person) == {4: "blue", 5: "red"}
        person.inspect(f"think{game}")
        person.press("Continue")
        answer(person, win=70 + game, draw=20)
    person.sees("h1", "Invent a game")
    person.type("main [type=text]", "3 by 7")
    wait_until(lambda: len(person.each(".cell", "data-piece")) == 21)
    person.click(".cell", index=20)
    person.type("textarea", "<b>Corners</b> win")
    assert pieces(person) == {20: "blue"}
    person.inspect("create")
    person.press("Continue")
    answer(person, win=100, draw=0)
    take_leave(person)

    check_the_ending(exported, study, 1)
    judged = exported(study, "judgements")
    assert judged[["win", "draw"]].to_numpy().tolist() == [[71, 20], [72, 20]]
    assert (judged.think_ms >= 900).all()
    assert list(exported(study, "scratchpad_events").action).count("place") == 5
    invented = exported(study, "created_games")[["board_size", "rules", "win", "draw"]]
    assert invented.to_numpy().tolist() == [["3 by 7", "<b>Corners</b> win", 100, 0]]


def suggest(person, name):
    """Return the cell that got three clicks, and the one that got two."""
    person.sees(".left", "Clicks left: 5")
    first, *_, last = [
        cell for cell, piece in enumerate(person.each(".cell", "data-piece")) if not piece
    ]
    for cell in (first, last, first, first, last):
        person.click(".cell", index=cell)
    person.sees(".left", "Clicks left: 0")
    person.inspect(name)
    person.press("Continue")
    return [first, last]


def test_watching(person, server, make_watch, exported):
    study = make_watch(sets=[["7x7, 4 (P1 2p)"]], move_seconds=0.1, matches_per_game=1)
    consent(person, server, study)
    suggest(person, "practice")
    pass_the_quiz(person)
    clicked = []
    for number in (1, 2):
        person.sees("h1", f"Match {number} of 2")
        person.press("Watch the match")
        stimulus = Viewing.objects.get(trial__number=number).stimulus
        for stop in stimulus.stops.all():
            person.sees(".left", "Clicks left: 5")
            assert set(pieces(person)) == set(stimulus.cells[: stop.move - 1])
            clicked += suggest(person, f"suggest{number}")
        answer(person, p1_skill=30, p2_skill=60, win=70 + number, draw=20)
    take_leave(person)

    check_the_ending(exported, study, 1)
    rows = exported(study, "suggestions").dropna(subset="click_order")
    assert list(rows.cell) == clicked
    assert list(rows.click_order) == ["1 3 4", "2 5"] * 6
    judged = exported(study, "judgements")[["p1_skill", "p2_skill", "win", "draw"]]
    assert judged.to_numpy().tolist() == [[30, 60, 71, 20], [30, 60, 72, 20]]


def move(person, cell):
    person.sees(".state", "Your turn")
    person.click(".cell", index=cell)
    wait_until(lambda: cell in pieces(person) and not person.shows(".pending", ""))


def win_with_a_double_move(first, second):
    move(first, 0)
    move(first, 1)
    move(second, 8)
    for person in (first, second):
        person.driver.refresh()
        person.sees(".cell[data-piece=red]")
        assert pieces(person) == {0: "blue", 1: "blue", 8: "red"}
    move(first, 2)
    first.sees(".state", "You won")
    second.sees(".state", "You lost")


def agree_at_the_second_offer(first, second):
    move(first, 4)
    second.press("Offer a draw")
    first.press("Decline")
    second.sees(".offer", "declined")
    move(second, 0)
    first.press("Offer a draw")
    second.press("Accept")
    for person in (first, second):
        person.sees(".state", "It is a draw")


def give_up(first, second):
    move(first, 0)
    first.press("Surrender")
    first.press("Yes, surrender")
    second.sees(".state", "You won")


SCRIPTS = {DOUBLE: win_with_a_double_move, "3x3, 3": agree_at_the_second_offer, MISERE: give_up}


def test_firefox_plays_webkit(firefox, webkit, server, make_play, exported):
    study = make_play(sets=[[DOUBLE, MISERE]])
    people = [firefox, webkit]
    for person in people:
        consent(person, server, study)
        person.press("Continue")
        pass_the_quiz(person)
    for number in (1, 2, 3):
        for person in people:
            person.sees("h1", f"Match {number} of 3")
            person.press("I am ready")
        for person in people:
            person.sees("button", "Surrender")
        seated = people if firefox.shows(".turn", "first") else reversed(people)
        script = SCRIPTS[Match.objects.get(number=number).game.code]
        script(*seated)
        for person, win in ((firefox, 70), (webkit, 40)):
            person.inspect(f"match{number}")
            person.press("Continue")
            person.press("Start")
            person.press("Continue")
            answer(person, win=win, draw=10)
            answer(person, skill=80)
    for person in people:
        take_leave(person)

    check_the_ending(exported, study, 2)
    matches = exported(study, "matches").set_index("game")
    assert dict(matches.ending) == {DOUBLE: "line", "3x3, 3": "agreement", MISERE: "surrender"}
    assert dict(matches.payoff) == {DOUBLE: 1, "3x3, 3": 0, MISERE: -1}
    moves = exported(study, "moves")
    assert list(moves[moves.game == DOUBLE].cell) == [0, 1, 8, 2]
    assert moves.response_ms.notna().all()
    assert list(exported(study, "draw_offers").fate) == ["declined", "accepted"]
    judged = exported(study, "judgements")[["win", "draw", "opponent_skill"]]
    assert sorted(judged.to_numpy().tolist()) == [[40, 10, 80]] * 3 + [[70, 10, 80]] * 3
    assert sorted(exported(study, "ledger").minor_units) == [50, 50, 525, 525]


def test_back_brings_no_old_value_into_a_researchers_form(person, server, study, paymaster):
    driver = person.driver
    driver.get(f"{server.url}/admin/login/")
    driver.add_cookie({"name": "sessionid", "value": paymaster.cookies["sessionid"].value})
    driver.get(server.url + study.settings_url)
    driver.execute_script("history.scrollRestoration = 'manual'")  # a late scroll misleads a click
    person.type("#id_contact", "mine")
    person.click("[name=_save]")
    person.sees(".success", "was changed successfully")
    Study.objects.update(contact="a colleague's")
    driver.back()  # which may return before the page has changed
    wait_until(lambda: not person.each(".success", "id"))
    wait_until(lambda: driver.execute_script("return document.readyState") == "complete")
    person.type("#id_title", "!")
    wait_until(lambda: "!" in driver.find_element("id", "id_title").get_property("value"))
    person.click("[name=_save]")
    wait_until(lambda: "!" in Study.objects.get().title or person.each(".errornote", "id"))
    assert Study.objects.get().contact == "a colleague's"
