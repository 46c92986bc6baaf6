"""Answers about positions, in the analysis and in Results."""

import math

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.report.making import Options, read_studies
from analysis.report.writing import write_report
from experiments.models import Step
from experiments.tasks.positions.models import PositionAnswer
from games import Position, parse_code
from modeling import IntuitiveGamer, RandomGamer, simulate
from modeling.statistics.analyses import Analyses
from modeling.statistics.parts import by_block
from modeling.statistics.positions import positions_fit
from modeling.statistics.predictions import Predictions
from tests.support.designs import GAME, rating
from tests.support.people import Person
from tests.support.positions import BLUE_WINS, DRAWN, EMPTY, RED_WINS, positions

RESULTS = "/admin/studies/mixed/results/"


def board(listed):
    return Position.start(parse_code(GAME), map(int, listed["moves"].split()))


def answer(study, field, by_pieces):
    person = Person(study).join()
    while person.step and person.step["name"] == "position":
        step = person.step
        person.advance(step, **{field: by_pieces[len(step["cells"])]})
    return person


def analysed(study):
    data = read_studies([study], Options())
    agents = [IntuitiveGamer(), RandomGamer()]
    done = Analyses()
    for part in by_block("positions", data.position_answers, data):
        done.findings[part.name] = positions_fit(part, data.position_moves, agents, Predictions())
    return data, done


def test_moves_against_the_solver_and_the_agents(make_blocks, paymaster, tmp_path):
    study = make_blocks(positions(BLUE_WINS, DRAWN, EMPTY))

    def queries():
        with CaptureQueriesContext(connection) as made:
            paymaster.get(RESULTS)
        return len(made)

    answer(study, "cells", {4: [2], 1: [0], 0: [4]})
    queries()  # the first request fills caches
    for_one = queries()
    answer(study, "cells", {4: [2], 1: [1], 0: [4]})
    answer(study, "cells", {4: [5], 1: [1], 0: [4]})
    late = answer(study, "cells", {4: [2], 1: [0], 0: [4]})
    Step.objects.filter(participant=late.row).update(timed_out=True)
    # They had chosen the winning move by then, and nothing in the other positions.
    PositionAnswer.objects.filter(trial__participant=late.row, position__gt=1).update(cell=None)
    assert queries() == for_one

    data, done = analysed(study)
    found = done.findings["positions"]
    wins, draws = (
        IntuitiveGamer().evaluate(board(one)).probabilities for one in (BLUE_WINS, DRAWN)
    )
    models_share = (4 * wins[2] + 3 * sum(draws[corner] for corner in (0, 2, 6, 8))) / 7
    shares = [found.value(agent, "right") for agent in ("people", "intuitive", "chance")]
    assert shares == pytest.approx([4 / 7, models_share, (4 / 5 + 3 * 4 / 8) / 7])
    assert found.value("chance", "log_likelihood") == pytest.approx(
        -math.log(5**4 * 8**3 * 9**3) / 10
    )
    assert [found.value("all", count) for count in ("answers", "timed_out", "empty")] == [10, 3, 2]

    page = paymaster.get(RESULTS)
    (result,) = page.context["responses"]
    assert result.groups["All"].right == pytest.approx([100 * share for share in shares])
    assert "4 answers. Time ran out for 1." in page.text
    assert "No answer is better than another" in page.text

    (tmp_path / "report").mkdir()
    write_report(data, done, {}, tmp_path / "report")
    assert "By the solver, 57% [" in (tmp_path / "report/report.html").read_text()


@pytest.mark.parametrize(
    ("response", "given", "right", "chance"),
    [("choice", [5], 0, 1 / 2), ("clicks", [2, 2, 5, 6, 7], 2 / 5, 1 / 5)],
)
def test_choices_and_clicks(make_blocks, paymaster, response, given, right, chance):
    study = make_blocks(positions(BLUE_WINS, response=response))
    answer(study, "cells", {4: given})
    found = analysed(study)[1].findings["positions"]
    accuracy = "clicks_on_best" if response == "clicks" else "right"
    assert found.value("people", accuracy) == pytest.approx(right)
    assert found.value("chance", accuracy) == pytest.approx(chance)
    odds = np.array(IntuitiveGamer().evaluate(board(BLUE_WINS)).probabilities)
    own = odds[given] / (odds[[2, 5]].sum() if response == "choice" else 1)
    scores = [np.log(a * own + (1 - a) * chance) for a in np.linspace(0.5, 0.95, 10)]
    assert found.value("intuitive", "log_likelihood") == pytest.approx(np.mean(scores))
    (result,) = paymaster.get(RESULTS).context["responses"]
    assert result.groups["All"].right.people == pytest.approx(100 * right)


def test_who_is_ahead_is_player_ones_payoff_whoever_moves(make_blocks, paymaster):
    listed = (BLUE_WINS, RED_WINS, DRAWN)
    study = make_blocks(positions(*listed, response="ahead"))
    sliders = [(100, 0, 60), (80, 20, 50), (50, 10, 70)]
    for own in sliders:
        answer(study, "ahead", dict(zip((4, 5, 1), own, strict=True)))
    found = analysed(study)[1].findings["positions"]
    assert found.value("people", "right") == pytest.approx(5 / 6)
    model = [simulate(board(one), IntuitiveGamer(), n=400, seed=0).payoff for one in listed] * 3
    judged = np.ravel(sliders) / 50 - 1
    assert found.value("intuitive", "r") == pytest.approx(np.corrcoef(judged, model)[0, 1])
    assert found.value("intuitive", "distance") == pytest.approx(np.abs(judged - model).mean())
    (result,) = paymaster.get(RESULTS).context["responses"]
    assert result.groups["All"].right.people == pytest.approx(500 / 6)
    assert result.positions[1].judged_payoff == pytest.approx(-0.8)


def test_results_show_one_arm_or_say_that_they_are_pooled(make_blocks, paymaster):
    study = make_blocks(rating(), factors={"pace": {"slow": {}, "fast": {}}})
    for _ in range(2):
        person = Person(study).join().go_to("rate")
        person.submit(win={"slow": 90, "fast": 10}[person.row.levels["pace"]])
    pooled = paymaster.get(RESULTS)
    assert "pools the 2 arms" in pooled.text
    (arms,) = pooled.context["groups"]
    assert {arm: row.means["win"] for arm, row in arms.items()} == {"slow": 90, "fast": 10}
    fast = paymaster.get(RESULTS, {"arm": "fast"})
    assert "pools" not in fast.text
    assert [game.means["win"] for game in fast.context["games"]] == [10]
    assert paymaster.get(RESULTS, {"arm": "other"}).status_code == 404
