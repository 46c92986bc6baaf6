"""What `import firstplay` gives a notebook."""

import base64
import doctest
import os
import re
import shutil
import subprocess
import sys

import pytest

import analysis.statistics
import firstplay
import games
import modeling
from tests.release.comparing import FROZEN
from tests.support.docs import blocks
from tests.support.installation import ROOT


def run_python(code, folder):
    environment = dict(os.environ)
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def board_in(html):
    return base64.b64decode(re.search(r'base64,([^"]*)', html)[1]).decode()


@pytest.fixture
def exports(tmp_path):
    shutil.unpack_archive(FROZEN / "exports.zip", tmp_path)
    (tmp_path / "rating-prolific").rename(tmp_path / "ratings")
    (tmp_path / "play-prolific").rename(tmp_path / "play")
    return tmp_path


def test_it_has_every_name_of_the_three_packages():
    expected = {}
    for package in (games, modeling, analysis.statistics):
        expected |= {name: getattr(package, name) for name in package.__all__}
    assert {name: getattr(firstplay, name) for name in firstplay.__all__} == expected
    assert set(expected) <= set(dir(firstplay))
    assert not hasattr(firstplay, "simulation")


@pytest.mark.parametrize("hiding", ["analysis.py", "analysis/__init__.py"])
def test_the_manual_works_without_django_beside_a_researchers_files(exports, hiding):
    for name in (hiding, "experiments/__init__.py"):
        (exports / name).parent.mkdir(exist_ok=True)
        (exports / name).write_text("raise RuntimeError('This file is not ours.')")
    code = [
        "from firstplay import *",
        "Predictions.values = lambda self, games: {}",  # the solver would take 3 s a game
        *blocks("notebooks.md", "python"),
        *blocks("analyses.md", "python"),
        "import sys; print('django' in sys.modules, len(done._repr_html_()) > 0)",
    ]
    assert run_python("\n".join(code), exports).endswith("False True\n")


def test_the_manuals_session():
    failed, tried = doctest.testfile(str(ROOT / "docs/notebooks.md"), module_relative=False)
    assert failed == 0
    assert tried > 0


def test_nothing_heavy_is_imported_before_it_is_needed(tmp_path):
    code = """
import sys
def loaded():
    print(sorted({"numpy", "numba", "pandas"} & set(sys.modules)))
import firstplay.cli
from firstplay import settings
dir(firstplay)
firstplay.parse_code("3x3, 3")
loaded()
firstplay.simulate
loaded()
"""
    assert run_python(code, tmp_path).splitlines() == ["[]", "['numpy']"]


def test_the_released_import_of_one_analysis(tmp_path):
    code = "from analysis.statistics.payoff import payoff_fit; print(payoff_fit.__module__)"
    assert run_python(code, tmp_path) == "modeling.statistics.payoff\n"


def test_rules_and_positions_draw_their_boards():
    rules = firstplay.parse_code("3x3, 3 L")
    assert repr(rules) == "<Rules 3x3, 3 L>"
    assert "in a row loses" in rules._repr_html_()
    assert "3 by 3 board" in board_in(rules._repr_html_())

    position = firstplay.Position.start(rules, [0, 3, 1, 4])
    assert "Player 1 (blue) is to move" in position._repr_html_()
    finished = position.play(2)._repr_html_()
    assert "Player 2 (red) has won" in finished
    assert board_in(finished).count("<circle") == 3


def test_an_evaluation_is_a_heat_map_and_simulations_are_counted():
    position = firstplay.Position.start(firstplay.parse_code("4x4, 3"), [5, 6])
    agent = firstplay.IntuitiveGamer()
    evaluation = agent.evaluate(position)
    assert board_in(evaluation._repr_html_()).count(">29</text>") == 2

    with_no_position = firstplay.Evaluation(evaluation.values, evaluation.probabilities)
    assert "<td>9</td><td>29.0%</td>" in with_no_position._repr_html_()

    pool = firstplay.simulate(position.rules, agent)
    assert "<td>Player 1 wins</td><td>297</td>" in pool._repr_html_()


def test_findings_analyses_and_data_are_shown_as_tables(exports):
    found = firstplay.Findings(notes=["A <b>note"])
    found.add("intuitive", "r2", 0.81234)
    found.add("people", "split_half_r2", float("nan"))
    done = firstplay.Analyses({"payoff": found}, {"moves": "There are no moves."})
    html = done._repr_html_()
    assert "<summary>payoff</summary>" in html
    assert "<td>intuitive</td><td>r2</td><td>0.812</td>" in html
    assert "A &lt;b&gt;note" in html
    assert "Cannot be estimated: split_half_r2 of people." in html
    assert "There are no moves." in html
    assert repr(done) == "<Analyses: findings ['payoff'], skipped ['moves']>"

    data = firstplay.read_export(exports / "ratings")
    assert repr(data) == "<Data of ['rating-prolific']>"
    assert f"<td>{len(data.judgements['rating'])}</td><td>zero-shot</td>" in data._repr_html_()
