"""The sections on the fitted and flexible players: their estimators, words and figures."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

from analysis.export.folder import write_export
from analysis.report import fitted as fitted_sections
from analysis.report.legend import Legend
from analysis.report.making import Options, read_studies
from analysis.statistics import Predictions, read_export
from games import Position, parse_code
from modeling import IntuitiveGamer, RandomGamer, networks
from modeling.models import Distribution, Fit
from modeling.statistics import fitted, flexible, held_out
from modeling.statistics.data import TABLES
from modeling.statistics.findings import ALL, Findings
from modeling.statistics.moves import TEMPERED, score_moves
from tests.support.docs import page
from tests.support.figures import draw_only
from tests.support.published import import_matches

GAMES = ["3x4, 3", "3x3, 3 L", "3x4, 3 L", "2x5, 3"]


def test_the_rival_gets_its_own_setting_in_misere_from_the_other_folds_only():
    moves = pd.DataFrame({"game": ["4x4, 3", "5x5, 3", "4x4, 3 L", "5x5, 3 L"], "empty_cells": 10})
    moves[TEMPERED] = np.array([[0.5], [0.5], [0.5], [0.001]]).repeat(len(TEMPERED), axis=1)
    scores = held_out.like_for_like(moves, np.array([1, 2, 1, 2]))
    # The third would score well, but the fourth says to guess; the fourth pays for the third.
    assert np.exp(scores) == pytest.approx([0.496, 0.496, 0.1, 0.00199])
    alone = held_out.like_for_like(moves[:3], np.array([1, 2, 1]))
    assert np.exp(alone[2]) == pytest.approx(0.1)


def test_intervals_cover_the_truth_with_five_games():
    """Games differ more than pairs do, as in the published moves."""
    rng = np.random.default_rng(0)
    cluster, game = np.indices((8, 5)).reshape(2, -1)
    moves = pd.DataFrame({"cluster": cluster, "game": game})

    def noise():
        return rng.normal(0, 0.2, 5)[game] + rng.normal(0, 0.1, 8)[cluster] + rng.normal(0, 0.2, 40)

    covered = []
    for _ in range(150):
        whole_way = pd.Series(1 + noise())
        mean = held_out.per_move(moves, whole_way)
        share = flexible.share_of_the_way(moves, 0.7 * whole_way + noise() / 2, whole_way)
        covered.append((mean.low < 1 < mean.high, share.low < 0.7 < share.high))
    assert list(np.mean(covered, axis=0)) == pytest.approx([0.95, 0.95], abs=0.04)


def test_the_words_claim_no_more_than_the_intervals_allow():
    found = Findings()
    found.add("flexible", "held_out_log_likelihood", -2.0)
    found.add("random", "held_out_log_likelihood", -2.1)
    found.add_interval("flexible", "gain_over_chance", 0.1, -0.1, 0.3)
    found.add("intuitive", "behind_flexible", 0.2)
    found.add("flexible", "gain_over_chance_misere", 0)
    found.add(ALL, "misere_games", 1)
    said = " ".join(fitted_sections.SECTIONS["flexible"].summarise(found, Legend("Simulated")))
    assert "predicts simulated moves not clearly better or worse than chance" in said
    assert "No share of the way" in said
    assert "does not clearly beat Intuitive Gamer" in said
    assert "In the one misère game it plays at random" in said


@pytest.mark.once
def test_from_matches_to_a_flexible_agent_and_its_report(make_play, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(networks, "SIZES", (8,))  # with nothing to choose, it is much quicker
    monkeypatch.setattr(networks, "PENALTIES", (5.0,))
    study = make_play(sets=[GAMES])
    call_command("simulate_participants", "live", n=8)
    draw_only(monkeypatch, fitted_sections)
    call_command("analyze", "live", "--agent", "Flexible", "--out", tmp_path)
    results = pd.read_csv(tmp_path / "results.csv").set_index(["analysis", "agent", "measure"])
    gains = results.value["flexible", :, "gain_over_chance"]
    assert gains["flexible"] > 0.2
    share = results.loc["flexible", "intuitive", "share_of_the_way"]
    assert share.low < share.value == pytest.approx(gains["intuitive"] / gains["flexible"])
    assert ("payoff", "flexible", "r2") in results.index
    assert "In the 2 misère games it predicts moves" in (tmp_path / "report.html").read_text()
    assert not Fit.objects.exists()
    assert set(Distribution.objects.values_list("agent", flat=True)) == {"intuitive"}

    data = read_studies([study], Options())
    fewer = replace(data, moves=data.moves[(data.moves.game != GAMES[0]) | (data.moves.move < 3)])
    agents = [fitted.cross_fit(sample, 0, "flexible") for sample in (data, fewer)]
    for code, is_same in ((GAMES[0], True), (GAMES[3], False)):
        first, second = (agent.evaluate(Position.start(parse_code(code), [0])) for agent in agents)
        assert (first == second) == is_same, "A game's own moves must not count"

    capsys.readouterr()
    call_command("fit_agent", "live", "--simulated", "--flexible")
    name = str(Fit.objects.get())
    assert name.startswith("flexible:fit=simulated-")
    assert name in capsys.readouterr().out
    call_command("check_model", "4x4, 3", "--agent", name)
    assert "OK" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.once
def test_the_flexible_player_on_the_published_moves(prepared, published_data, tmp_path):
    study = import_matches(published_data)[0]
    write_export(study, tmp_path, only=("participants", *TABLES[study.kind]))
    data = read_export(tmp_path)
    players = [fitted.cross_fit(data, 0, kind) for kind in ("fitted", "flexible")]
    agents = [IntuitiveGamer(), *players, RandomGamer()]
    scored = score_moves(data.moves, data.matches, agents, Predictions())

    found = flexible.flexible_fit(players[1], scored, data)
    assert found.value("flexible", "held_out_log_likelihood") >= -2.02
    rows = {row[:2]: row[2:] for row in found.rows}
    for name, agent in (("Flexible", "flexible"), ("Fitted", "fitted"), ("Intuitive", "intuitive")):
        computed = [
            found.value(agent, "held_out_log_likelihood"),
            found.value(agent, "held_out_log_likelihood_usual"),
            *rows[agent, "gain_over_chance_misere"],
            *rows.get((agent, "share_of_the_way"), ()),
        ]
        line = re.search(rf"^\| {name}[^|]*\| -.*", page("fitted.md"), re.M)[0]
        shown = [float(number) for number in re.findall(r"-?\d\.\d+", line)]
        # Processors round single precision differently, which may tip a choice of size.
        assert shown == pytest.approx(computed, abs=0.03 if agent == "flexible" else 0.01), name
