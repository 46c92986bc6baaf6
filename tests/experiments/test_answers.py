import pytest

from experiments.models import Trial
from experiments.tasks.invent.models import CreatedGame
from tests.support.people import Person


@pytest.fixture
def person(make_study):
    return Person(make_study(codes=[])).join()


def test_free_text_is_saved_without_what_no_database_stores(person):
    person.go_to("create").submit(board_size="6\0x7", rules="Four 🎲 win \ud83d")
    assert CreatedGame.objects.values_list("board_size", "rules").get() == ("6x7", "Four 🎲 win")
    person.go_to("survey").submit(strategy="a\0b", scratchpad="\0")
    texts = dict(person.row.survey_answers.values_list("question", "text"))
    assert (texts["strategy"], texts["scratchpad"]) == ("ab", "")


def test_a_refusal_names_the_question_as_it_is_shown(make_study):
    study = make_study(codes=[])
    study.texts["win.prompt"] = "Who *wins* & why?"
    study.save()
    person = Person(study).join()
    for step, wrong, named in [
        ("quiz", {"pledge": False}, "“I will answer on my own"),
        ("rate", {"win": 101}, "“Who wins & why?”: "),
        ("create", {"rules": "\0"}, "“Rules: how does a player win?”: "),
    ]:
        assert person.go_to(step).submit(**wrong).json()["detail"].startswith(named)


def test_generated_rules_have_a_sentence_a_line_and_reworded_ones_are_as_written(person):
    assert person.go_to("think").step["rules"].count("<p>") == 5
    for written, shown in {
        "Like Gomoku, e.g. Five wins. No more.": "<p>Like Gomoku, e.g. Five wins. No more.</p>",
        "1. Take turns. Be quick.\n2. Win.": "<ol><li>Take turns. Be quick.</li><li>Win.</li></ol>",
    }.items():
        Trial.objects.update(rule_text=written)
        assert person.step["rules"].replace("\n", "") == shown
