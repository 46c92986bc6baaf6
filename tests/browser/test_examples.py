"""Each example design, from consent to exit, with fewer games and no waits."""

from importlib.resources import files

import pytest
import yaml
from playwright.sync_api import expect

from experiments.design import examples
from experiments.design.lifecycle import open_study
from groundwork.uploads.documents import write_document
from tests.browser.pages import PHONE
from tests.browser.test_watch import Keyboard
from tests.browser.touch import Fingers, Mouse
from tests.browser.walk import NUMBER, SLIDER, WORDS, Walk
from tests.support.blocks import study_from

pytestmark = pytest.mark.slow

RETURN_URL = "https://example.org/credit?survey_code="
QUICK_RATING = {"think_seconds": 0}
QUICK_PLAY = {"read_seconds": 0, "review_seconds": 0, "model_move_seconds": 0}
QUICK_WATCH = {"read_seconds": 0, "move_seconds": 0, "suggest_seconds": 0, "matches_per_game": 1}


def design_of(name, **changes):
    """The example, with `changes` to the settings of its blocks, by their keys."""
    text = files(examples).joinpath(f"{name}.yaml").read_text("utf-8")
    design = yaml.load(text, yaml.CSafeLoader)
    for block in design["blocks"]:
        block |= changes.pop(block["key"], {})
    assert not changes
    return design


@pytest.fixture
def make_example(researcher, run_jobs):
    def make(design):
        study = study_from(write_document(design | {"seed": 1, "pool_size": 10}), researcher)
        run_jobs()
        study.exits.filter(earns_reward=True).update(return_url=RETURN_URL + "{person}")
        open_study(study)
        return study

    return make


def judged_blocks(study, exported):
    rows = exported(study, "judgements")
    assert {*rows.win, *rows.draw} == {SLIDER}
    return list(rows.block)


def completed(study, exported):
    (person,) = exported(study, "participants").itertuples()
    assert person.status == "completed"
    return person


def cents_owed(study, exported):
    return sorted(exported(study, "ledger").minor_units)


def test_german_through_a_sona_link(new_page, make_example, exported):
    rating = QUICK_RATING | {"games": ["4x4, 3 L", "5x5, 4 (P2 K3)"], "games_per_person": 1}
    design = design_of("german", rating=rating, invent={"create_seconds": 0})
    study = make_example(design)
    page = new_page()
    Walk(Mouse(page), study).complete("?survey_code=12345&course=Psych%201")

    expect(page.get_by_role("heading", level=1)).to_have_text("Vielen Dank")
    expect(page.get_by_role("link")).to_have_attribute("href", RETURN_URL + "12345")
    assert completed(study, exported).link_course == "Psych 1"
    assert judged_blocks(study, exported) == ["rating"] * 2
    assert exported(study, "created_games").rules.item() == WORDS
    answers = exported(study, "survey_answers")
    assert list(answers.number.dropna()) == [NUMBER]
    assert list(answers.choice.dropna()) == ["male", "rarely", "rarely", "rarely", "phone"]
    assert list(answers.value.dropna()) == [SLIDER] * 3
    assert list(answers.text.dropna()) == [WORDS] * 2
    assert cents_owed(study, exported) == []


def test_learning(new_page, make_example, exported):
    before = QUICK_RATING | {"games": ["5x5, 4"]}
    matches = QUICK_PLAY | {"rounds": 2}
    study = make_example(design_of("learning", before=before, matches=matches, after=QUICK_RATING))
    walk = Walk(Mouse(new_page()), study)
    walk.complete()

    completed(study, exported)
    assert judged_blocks(study, exported) == ["before", "after"]
    assert list(exported(study, "matches").model_agent) == ["random", "intuitive:temperature=4"]
    assert [result.split(".")[0] for result in walk.results] == ["You won", "You lost"]
    assert cents_owed(study, exported) == [25, 350]


def test_time_pressure(new_page, make_example, exported):
    rating = QUICK_RATING | {"think_limit_seconds": 600, "games": ["3x3, 3", "4x4, 3 L"]}
    design = design_of("time-pressure", rating=rating)
    design["factors"]["time"]["10s"]["rating"] = {"think_limit_seconds": 100}
    study = make_example(design)
    Walk(Mouse(new_page()), study).complete()

    limit = {"60s": 600, "10s": 100}[completed(study, exported).factor_time]
    assert list(exported(study, "steps").query("limit_seconds > 0").limit_seconds) == [limit] * 2
    assert judged_blocks(study, exported) == ["rating"] * 2
    answers = exported(study, "survey_answers")
    assert list(answers.choice) == ["disagree"] * 3
    assert answers.set_index("statement").correct.dropna().to_dict() == {"attention": True}
    assert cents_owed(study, exported) == [300]


def test_think_play_and_watch_by_keyboard(new_page, make_example, exported):
    game = {"games": ["5x5, 4"]}
    play = QUICK_PLAY | game | {"lobby_seconds": 5}
    changes = {"think": QUICK_RATING | game, "play": play, "watch": QUICK_WATCH | game}
    study = make_example(design_of("think-play-watch", **changes))
    walk = Walk(Keyboard(new_page()), study)
    walk.complete()

    order = completed(study, exported).order_ways.split()
    assert [name for name in walk.seen if name.endswith("-rate")] == [f"{at}-rate" for at in order]
    assert judged_blocks(study, exported) == ["think", "play", "watch"]
    assert exported(study, "matches").played_by.item() == "human-model"
    assert exported(study, "suggestions").clicks.sum() == 3 * 5
    assert walk.results[0].startswith("You lost")
    assert cents_owed(study, exported) == [2, 600]  # 5 s in the lobby, and the reward


def test_puzzles_on_a_phone(new_page, make_example, exported):
    design = design_of("puzzles")
    del design["blocks"][0]["positions"][2:]
    study = make_example(design)
    Walk(Fingers(new_page(**PHONE)), study, move=6).complete()

    completed(study, exported)
    answers = exported(study, "position_answers").sort_values("position")
    assert list(answers.cell) == [6, 6]
    assert list(answers.right) == [True, False]
    assert cents_owed(study, exported) == [10, 150]
