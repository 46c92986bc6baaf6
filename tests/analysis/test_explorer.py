import numpy as np
import pytest
from scipy.stats import binomtest

from analysis.explorer.facts import percent_of, profile_of
from experiments.models import Judgement
from games import Position, parse_code
from modeling import IntuitiveGamer, funness_features, parse_agent, simulate
from tests.support.ratings import fun_of, rated_study

EXPLORER = "/admin/explorer/"


def about(client, code, **more):
    return client.get(f"{EXPLORER}about/", {"code": code, **more})


def test_its_numbers_are_a_studys_with_intervals(paymaster):
    facts = about(paymaster, "5 x 5 4").context
    games = simulate(parse_code("5x5, 4"), IntuitiveGamer())
    assert facts["shares"]["Draw"].value == 100 * games.draws / 400
    assert facts["length"].low < facts["length"].value == games.mean_length < facts["length"].high
    assert facts["profile"].features == funness_features(parse_code("5x5, 4"), IntuitiveGamer())
    for count in (0, 7, 400):
        wilson = binomtest(count, 400).proportion_ci(method="wilson")
        assert percent_of(count, 400)[1:] == pytest.approx(100 * np.array(wilson), abs=0.001)
    assert about(paymaster, "2x2, 2").context["payoff"] == (1, pytest.approx(0.99, abs=0.005), 1)
    assert "too slow" in about(paymaster, "20x20, 5", agent="mcts").json()["html"]
    assert "from 1 to 25" in about(paymaster, "40x4, 3").json()["problem"]
    assert "Bad agent" in about(paymaster, "4x4, 3", agent="oracle").json()["problem"]


def test_fun_and_judgements_come_from_people_in_ones_own_studies(
    make_study, run_jobs, paymaster, colleague
):
    study = rated_study(make_study, run_jobs, kind="simulated")
    facts = about(paymaster, "3x3, 3").context
    assert (facts["fit"], list(facts["judged"])) == (None, [])
    study.participants.update(kind="human")
    facts = about(paymaster, "5x6, 4").context
    assert facts["fun"] == pytest.approx(fun_of(facts["profile"].features), abs=1.5)
    later = Judgement.objects.get(trial__game__code="3x3, 3", win__isnull=False).trial
    later.pk = None
    later.round = 2
    later.save()
    Judgement.objects.create(trial=later, win=0, draw=0)  # only a first judgement counts
    (judged,) = about(paymaster, "3x3, 3").context["judged"]
    assert (judged["payoff"], judged["outcomes"], judged["ratings"]) == (0.4, 1, 2)
    paymaster.force_login(colleague)
    assert "pilot" not in about(paymaster, "3x3, 3").json()["html"]
    assert {row[1][-1][0] for row in paymaster.get(f"{EXPLORER}games/?q=3x3").context["rows"]} == {
        None
    }


@pytest.mark.parametrize("code", ["4x5, 3 (P1 HV)", "4x5, 3 L"])
def test_the_three_parts_add_up_to_the_value(paymaster, code):
    agent, asked = "intuitive:w_block=2", {"game": code, "moves": "6,7,11"}
    numbers = paymaster.get(f"{EXPLORER}position/", asked | {"agent": agent}).json()["numbers"]
    view = parse_agent(agent).evaluate(Position.start(parse_code(code), [6, 7, 11]))
    assert numbers["chance"] == list(view.probabilities)
    total = np.array([numbers[name] for name in ("centre", "connect", "block")], float).sum(0)
    expected = np.nanmax(total) * (np.pi / 2 - np.arctan(total)) if "L" in code else total
    np.testing.assert_allclose(np.array(numbers["value"], float), expected)
    assert numbers["block"][16] == 2 * 2**3


def test_the_agent_makes_both_of_its_opening_moves_and_a_bad_move_is_named(paymaster):
    def position(**asked):
        return paymaster.get(f"{EXPLORER}position/", {"game": "4x4, 3 (P2 2p)", **asked}).json()

    assert position(moves="5", against="2")["seats"] == [1, 2, 2, 1]
    assert "already taken" in position(moves="5,5")["problem"]


def test_the_catalogue_sorts_either_way_with_gaps_last(paymaster):
    def column(sort, at):
        rows = paymaster.get(f"{EXPLORER}games/", {"q": ", 5 ", "sort": sort}).context["rows"]
        return [numbers[at][0] for _, numbers in rows]

    assert column("-length", 3) == sorted(column("", 3), reverse=True) != column("", 3)
    rows = paymaster.get(
        f"{EXPLORER}games/", {"q": "x", "set": "Catalogue", "sort": "cells"}
    ).context["rows"]
    assert [game.code[:4] for game, _ in (rows[0], rows[-1])] == ["1x5,", "infx"]


@pytest.mark.parametrize(
    ("asked", "field", "words"),
    [
        ({"rows": 40}, "rows", "Rows: Ensure"),
        ({"k2": 1}, "k2", "Pieces in a row of player 2: Ensure"),
        ({"code": "chess"}, "code", "Code: Bad game code"),
        ({"agent": "oracle"}, "agent", "Agent: Bad agent"),
    ],
)
def test_an_error_names_its_field(paymaster, asked, field, words):
    reply = paymaster.get(f"{EXPLORER}about/", {"rows": 3, "cols": 3, "k1": 3} | asked).json()
    assert reply["field"] == field
    assert reply["problem"].startswith(words)


def test_codes_that_differ_only_in_a_space_are_different_games():
    for code in ("5x5, 4 (B 1 2)", "5x5, 4 (B 12)"):
        rules = parse_code(code)
        assert profile_of(rules).games.payoff == simulate(rules, IntuitiveGamer(), n=400).payoff
