"""The estimator behind the contrasts."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.multitest import multipletests

from benchmarks import contrasts as simulated
from modeling.statistics.clustered import holm
from modeling.statistics.differences import GroupModel
from modeling.statistics.measures import clusters_of
from tests.support import docs

SECOND_LESS_FIRST = np.array([-1.0, 1.0])


def difference(values, groups, clusters, games=None):
    games = np.zeros(len(values)) if games is None else games
    return GroupModel(values, groups, clusters, games).difference(SECOND_LESS_FIRST)


def assert_agrees(ours, test):
    assert (ours.low, ours.high) == pytest.approx(tuple(test.confidence_interval()))
    assert ours.p == pytest.approx(test.pvalue)


def test_it_is_the_usual_t_test_where_that_applies():
    values = np.random.default_rng(0).normal(size=24)
    groups = np.repeat([0, 1], 12)
    people = np.arange(24)
    assert_agrees(difference(values, groups, people), stats.ttest_ind(values[12:], values[:12]))
    paired = difference(values, groups, people % 12)
    assert_agrees(paired, stats.ttest_rel(values[12:], values[:12]))
    pairs = values.reshape(12, 2).mean(1)
    assert_agrees(difference(values, groups, people // 2), stats.ttest_ind(pairs[6:], pairs[:6]))


def test_arms_are_compared_within_games_and_not_at_all_without_shared_ones():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"person": np.repeat(np.arange(20), 3), "game": rng.integers(8, size=60)})
    rows["arm"] = rows.person % 2
    rows["value"] = rng.normal(size=60) + 10 * rows.game
    columns = [rows[name].to_numpy() for name in ("value", "arm", "person", "game")]
    fitted = smf.ols("value ~ arm + C(game)", rows).fit()
    assert difference(*columns).estimate == pytest.approx(fitted.params["arm"])
    assert difference(*columns[:3], games=rows.arm.to_numpy()) is None
    assert difference(10.0 * columns[3], *columns[1:]) is None, "Nothing varies"


def test_a_difference_in_one_game_of_many_is_not_claimed_for_all():
    people, games = np.divmod(np.arange(60 * 6), 6)
    arms = people % 2
    values = np.random.default_rng(0).normal(size=len(people)) + 12 * arms * (games == 0)
    assert difference(values, arms, people, games).p > 0.2
    few = games < 4
    assert difference(values[few], arms[few], people[few], games[few]).p < 0.001


def test_partners_and_their_other_partners_are_one_cluster():
    matches = pd.DataFrame({"player1": ["a", "c", "gone"], "player2": ["b", "b", "d"]})
    a, b, c, d, e = clusters_of(pd.Series(list("abcde")), matches)
    assert a == b == c
    assert len({a, d, e}) == 3


def test_holms_correction_is_that_of_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.04, 0.011, 0.7, 0.01]
    assert list(holm(p_values)) == list(multipletests(p_values, method="holm")[1])


def test_few_runs_report_a_difference_unless_one_is_planted():
    scenario = simulated.SCENARIOS["8 pairs an arm, 3 games"]
    assert 0.01 <= simulated.false_reports(scenario, 100) <= 0.09
    found, covered = simulated.recovery(replace(scenario, people=60), 10)
    assert found == 1
    assert covered >= 0.8


def test_the_manual_counts_each_scenarios_contrasts():
    for name, scenario in simulated.SCENARIOS.items():
        assert not list(docs.misquoted("contrasts.md", f"| {name} | # |", len(scenario.run(0))))
