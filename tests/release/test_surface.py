import json

import pandas as pd

from tests.release import surface
from tests.release.comparing import FROZEN, frozen_json, losses

# These defaults now give way to a study's plan. With no plan they act as they did, which
# tests/analysis/test_plans.py and the released results below both check.
LEFT_TO_THE_PLAN = {
    "analysis.statistics.read_export has the default outliers='sliders'": (
        "analysis.statistics.read_export has the default outliers=None"
    ),
    "firstplay analyze --seed has nargs=None and default=0": (
        "firstplay analyze --seed has nargs=None and default=None"
    ),
    "firstplay analyze --outliers has nargs=None and default='sliders'": (
        "firstplay analyze --outliers has nargs=None and default=None"
    ),
}


def test_every_released_name_flag_variable_and_route_is_still_there(db):
    today = set(surface.public_surface())
    released = (FROZEN / "surface.txt").read_text().splitlines()
    assert [fact for fact in released if LEFT_TO_THE_PLAN.get(fact, fact) not in today] == []


def test_seeded_numbers_are_those_of_the_release(prepared, tmp_path):
    today = json.loads(json.dumps(surface.seeded_numbers(tmp_path)))
    assert list(losses(frozen_json("numbers.json"), today)) == []


def test_released_exports_give_the_released_results(released_exports):
    key = ["analysis", "agent", "measure"]
    released = pd.read_csv(FROZEN / "results.csv").set_index(key)
    today = surface.analyse_exports(released_exports).set_index(key).astype(float)
    pd.testing.assert_frame_equal(today.loc[released.index], released, rtol=1e-4, atol=1e-6)


def test_a_lost_or_changed_value_is_noticed_and_an_added_one_is_not():
    released = {"rows": [{"a": 1.0, "b": "x"}], "c": [1]}
    assert list(losses(released, {"rows": [{"a": 1.0, "b": "x", "new": 0}], "c": [1]})) == []
    assert list(losses(released, {"rows": [{"a": 1.01}], "c": [1, 2]})) == [
        "/rows/0/a was 1.0, and is 1.01",
        "/rows/0/b is gone",
        "/c had 1 items, and has 2",
    ]
