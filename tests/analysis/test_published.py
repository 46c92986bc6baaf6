"""The quick ones of the paper's figures, from our own simulations, as a notebook would get them."""

import json
from collections import Counter

import pytest

from analysis.export.folder import write_export
from analysis.statistics import Predictions, fitted, funness, moves, offers, payoff, read_export
from analysis.statistics.data import TABLES
from analysis.statistics.sample_size import number_of_simulations
from experiments.published.matches import import_matches
from experiments.published.ratings import import_ratings
from experiments.published.source import read_game_codes
from modeling import IntuitiveGamer, RandomGamer
from tests.support.docs import blocks


def test_the_papers_figures(prepared, published_data, tmp_path, monkeypatch, capsys):
    for load, folder in ((import_ratings, "ratings"), (import_matches, "play")):
        study = load(published_data)[0]
        write_export(study, tmp_path / folder, only=("participants", *TABLES[study.kind]))
    data, predictions = read_export(tmp_path / "ratings", tmp_path / "play"), Predictions()
    agents, rated = [IntuitiveGamer(), RandomGamer()], data.judgements["rating"]

    assert data.sources[0].flags == []
    assert Counter(flag.reason for flag in data.sources[1].flags)["standard_answers"] == 18
    ours = data.judgements["play"].dropna(subset="fun")
    kept = json.loads((published_data / "human-data/play-exp/play_human_fun.json").read_text())
    codes = read_game_codes(published_data)
    assert len(ours) == 798
    assert {codes[key]: sorted(own) for key, own in kept.items()} == {
        game: sorted(own) for game, own in ours.groupby("game").fun
    }

    scored = moves.score_moves(data.moves, data.matches, agents, predictions)
    answered = offers.answered(data.draw_offers, data.matches)
    fun = dict(rated.groupby("game").fun.mean())
    for found, expected, within in [
        (
            payoff.payoff_fit(rated, agents, predictions),
            {"intuitive r2": 0.81, "random r2": 0.47, "people split_half_r2": 0.82},
            0.02,
        ),
        (number_of_simulations(rated, predictions), {"intuitive rmse_at_k6": 0.096}, 0.002),
        (
            funness.funness_fit(rated, agents, predictions),
            {"intuitive r2": 0.57, "intuitive r2_held_out": 0.62, "traits r2": 0.18},
            0.02,
        ),
        (
            moves.move_fit(scored, 0),
            {"intuitive log_likelihood": -2.413, "random log_likelihood": -3.094},
            0.001,
        ),
        (
            offers.offer_fit(answered, fun, agents[:1], predictions),
            {"intuitive b_payoff": -4.2},
            0.3,
        ),
    ]:
        assert {key: found.value(*key.split()) for key in expected} == pytest.approx(
            expected, abs=within
        )

    held_out = fitted.cross_fit(data, seed=0)
    scored |= moves.score_moves(data.moves, data.matches, [held_out], predictions)
    found = fitted.held_out_fit(held_out, scored, seed=0)
    assert found.value("fitted", "held_out_log_likelihood") >= -2.15
    assert found.value("intuitive", "held_out_log_likelihood") == pytest.approx(-2.31, abs=0.01)

    monkeypatch.chdir(tmp_path)
    exec(blocks("analyses.md", "python")[0])
    assert "0.808" in capsys.readouterr().out
