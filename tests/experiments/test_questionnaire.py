"""Questions of every kind: designing, answering, checking and exporting them."""

import json
import re

import pytest
import yaml

from experiments.design.files import write_design
from experiments.participation.simulated import queue_participants
from experiments.tasks.questionnaire.models import SurveyAnswer
from experiments.tasks.questionnaire.numbers import read_number
from groundwork.errors import InputError
from tests.support.blocks import study_from
from tests.support.designs import EVERY_KIND, questionnaire
from tests.support.forms import block_url, form_at
from tests.support.people import Person

DECLINED = {"declined": True}
GOOD = {"age": "41", "hand": 2, "mood:1": 5, "mood:2": 4, "mood:3": 1, "colour": " Dark  RED "}


@pytest.fixture
def survey(make_blocks):
    return make_blocks(questionnaire(items=EVERY_KIND), people=20)


def answer(person, given):
    return person.post("steps/1/", {"answer": given})


def rows_of(study, exported):
    table = exported(study, "survey_answers").fillna({"statement": ""})
    return table.set_index(["question", "statement"])


def test_every_kind_exports_its_own_columns(survey, exported):
    person = Person(survey).join()
    shown = {question["key"]: question for question in person.step["questions"]}
    more = {"age": "41,5", "played": [3, 1], "rules": 2, "effort": 0, "notes": DECLINED}
    assert answer(person, GOOD | more).status_code == 200
    rows = rows_of(survey, exported).drop(columns=["participant", "participant_kind", "block"])
    order = rows.pop("order_shown")
    assert {name: dict(row.dropna()) for name, row in rows.iterrows()} == {
        name: {"declined": False} | filled
        for name, filled in {
            ("age", ""): {"number": 41.5},
            ("hand", ""): {"choice": "rechts", "choice_number": 2},
            ("played", ""): {"choice": "ttt go"},
            ("mood", "calm"): {"choice": "5", "choice_number": 5},
            ("mood", "trap"): {"choice": "4", "choice_number": 4, "correct": True},
            ("mood", "tired"): {"choice": "1", "choice_number": 1},
            ("rules", ""): {"choice": "2", "choice_number": 2},
            ("effort", ""): {"value": 0},
            ("colour", ""): {"text": "Dark  RED", "correct": True},
            ("notes", ""): {"declined": True},
        }.items()
    }
    keys = {"Tic-tac-toe": "ttt", "Connect Four": "c4", "Go": "go", "Chess": "chess"}
    assert order["played", ""].split() == [keys[one["words"]] for one in shown["played"]["options"]]
    keys = {"mood:1": "calm", "mood:2": "trap", "mood:3": "tired"}
    assert order["mood", "calm"].split() == [
        keys[one["key"]] for one in shown["mood"]["statements"]
    ]
    assert "missed_check" not in set(exported(survey, "quality_flags").sign)


def test_each_person_has_their_own_order_and_keeps_it(survey):
    people = [Person(survey).join() for _ in range(4)]
    first = [person.step["questions"] for person in people]
    assert [person.step["questions"] for person in people] == first
    for index, name, varies in (
        (1, "options", 0),
        (2, "options", 1),
        (3, "statements", 1),
        (3, "options", 0),
    ):
        assert (len({str(questions[index][name]) for questions in first}) > 1) == varies


def test_a_missed_check_is_a_flag_and_no_exit(survey, exported, paymaster):
    person = Person(survey).join()
    sent = json.dumps(person.step) + person.client.get(f"/p/{person.token}/").content.decode()
    assert not re.search("dark red|trap", sent, re.IGNORECASE)
    assert answer(person, GOOD | {"mood:2": 1}).json()["step"]["name"] == "debrief"
    assert person.finish().row.exit == "completed"
    assert dict(rows_of(survey, exported).correct.dropna()) == {
        ("mood", "trap"): False,
        ("colour", ""): True,
    }
    assert "missed_check" in set(exported(survey, "quality_flags").sign)
    page = paymaster.get(f"/admin/experiments/participant/{person.row.pk}/change/")
    assert re.search(r"mood: trap.*?Missed", page.content.decode(), re.DOTALL)


def test_a_bad_answer_is_refused_by_its_question_and_stores_nothing(survey):
    person = Person(survey).join()
    for change, reason in [
        ({"age": ""}, "“How old are you?”: This field is required."),
        ({"age": "forty"}, "a number, such as 2.5"),
        ({"age": True}, "a number, such as 2.5"),
        ({"age": "17,9"}, "no less than 18"),
        ({"age": 10**400}, "no more than 120"),
        ({"age": DECLINED}, "a number"),
        ({"hand": 3}, "among the options"),
        ({"hand": [1]}, "among the options"),
        ({"hand": True}, "among the options"),
        ({"played": [1, 1]}, "among the options"),
        ({"played": [{}]}, "among the options"),
        ({"mood:3": None}, "“I feel tired.”: This field is required."),
        ({"colour": "  "}, "required"),
        ({"effort": 101}, "100"),
    ]:
        assert reason in answer(person, GOOD | change).json()["detail"]
    assert not SurveyAnswer.objects.exists()


CHECKS = [
    # An item, an answer that passes and one that misses.
    ({"kind": "slider", "low": "a", "middle": "b", "high": "c", "answer": "0 to 5"}, 5, 6),
    ({"kind": "number", "answer": "2,5"}, "2.50", "25"),
    ({"kind": "text", "answer": ["red", "rot"], "required": False}, "Rot", ""),
    ({"kind": "choice", "options": {"a": "Ja", "b": "Nein"}, "answer": "Nein"}, 2, 1),
    ({"kind": "choices", "options": ["a", "b", "c"], "answer": ["c", "a"]}, [1, 3], [1, 2, 3]),
    ({"kind": "likert", "answer": "Agree"}, 4, 5),
]


def test_any_kind_can_be_a_check_which_simulated_people_pass(make_blocks, run_jobs):
    checks = [{"key": f"q{at}", "prompt": "?", **item} for at, (item, *_) in enumerate(CHECKS)]
    bounded = [
        {"key": f"n{at}", "kind": "number", "prompt": "?", **bounds}
        for at, bounds in enumerate([{}, {"most": -5}, {"least": 0.2, "most": 0.3}])
    ]
    blocks = questionnaire(items=checks), questionnaire("more", items=EVERY_KIND + bounded)
    study = make_blocks(*blocks, people=5)
    for which, expected in ((1, True), (2, False)):
        person = Person(study).join()
        answer(person, {f"q{at}": check[which] for at, check in enumerate(CHECKS)})
        assert [row.correct for row in person.row.survey_answers.all()] == [expected] * len(CHECKS)
    queue_participants(study, 2)
    run_jobs()
    simulated = SurveyAnswer.objects.filter(participant__kind="simulated")
    assert simulated.count() == 2 * 19
    assert list(simulated.exclude(correct=None).values_list("correct", flat=True)) == [True] * 16
    assert not simulated.filter(value=None, number=None, text="", choice="").exists()


def test_a_design_spells_out_its_keys_and_reads_back_the_same(survey):
    written = write_design(survey)
    items = {item["key"]: item for item in yaml.safe_load(written)["blocks"][0]["items"]}
    assert items["hand"]["options"] == {"links": "links", "rechts": "rechts"}
    assert items["mood"]["answer"] == ["trap | 4"]
    assert [key for key, item in items.items() if item["required"]] == ["age", "mood", "colour"]
    again = study_from(written)
    assert write_design(again) == written.replace(survey.slug, again.slug, 1)


def test_a_bad_item_is_refused_with_its_place_and_reason(make_blocks):
    choice = {"kind": "choice", "options": ["a", "b"]}
    for item, reason in [
        ({"options": ["a", "b"]}, "options: An item of the kind slider has no options"),
        ({"kind": "text", "least": 0}, "least: An item of the kind text has no least"),
        (choice | {"options": ["a"]}, "options: Give from 2 to 100, not 1"),
        (choice | {"options": ["a b", "a_b"]}, "options: The key .a_b. is given twice"),
        (choice | {"options": {"a b": "x"}}, "options: The key .a b. must have no space"),
        (choice | {"options": {"a": "", "b": "x"}}, "options: The key .a. has no words"),
        (choice | {"options": [["a"], "b"]}, "options: Give texts"),
        (choice | {"answer": 1}, "answer: .1. is not one of: a, b"),
        ({"kind": "number", "least": 5, "most": 1}, "most: 1 is below the least number, 5"),
        ({"kind": "number", "most": 5, "answer": 7}, "answer: This is outside"),
        ({"kind": "number", "answer": "many"}, "answer: Enter a plain number"),
        ({"kind": "likert", "options": list(range(12))}, "options: Give from 2 to 11, not 12"),
        ({"kind": "likert", "statements": list(range(31))}, "statements: Give from 0 to 30"),
        ({"kind": "likert", "shuffle": True}, "shuffle: A scale keeps its order"),
        ({"kind": "likert", "statements": ["a"], "answer": 1}, "answer: Say which statement"),
        ({"kind": "likert", "statements": ["a"], "answer": {"b": 1}}, "answer: .b. is not one of"),
    ]:
        with pytest.raises(InputError, match=f"survey.*items, item 1: {reason}"):
            make_blocks(questionnaire(items=[{"key": "q", "prompt": "?", **item}]))


def test_the_form_refuses_a_bad_item_and_drops_what_another_kind_left(make_blocks, paymaster):
    study = make_blocks(questionnaire(items=EVERY_KIND), opened=False)
    url = block_url(study, "survey")
    sent = form_at(paymaster, url) | {"items-0-kind": "choice", "items-0-options": "young"}
    assert "Give from 2 to 100, not 1." in paymaster.post(url, sent).content.decode()
    before = yaml.safe_load(write_design(study))["blocks"][0]["items"]
    assert paymaster.post(url, sent | {"items-0-options": "young\r\no | old"}).status_code == 302
    age, *others = yaml.safe_load(write_design(study))["blocks"][0]["items"]
    assert age["options"] == {"young": "young", "o": "old"}
    assert study.blocks.get().questions.get(key="age").least is None
    assert others == before[1:]


@pytest.mark.parametrize(
    ("typed", "english", "german"),
    [
        ("1,5", 1.5, 1.5),
        (" \N{MINUS SIGN}1.5 ", -1.5, -1.5),
        ("1.500", 1.5, 1500),
        ("1,500", 1500, 1.5),
        ("0,500", 0.5, 0.5),
        ("1.234,5", None, 1234.5),
        ("1,234.5", 1234.5, None),
        ("1,234,5", None, None),
        ("12 000", 12000, 12000),
        ("\N{ARABIC-INDIC DIGIT FOUR}\N{ARABIC DECIMAL SEPARATOR}5", 4.5, 4.5),
        ("1e3", None, None),
        ("nan", None, None),
        ("2 3", None, None),
    ],
)
def test_a_number_is_read_as_its_language_writes_it(typed, english, german):
    assert (read_number(typed, "en"), read_number(typed, "de")) == (english, german)
