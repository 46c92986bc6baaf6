"""The four responses, what is right, the bonus and the two tables."""

import json
import re

import frictionless
import pytest

from analysis.export.folder import write_export
from experiments.models import LedgerEntry
from experiments.participation import uptime
from experiments.participation.simulated import queue_participants
from experiments.recruiting.erasure import erase
from experiments.researchers.tabs import tabs_of
from experiments.tasks.positions.models import PositionAnswer
from games import Position, parse_code
from modeling import IntuitiveGamer, simulate
from tests.support.designs import GAME, OTHER_GAME
from tests.support.people import Person, at_once
from tests.support.positions import BLUE_WINS, DRAWN, RED_WINS, positions

START = Position.start(parse_code(GAME), [0, 3, 1, 4])
CHANCES = IntuitiveGamer().evaluate(START).probabilities


@pytest.mark.parametrize(
    ("response", "listed", "answers"),
    [
        ("move", BLUE_WINS, [({"cells": [2]}, True), ({"cells": [5]}, False)]),
        ("move", DRAWN, [({"cells": [8]}, True), ({"cells": [7]}, False)]),
        (
            "choice",
            BLUE_WINS | {"choices": "8 5"},
            [({"cells": [5]}, True), ({"cells": [8]}, False)],
        ),
        ("clicks", RED_WINS, [({"cells": [5, 2, 5, 6]}, True), ({"cells": [5, 5, 6, 7]}, False)]),
        ("ahead", BLUE_WINS, [({"ahead": 51}, True), ({"ahead": 50}, False)]),
        ("ahead", RED_WINS, [({"ahead": 49}, True), ({"ahead": 100}, False)]),
        ("ahead", DRAWN, [({"ahead": 50}, None)]),
    ],
)
def test_a_right_answer_earns_the_bonus(make_blocks, response, listed, answers):
    study = make_blocks(positions(listed, response=response, clicks=4, bonus="0.25", feedback=True))
    for answer, is_right in answers:
        person = Person(study).join()
        feedback = person.advance(person.step, **answer)
        assert (feedback["right"], feedback["earned"]) == (is_right, bool(is_right))
        assert [entry.amount for entry in person.row.ledger.all()] == [25] * bool(is_right)


def test_the_browser_learns_the_right_answer_only_after_giving_its_own(make_blocks):
    study = make_blocks(positions(RED_WINS, response="choice", feedback=True))
    person = Person(study).join()
    step = person.step
    assert (step["choices"], step["seats"][-1]) == ([5, 6], 2)
    assert not {"best", "right", "payoff"} & step.keys()
    assert person.submit(number=2).status_code == 409
    assert person.advance(step, cells=[6])["best"] == [5]
    person.submit(number=1, cells=[5])
    assert PositionAnswer.objects.get().cell == 6


def test_an_answer_sent_twice_at_once_is_paid_once(transactional_db, make_blocks):
    person = Person(make_blocks(positions(bonus="0.25"))).join()
    at_once([lambda: person.post("steps/1/", {"answer": {"cells": [2]}})] * 2)
    assert list(LedgerEntry.objects.values_list("reason", "amount")) == [("answer:1", 25)]


@pytest.mark.parametrize(
    ("response", "answers"),
    [
        ("move", [{}, {"cells": None}, *({"cells": cells} for cells in ([], [0], [9], [2, 5]))]),
        ("choice", [{"cells": [8]}]),
        ("clicks", [{"cells": [2] * 4}, {"cells": [2] * 6}]),
        ("ahead", [{}, {"ahead": 101}]),
    ],
)
def test_an_impossible_answer_is_refused(make_blocks, response, answers):
    person = Person(make_blocks(positions(response=response))).join()
    for answer in answers:
        assert person.submit(**answer).status_code == 400
    assert person.step["number"] == 1


def test_when_time_runs_out_what_was_given_is_the_answer(clock, make_blocks, exported):
    block = positions(*[BLUE_WINS] * 2, response="clicks", think_limit_seconds=2, bonus=1)
    study = make_blocks(block)
    person = Person(study).join()
    for cells in (None, [2, 2, 2]):
        number = person.step["number"]
        for _ in range(3):
            uptime.beat()
            clock.advance(1)
        person.post(f"steps/{number}/", {"answer": {"cells": cells}, "timed_out": True})
    rows = exported(study, "position_answers").astype(object).fillna("")
    assert rows[["clicks", "timed_out", "right", "bonus"]].values.tolist() == [
        ["", True, False, 0],
        ["2 2 2", True, True, 1],
    ]


def test_each_answer_is_exported_beside_the_models_figures(make_blocks, exported):
    answers = {
        "move": {"cells": [5]},
        "clicks": {"cells": [2, 5]},
        "choice": {"cells": [2]},
        "ahead": {"ahead": 80},
    }
    study = make_blocks(*(positions(key=name, response=name, clicks=2) for name in answers))
    Person(study).join()  # who answers nothing, and so has no row
    person = Person(study).join()
    for answer in answers.values():
        person.advance(person.step, **answer)
    rows = exported(study, "position_answers").set_index("block").astype(object).fillna("")
    assert rows[["cell", "clicks", "choices", "ahead", "right"]].values.tolist() == [
        [5, "", "", "", False],
        ["", "2 5", "", "", False],
        [2, "", "2 5", "", True],
        ["", "", "", 80, True],
    ]
    both = CHANCES[2] + CHANCES[5]
    expected = [CHANCES[5], both / 2, CHANCES[2] / both]
    assert list(rows.model_probability[:3]) == pytest.approx(expected)
    payoff = simulate(START, IntuitiveGamer(), n=10).payoff
    shared = rows[["game", "moves", "response_ms", "model_payoff", "model_agent"]]
    assert shared.drop_duplicates().values.tolist() == [
        [GAME, "0 3 1 4", 1234, payoff, "intuitive"]
    ]
    moves = exported(study, "position_moves").query("block == 'move'")
    assert dict(zip(moves.cell, moves.value, strict=True)) == {2: 1, 5: 0, 6: -1, 7: -1, 8: -1}
    assert list(moves.model_probability) == pytest.approx([CHANCES[cell] for cell in moves.cell])


def test_simulated_participants_answer_by_their_agent_in_orders_of_their_own(
    make_blocks, run_jobs, exported
):
    other = {"game": OTHER_GAME, "moves": "0 4 1 5", "choices": "2 11"}
    listed = [BLUE_WINS, RED_WINS, other]
    blocks = [positions(*listed, key=name, response=name) for name in ("move", "choice", "ahead")]
    study = make_blocks(*blocks, positions(*listed, response="clicks", bonus=1))
    queue_participants(study, 3, "intuitive:temperature=0")
    run_jobs()
    rows = exported(study, "position_answers")
    assert (len(rows), rows.right.all(), LedgerEntry.objects.count()) == (36, True, 0)
    assert rows.groupby(["participant", "block"]).position.apply(tuple).nunique() > 1
    assert set(rows[rows.game == GAME]["round"]) == {1, 2}


def test_the_scratchpad_is_logged_and_a_person_is_shown_and_erased(make_blocks, researcher, client):
    person = Person(make_blocks(positions(scratchpad=True))).join()
    event = {"step": 1, "key": "a", "action": "place", "cell": 8, "colour": "blue"}
    person.post("scratchpad/", {"events": [event | {"rows": 3, "cols": 3}]})
    assert "place" in json.dumps(person.step["scratchpad"]["log"])
    person.submit(cells=[2])
    client.force_login(researcher)
    page = client.get(f"/admin/experiments/participant/{person.row.pk}/change/").text
    record = page.partition("<h3>Position answers</h3>")[2].partition("</table>")[0]
    assert all(shown in record for shown in ("<svg", ">0 3 1 4<", ">Timed out<", ">No<"))
    assert not re.search(r">0\.\d{6,}<", record)
    erase(person.row)
    assert not PositionAnswer.objects.exists()


def test_its_study_has_every_page_and_a_valid_data_package(
    make_blocks, run_jobs, researcher, client, tmp_path, monkeypatch
):
    study = make_blocks(positions(BLUE_WINS, DRAWN, response="choice", bonus="0.10"))
    queue_participants(study, 1)
    run_jobs()
    person = Person(study).join()
    person.submit(cells=person.step["choices"][:1])
    client.force_login(researcher)
    for _, links in tabs_of(study, researcher):
        assert {client.get(url).status_code for _, url in links} == {200}
    write_export(study, tmp_path)
    monkeypatch.chdir(tmp_path)
    assert frictionless.validate("datapackage.json").flatten(["type", "note"]) == []
