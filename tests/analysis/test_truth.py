"""Against perfect play: the same games for all, and on every machine."""

import itertools

import pandas as pd
import pytest

from analysis.report import predictions as stored
from analysis.report.legend import Legend
from analysis.report.sections import SECTIONS
from firstplay import Predictions
from games import parse_code
from modeling import IntuitiveGamer, MonteCarloGamer, RandomGamer, proofs, solver
from modeling.models import Proof
from modeling.statistics import predictions, truth
from modeling.statistics.raters import Rater

AGENTS = [IntuitiveGamer(), RandomGamer()]
VALUES = {
    "3x3, 3": 0,
    "3x3, 2": 1,
    "4x4, 3": 1,
    "1x5, 3": 0,
    "2x5, 3": 0,
    "3x3, 3 (P2 K2)": -1,
    "3x5, 3": 1,
}
EASY = "3x3, 3"
HARD = "4x4, 3 L"


def rater(name, payoffs):
    return Rater(name, pd.DataFrame({"game": list(payoffs), "payoff": list(payoffs.values())}))


def test_people_agents_and_raters_are_scored_on_the_same_games():
    games = list(VALUES)
    judged = {game: 0.6 * VALUES[game] for game in games[:6]}
    raters = [
        rater("contrary", {game: -VALUES[game] for game in games[1:]}),
        rater("sparse", dict.fromkeys(games[1:3], 0)),
    ]
    estimates = dict.fromkeys(games, 0)
    found = truth.against_values(VALUES, judged, AGENTS, Predictions(), raters, estimates)
    compared = found.tables["games"].groupby("agent").game.agg(list)
    assert compared.to_dict() == dict.fromkeys(
        ["people", "intuitive", "random", "contrary"], games[1:6]
    )
    assert "The payoffs of sparse cover 2 of these games, and need 3" in found.notes[0]
    rows = found.results.set_index(["agent", "measure"])
    assert rows.loc["people", truth.ACCURACY].tolist() == pytest.approx([1, 0.566, 1], abs=0.001)
    assert found.value("contrary", truth.ACCURACY) == 0.4
    assert found.value("contrary", "r") == pytest.approx(-1)
    assert found.value("people", truth.BY_PAPERS_RULE) == 0.4
    assert found.value("intuitive", "games") == 7  # as released


def test_three_games_get_no_interval_and_no_verdict():
    values = dict.fromkeys(list(VALUES)[:3], 0)
    found = truth.against_values(values, {}, AGENTS, Predictions())
    assert found.results.low.isna().all()
    (sentence,) = SECTIONS["optimal"].summarise(found, Legend())
    assert sentence.startswith("Of 3 proved games")
    assert "An interval needs 5 games." in found.notes


def test_the_papers_rule_reaches_other_games_only_with_mcts():
    games = ["2x10, 3", "10x10, 5 L", "2x2, 2"]
    assert truth.papers_estimates(games, AGENTS, Predictions()) == {"2x10, 3": 1}
    with_mcts = truth.papers_estimates(games, [MonteCarloGamer()], Predictions())
    assert with_mcts == {"2x10, 3": 1, "2x2, 2": 1}


def test_a_budget_in_positions_is_exact_on_a_machine_of_any_speed(monkeypatch):
    rules = parse_code(HARD)
    proof = solver.solve(rules)
    hours = itertools.count(step=3600)
    monkeypatch.setattr(solver.time, "thread_time", lambda: next(hours))
    assert solver.solve(rules).value is None
    assert solver.solve_within(rules, proof.positions).value == proof.value is not None
    assert solver.solve_within(rules, proof.positions - 1).value is None


@pytest.mark.parametrize("before", ["nothing", "a longer search", "a proof with no count"])
def test_stored_proofs_never_change_a_reports_values(db, monkeypatch, before):
    budget = solver.solve(parse_code(EASY)).positions
    for module in (predictions, stored):
        monkeypatch.setattr(module, "REPORT_POSITIONS", budget)
    games = [EASY, HARD]
    if before != "nothing":
        for game in games:
            proofs.prove(game=game, seconds=60, alone=True)
    if before == "a proof with no count":
        Proof.objects.update(proved_within=None)
    assert stored.StoredPredictions().values(games) == Predictions().values(games) == {EASY: 0}

    missing = proofs.missing_within(games, budget)
    assert len(missing) == (0 if before == "a longer search" else 2)
    for chunk in missing:
        proofs.prove(**chunk, alone=True)
    assert proofs.values_within(budget) == {EASY: 0, HARD: None}
    assert (Proof.objects.get(game=HARD).value is None) == (before == "nothing")
