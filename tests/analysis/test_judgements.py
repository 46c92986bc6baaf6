"""The estimators for judgements, against their definitions and against known truths."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.regression.linear_model import OLS

from analysis.report.judgements import SECTIONS
from analysis.report.layout import lay_out
from analysis.report.legend import Legend
from analysis.report.rendering import Sketch, render
from benchmarks.coverage.judgements import Scenario, coverage, recovered_k
from benchmarks.coverage.judging_world import AGENTS, Study, StudyPredictions
from firstplay import CannotEstimate, Predictions, read_export
from modeling.statistics import agreement, funness, payoff, trimming
from modeling.statistics.exclusions import farthest
from modeling.statistics.game_means import GameMeans
from modeling.statistics.pooling import once_each
from modeling.statistics.raters import Rater
from modeling.statistics.regression import GameRegression
from modeling.statistics.reliability import Reliability
from modeling.statistics.resampling import r_squared
from modeling.statistics.sample_size import number_of_simulations

SMALL = Scenario(10, each=10, population=5000)
GAMES = ["3x3, 3", "3x3, 3 L", "4x4, 3", "4x4, 3 D", "5x5, 4", "3x3, 2", "2x5, 3", "4x6, 4"]
LEGEND = Legend(raters=["oracle", "few"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def study(rng):
    return Study.draw(12, 12, rng)


def row(found, agent, measure):
    return next(row[2:] for row in found.rows if row[:2] == (agent, measure))


def page(analysis, found):
    """With every figure drawn, which must raise no warning."""
    for name, drawing in SECTIONS[analysis].drawings.items():
        if name in found.tables:
            table = found.tables[name]
            render(Sketch(lambda figure: drawing.draw(figure, table, LEGEND), False))  # noqa: B023
    return lay_out(analysis, found, LEGEND, {})


def test_intervals_hold_the_truth_on_ten_games_with_outliers_left_out():
    shares = coverage(SMALL, 40)
    assert len(shares) == 17
    assert shares.min() >= 0.85
    assert 0.93 <= shares.mean() <= 0.98


@pytest.mark.parametrize("k", [2, 4, 6])
def test_matched_groups_recover_k(k):
    found = recovered_k(Scenario(60, each=10), k, 4)
    assert found.value.mean() == pytest.approx(k, rel=0.06)


def test_the_papers_k_is_raised_by_the_outlier_rule_and_ours_is_not(tmp_path, rng):
    study = Study.draw(60, 10, rng)
    judgements = study.read(tmp_path, study.reasoned(6, rng))
    found = number_of_simulations(judgements, StudyPredictions(study, 0))
    assert found.value("intuitive", "best_k_by_rmse") >= 8
    _, low, high = row(found, "intuitive", "best_k_matched")
    assert 5 < low < 6 < high < 7
    assert "imagined games" in page("simulations", found)["headline"]


def test_noise_that_is_the_same_in_every_game_lowers_k_unless_it_has_a_floor(tmp_path, rng):
    study = Study.draw(121, 11, rng)
    judgements = study.read(tmp_path, study.reasoned(4, rng))
    noisy = judgements.assign(payoff=judgements.payoff + rng.normal(0, 0.25, len(judgements)))
    found = number_of_simulations(noisy, StudyPredictions(study, 0))
    assert row(found, "intuitive", "best_k_matched")[2] < 3.5
    _, low, high = row(found, "intuitive", "best_k_with_floor")
    assert 3 < low < 4 < high < 6


def test_a_report_opens_with_no_k_for_answers_that_the_model_does_not_predict(tmp_path, study, rng):
    judgements = study.read(tmp_path, study.outcomes(rng))
    shuffled = judgements.assign(payoff=rng.permutation(judgements.payoff))
    shown = page("simulations", number_of_simulations(shuffled, StudyPredictions(study, 0)))
    assert not shown["headline"]
    assert "k may mean nothing here" in " ".join(shown["summary"])


def test_partners_who_agree_count_as_one_in_the_ceiling(rng):
    ratings = rng.normal(50, 10, 30) + rng.normal(0, 15, (10, 30))
    once = pd.DataFrame(ratings).rename_axis(index="match", columns="game").stack()
    once = once.reset_index(name="fun").assign(participant=range(300))
    twice = pd.concat([once, once.assign(participant=range(300, 600))], ignore_index=True)
    ceilings = [Reliability(table, "fun", 0).ceiling().value for table in (once, twice)]
    assert ceilings[1] == pytest.approx(ceilings[0], abs=0.02)


def test_the_trimming_of_simulated_groups_is_the_outlier_rule(rng):
    groups = rng.integers(101, size=(50, 23, 2))
    for points, remaining in zip(groups, trimming.kept(groups, 2), strict=True):
        expected = np.delete(points, farthest(points), axis=0)
        assert sorted(map(tuple, remaining)) == sorted(map(tuple, expected))


def test_ratings_that_their_authors_trimmed_count_as_trimmed(tmp_path, study, rng):
    ours = study.read(tmp_path, study.outcomes(rng))
    published = ours.drop(columns=[trimming.SHARE, trimming.DISTANCE, "study", "arm", "when"])
    published.to_csv(tmp_path / "judgements.csv", index=False)
    settings = {"slug": "theirs", "kind": "rating", "citation": "", "already_filtered": True}
    (tmp_path / "study.json").write_text(json.dumps(settings))
    theirs = read_export(tmp_path).judgements["rating"]
    for judgements in (ours, theirs):
        groups = trimming.groups_of(judgements, "payoff").values()
        assert {(group.size, group.dropped) for group in groups} == {(20, 2)}


@pytest.mark.parametrize("rounds", ["mean", "first"])
def test_rounds_count_once_and_keep_their_trimming(tmp_path, study, rng, rounds):
    once = study.read(tmp_path, study.outcomes(rng))
    twice = pd.concat([once.assign(round=1), once.assign(round=2)])
    groups = trimming.groups_of(once_each(twice, "payoff", rounds), "payoff")
    assert {(group.size, group.dropped) for group in groups.values()} == {(20, 2)}


def test_one_name_in_two_studies_is_two_people():
    table = pd.DataFrame({"study": ["a", "b"], "participant": "p1", "game": "g", "fun": [10, 30]})
    assert GameMeans.of(table, "fun").counts.tolist() == [2]


def test_a_perfect_model_reaches_the_ceiling(tmp_path, rng):
    study = Study.draw(121, 11, rng)
    means = np.array([trimming.kept(study.ratings(rng), 2).mean((1, 2)) for _ in range(200)])
    perfect = r_squared(means, means.mean(0)).mean()
    studies = (study.read(tmp_path, study.ratings(rng)) for _ in range(6))
    ceilings = [Reliability(judgements, "fun", 0).ceiling().value for judgements in studies]
    assert np.mean(ceilings) == pytest.approx(perfect, abs=0.03)


def test_a_generous_rater_of_every_game_does_not_lower_the_ceiling(rng):
    ratings = rng.normal(50, 10, 12) + rng.normal(0, 10, (20, 12))
    ceilings = []
    for values in (ratings, ratings + rng.normal(0, 30, (20, 1))):
        table = pd.DataFrame(values).rename_axis(index="participant", columns="game")
        ceilings.append(Reliability(table.stack().reset_index(name="fun"), "fun", 0).ceiling())
    assert ceilings[1][:3] == pytest.approx(ceilings[0][:3], abs=0.03)


def test_people_who_differ_in_taste_widen_the_interval(rng):
    feature = rng.normal(size=100)
    values = feature * rng.normal(1, 1, (10, 1)) + rng.normal(size=(10, 100))
    same_people = agreement.slope(GameMeans(values), feature)
    strangers = agreement.slope(GameMeans(rng.permuted(values, axis=0)), feature)
    assert same_people.value == pytest.approx(strangers.value)
    assert same_people.high - same_people.low > 4 * (strangers.high - strangers.low)


def test_the_measures_are_the_textbooks(rng):
    features = rng.normal(size=(30, 3))
    means = features @ [1, 0.5, 0] + rng.normal(size=30)
    judged = GameMeans(means[None])
    x = features[:, 0]
    line = stats.linregress(x, means)
    assert agreement.correlation(judged, x).value == pytest.approx(line.rvalue)
    assert agreement.slope(judged, x).value == pytest.approx(line.slope)
    assert agreement.rmse(judged, x).value == pytest.approx(np.sqrt(np.mean((means - x) ** 2)))
    fit = OLS(means, np.column_stack([np.ones(30), features])).fit()
    regression = GameRegression(judged, features)
    assert [b.value for b in regression.coefficients()] == pytest.approx(fit.params)
    assert regression.score().estimate.value == pytest.approx(fit.rsquared_adj)
    press = fit.get_influence().ess_press
    assert regression.held_out_r2() == pytest.approx(1 - press / fit.centered_tss)


@pytest.mark.parametrize("truth", [0.3, 0.8])
def test_the_r2_of_four_features_on_ten_games_is_not_flattered(truth, rng):
    estimates = []
    for _ in range(300):
        features = rng.normal(size=(10, 4))
        means = truth**0.5 * features[:, 0] + (1 - truth) ** 0.5 * rng.normal(size=10)
        estimates.append(GameRegression(GameMeans(means[None]), features).score().estimate)
    found = pd.DataFrame(estimates)
    assert found.value.mean() == pytest.approx(truth, abs=0.06)
    assert np.mean((found.low <= truth) & (truth <= found.high)) >= 0.94


def test_negated_judgements_keep_their_r2_but_lose_every_comparison(tmp_path, study, rng):
    judgements = study.read(tmp_path, study.outcomes(rng))
    negated = judgements.assign(payoff=-judgements.payoff, win=100 - judgements.win)
    predictions = StudyPredictions(study, 0)
    right, wrong = (payoff.payoff_fit(t, AGENTS, predictions) for t in (judgements, negated))
    r2 = row(right, "intuitive", "r2_over_games")
    assert r2[0] == pytest.approx(right.value("intuitive", "r2_plain"))
    assert row(wrong, "intuitive", "r2_over_games") == pytest.approx(r2)
    for agent, measure in (("intuitive", "r"), ("intuitive - random", "r2_difference")):
        assert wrong.value(agent, measure) == pytest.approx(-right.value(agent, measure))
    assert "the correlation is negative" in page("payoff", wrong)["headline"]


def test_an_agent_has_one_r2_in_the_payoff_fit_and_the_lesions(rng):
    judgements = pd.DataFrame({"game": GAMES * 5, "payoff": rng.uniform(-1, 1, 40)})
    predictions = Predictions()
    fit = row(payoff.payoff_fit(judgements, AGENTS, predictions), "intuitive", "r2_over_games")
    found = payoff.lesions(judgements, predictions)
    assert row(found, "intuitive", "r2_over_games") == fit
    intact = found.tables["sweep"].query("weight == 1")
    assert intact[["value", "low", "high"]].to_numpy().tolist() == [list(fit)] * 3
    negated = payoff.lesions(judgements.assign(payoff=-judgements.payoff), predictions)
    worse, better = sorted([found, negated], key=lambda fit: fit.value("intuitive", "r"))
    assert "no clear change" in page("lesions", better)["headline"]
    assert "correlates negatively" in page("lesions", worse)["headline"]


def test_a_rater_is_compared_on_the_games_that_it_has(tmp_path, study, rng):
    judgements = study.read(tmp_path, study.outcomes(rng))
    shared = judgements[judgements.game.isin(study.codes[:8])]
    raters = [Rater("oracle", shared[["game", "payoff"]][::3]), Rater("few", shared.head(25))]
    predictions = StudyPredictions(study, 0)
    found = payoff.payoff_fit(judgements, AGENTS, predictions, raters)
    on_shared = payoff.fit_over_games(shared, AGENTS, predictions).value(
        "intuitive", "r2_over_games"
    )
    difference = on_shared - found.value("oracle", "r2_plain")
    assert found.value("intuitive - oracle", "r2_difference") == pytest.approx(difference)
    assert "oracle predicts 8 of the 12 games" in found.notes[0]
    assert "few is left out" in found.notes[1]
    assert found.tables["by_game"].oracle.count() == 8
    fits, games = page("payoff", found)["ours"]["tables"]
    assert list(fits["rows"]) == ["Intuitive Gamer", "Random", "oracle (outside model)"]
    assert len(games["rows"]) == 12


def test_only_a_raters_plain_r2_of_fun_has_the_infinite_boards(rng):
    games = [*GAMES, "infxinf, 3"]
    judgements = pd.DataFrame({"game": games * 5, "fun": rng.uniform(0, 100, 45)})
    samples = pd.DataFrame({"game": games, "fun": rng.uniform(0, 100, 9)})
    found = funness.funness_fit(judgements, AGENTS[:1], Predictions(), [Rater("oracle", samples)])
    means = judgements.groupby("game").fun.mean()[games].to_numpy()
    for measure, count in (("r2_plain", 9), ("r2_over_games", 8)):
        r = stats.pearsonr(means[:count], samples.fun[:count]).statistic
        assert found.value("oracle", measure) == pytest.approx(r**2)
    shown = page("funness", found)
    assert "does not establish a relation" in shown["headline"]
    assert "Coefficient: balance" in {name for t in shown["papers"]["tables"] for name in t["rows"]}


@pytest.mark.parametrize(("games", "people"), [(3, 1), (4, 3), (8, 1), (8, 2)])
def test_tiny_studies_get_no_interval_that_they_cannot_support(games, people, rng):
    values = rng.uniform(0, 1, games * people)
    judgements = pd.DataFrame({"game": GAMES[:games] * people, "payoff": values})
    found = payoff.payoff_fit(judgements, AGENTS, Predictions())
    assert (row(found, "intuitive", "r2_over_games")[1] is None) == (games < 5)
    assert (("people", "noise_ceiling") in found.undefined) == (people == 1)
    summary = " ".join(page("payoff", found)["summary"])
    assert ("An interval needs 5 games" in summary) == (games < 5)
    assert "nan" not in summary
    assert any("these participants alone" in note for note in found.notes) == (people < 3)


def test_what_does_not_vary_has_no_fit():
    judged = GameMeans(np.arange(12.0).reshape(2, 6))
    for estimator in (agreement.correlation, agreement.r2_over_games, agreement.slope):
        assert math.isnan(estimator(judged, np.ones(6)).value)
    with pytest.raises(CannotEstimate, match="same mean"):
        payoff.payoff_fit(pd.DataFrame({"game": GAMES, "payoff": 0.5}), AGENTS, Predictions())
