"""The estimates that lead the sections on moves, clicks and offers, in made-up studies."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from analysis.report.legend import Legend
from analysis.report.rendering import Sketch, render
from analysis.report.sections import SECTIONS
from benchmarks.coverage import moves as coverage
from benchmarks.coverage.moves import NAMES, PAIRED
from benchmarks.coverage.play_world import AGENTS, PREDICTIONS, Size, Study
from firstplay import CannotEstimate, Findings, read_export
from modeling.statistics import admixture, moves, offers, watchers
from modeling.statistics.clustered import mean_over_games, pairs_in
from modeling.statistics.noise_of_clicks import distance_from_truth


def made_up(size, folder):
    study = Study(size, seed=0)
    study.write(folder)
    return study, read_export(folder)


@pytest.fixture(scope="module")
def study_and_data(tmp_path_factory):
    return made_up(Size(games=10, pairs=20, games_each=5), tmp_path_factory.mktemp("study"))


def row_of(found, agent, measure):
    return found.results.set_index(["agent", "measure"]).loc[agent, measure]


def test_the_intervals_cover_the_truth_on_ten_games():
    tally = coverage.run(coverage.SIZES["10 games, 20 pairs"], 20)
    covered = tally.coverage()
    assert len(covered) == 24
    assert covered["size"].min() >= 18
    assert covered["mean"].min() >= 0.8
    assert 0.92 < np.average(covered["mean"], weights=covered["size"]) < 0.985
    assert abs(tally.ceiling_bias) < 0.1


def test_a_pair_is_one_cluster_and_a_tournament_is_not():
    matches = {1: "ab", 2: "ab", 3: "cd", 4: "de", 5: "f"}
    rows = [("one", match, name) for match, names in matches.items() for name in names]
    rows.append(("another", 6, "a"))
    clusters = pairs_in(pd.DataFrame(rows, columns=["study", "match", "participant"]))
    assert pd.factorize(clusters)[0].tolist() == [0, 0, 0, 0, 1, 2, 2, 3, 4, 5]


def test_games_count_equally_and_repeated_rows_add_no_certainty():
    values = [0.0, 1, 2, 3, 9]
    table = pd.DataFrame({"value": values, "item": range(5), "cluster": range(5)})
    plain = mean_over_games(table)
    margin = 2.776 * np.std(values, ddof=1) / np.sqrt(5)  # Student's t
    assert plain[:3] == pytest.approx((3, 3 - margin, 3 + margin), abs=0.001)
    assert mean_over_games(table.loc[[0] * 50 + [1, 2, 3, 4, 4]]) == pytest.approx(plain)


def test_a_weight_of_zero_is_uncertain_and_twin_agents_get_no_interval():
    rng = np.random.default_rng(0)
    choices = pd.DataFrame({"cluster": np.arange(40) % 8, "item": 0})
    first = rng.uniform(0.2, 0.6, 40)
    weak = first * rng.uniform(0.5, 1.2, 40)
    _, unused = admixture.mixture_weights(choices, np.column_stack([first, weak]))
    assert unused.value == pytest.approx(0, abs=1e-6)
    assert unused.high > 0.1
    twins = admixture.mixture_weights(choices, np.column_stack([first, first, weak]))
    assert np.isnan([weight.low for weight in twins]).all()


def test_the_expected_distance_from_a_dirichlet_is_that_of_its_draws():
    truth = np.array([0.1, 2, 5])
    shares = np.array([0, 0.6, 0.4])
    draws = np.random.default_rng(0).dirichlet(truth, 100_000)
    alphas = np.array([0.5, 1])
    drawn = [np.abs(a * draws + (1 - a) / 3 - shares).sum(1).mean() / 2 for a in alphas]
    assert distance_from_truth(shares, truth, alphas) == pytest.approx(drawn, abs=0.002)


def test_a_perfect_model_of_watchers_scores_the_noise_ceiling(study_and_data):
    _, data = study_and_data
    rng = np.random.default_rng(0)
    boards = []
    for board in watchers.gather_boards(data.stimuli, data.suggestions, AGENTS, PREDICTIONS):
        clicks = rng.multinomial(5, board.chances[:, 0], len(board.watchers)).astype(float)
        boards.append(
            watchers.Watched(board.board, board.cells, board.watchers, clicks, board.chances)
        )
    found = watchers.watcher_fit(boards, NAMES, 0)
    for ceiling, measure in (("noise_ceiling", "distance"), ("noise_ceiling_smoothed", "tvd")):
        perfect = found.value("intuitive", measure)
        assert found.value("people", ceiling) == pytest.approx(perfect, rel=0.15)
    assert found.value("people", "tvd") > 1.5 * found.value("people", "noise_ceiling")
    by_stage = [found.value("people", f"played_log_likelihood_{stage}") for stage in moves.STAGES]
    assert np.mean(by_stage) == pytest.approx(found.value("people", "played_log_likelihood"))


def test_an_unrated_game_costs_only_its_own_offers_and_lapsed_ones_are_counted(study_and_data):
    study, data = study_and_data
    offered = offers.with_cells(data.draw_offers, data.matches)
    unrated, *rated = study.games
    fun = {game: study.fun[game] for game in rated}
    found = offers.offer_fit(offered, fun, AGENTS[:1], PREDICTIONS)
    lapsed = offered.fate == "lapsed"
    assert found.value("all", "lapsed") == lapsed.sum() > 0
    assert found.value("all", "offers") == (~lapsed & (offered.game != unrated)).sum()
    assert f"(in {unrated})" in " ".join(found.notes)
    assert row_of(found, "intuitive", "log_odds_fun").notna().all()
    slope = found.value("intuitive", "log_odds_payoff")
    assert found.value("intuitive", "log_odds_payoff_with_lapsed") != slope

    assert "fun" not in offers.offers_to_regress(found, offered, {rated[0]: 10, rated[1]: 20})
    with pytest.raises(CannotEstimate, match=f"has 0. .* {lapsed.sum()} lapsed"):
        offers.offer_fit(offered[lapsed], fun, AGENTS[:1], PREDICTIONS)


def test_the_summary_claims_only_what_the_interval_allows(study_and_data):
    _, data = study_and_data

    def summary(played):
        found = moves.move_fit(moves.score_moves(played, data.matches, AGENTS, PREDICTIONS), 0)
        return found, " ".join(SECTIONS["moves"].summarise(found, Legend()))

    found, words = summary(data.moves)
    assert row_of(found, PAIRED, moves.DIFFERENCE).low < 0
    assert "Intuitive Gamer predicts moves better than chance" in words
    assert "Intuitive Gamer cannot be told apart from No block" in words
    assert found.value("all", "participants") == data.moves.participant.nunique() < 40

    found, words = summary(data.moves[data.moves.match == data.moves.match.iloc[0]])
    assert "These data give no interval" in words
    assert "told apart" not in words
    assert found.notes == ["An interval needs 3 pairs, or people who had no partner."]

    found = Findings([(PAIRED, moves.DIFFERENCE, -0.2, -0.3, -0.1)])
    words = " ".join(SECTIONS["moves"].summarise(found, Legend()))
    assert "Intuitive Gamer is behind No block (-0.20 [" in words


def test_one_pair_and_one_watcher_get_their_figures(tmp_path):
    _, data = made_up(Size(games=1, pairs=1, games_each=1), tmp_path)
    scored = moves.score_moves(data.moves, data.matches, AGENTS, PREDICTIONS)
    boards = list(watchers.gather_boards(data.stimuli, data.suggestions, AGENTS, PREDICTIONS))
    findings = {
        "moves": moves.move_fit(scored, 0),
        "watchers": watchers.watcher_fit(boards, NAMES, 0),
        "watcher_admixture": watchers.watcher_admixture(boards, NAMES, 0),
    }
    assert ("people", "noise_ceiling") in findings["watchers"].undefined
    for name, found in findings.items():
        section = SECTIONS[name]
        assert found.results.low[found.results.measure.str.contains("chance|mixture")].isna().all()
        assert "nan" not in " ".join(section.summarise(found, Legend()))
        first, drawing = next(iter(section.drawings.items()))
        draw = partial(drawing.draw, table=found.tables[first], legend=Legend())
        assert b"Intuitive Gamer" in render(Sketch(draw, False))[".svg"]
