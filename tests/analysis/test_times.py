"""A planted link between uncertainty and time is found, and confounds make none."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.coverage.thinking import Scenario, play_study
from modeling import IntuitiveGamer, RandomGamer
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.moves import score_moves
from modeling.statistics.predictions import Predictions
from modeling.statistics.times import times_fit
from tests.support.sections import figures_of, words_of

AGENTS = [IntuitiveGamer(), RandomGamer()]


@pytest.fixture(scope="module")
def data():
    return play_study(Scenario(people=24, games=10), seed=1)[0]


@pytest.fixture(scope="module")
def scored(data):
    return score_moves(data.moves, data.matches, AGENTS, Predictions())


@pytest.fixture
def fit(data, scored):
    """With these log times, and a little noise."""

    def run(log_seconds, **of_matches):
        noise = np.random.default_rng(0).normal(0, 0.02, len(data.moves))
        moves = data.moves.assign(seconds=np.exp(log_seconds + noise))
        return times_fit(moves, data.matches.assign(**of_matches), scored)

    return run


def test_a_planted_slope_is_found(data, fit):
    found = fit(1 + 0.2 * data.moves.true_entropy)
    assert found.value("intuitive", "time_ratio_per_bit") == pytest.approx(np.exp(0.2), abs=0.003)
    bands = found.tables["uncertainty"]
    expected = np.exp(0.2 * (bands.entropy - bands.entropy[0]))
    assert list(bands.value) == pytest.approx(list(expected), rel=0.05)
    assert "slower where Intuitive Gamer is less sure" in words_of("times", found)
    assert set(figures_of("times", found)) == {"stages", "uncertainty"}


def test_planted_stages_are_found(data, fit):
    found = fit(np.log(data.moves.true_stage.map({"early": 2, "middle": 3, "late": 1})))
    ratios = [found.value("people", f"time_ratio_{stage}") for stage in ("middle", "late")]
    assert ratios == pytest.approx([1.5, 0.5], abs=0.01)
    assert "no clear link" in words_of("times", found)


def test_a_quick_last_move_hides_no_slowing_late_in_a_match(data, fit):
    is_last = data.moves.move == data.moves.groupby("match").move.transform("max")
    found = fit(0.3 * (data.moves.true_stage == "late") - 1.0 * is_last)
    ratios = [found.value("people", f"time_ratio_{stage}") for stage in ("late", "last")]
    assert np.log(ratios) == pytest.approx([0.3, -0.7], abs=0.01)
    assert found.value("intuitive", "time_ratio_per_bit") == pytest.approx(1, abs=0.003)


def test_choices_first_moves_and_slow_matches_make_no_slope(data, fit):
    moves = data.moves
    slow_matches = moves.groupby("match").true_entropy.transform("mean")
    found = fit(np.log(moves.empty_cells) + 2 * (moves.move <= 2) + slow_matches)
    assert found.value("intuitive", "time_ratio_per_bit") == pytest.approx(1, abs=0.003)
    assert found.value("intuitive", "time_ratio_per_bit_unadjusted") > 1.01


def test_both_pieces_of_a_double_opening_are_left_out(data, scored):
    doubled = data.moves.assign(game="8x8, 4 (P2 2p)")
    found = times_fit(doubled, data.matches, scored)
    later = data.moves[data.moves.move > 3]
    assert found.value("all", "moves_compared") == later.duplicated(["match", "seat"], False).sum()


def test_the_browsers_clock_comes_first(data, scored):
    by_browser = 1000 * np.exp(-0.1 * data.moves.true_entropy)
    found = times_fit(data.moves.assign(response_ms=by_browser), data.matches, scored)
    assert found.value("intuitive", "time_ratio_per_bit") == pytest.approx(np.exp(-0.1))


def test_limits_and_missing_times_are_noted(data, fit):
    some_missing = pd.Series(1.0, data.moves.index).mask(data.moves.index < 7)
    words = words_of("times_against_model", fit(some_missing, move_limit_seconds=10))
    assert "no time above zero: 7." in words
    assert "under a time limit" in words


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seconds": np.nan}, "No move has a time"),
        ({"seconds": 0}, "No move has a time"),
        ({"played_by": "simulated-simulated"}, "Simulated participants have none"),
        ({"seconds": 2.0}, "the same time"),
        ({"seconds": lambda moves: moves.move.where(moves.index < 100)}, "It has .*, by 2"),
    ],
)
def test_it_says_why_it_cannot_run(data, scored, changes, reason):
    with pytest.raises(CannotEstimate, match=reason):
        times_fit(data.moves.assign(**changes), data.matches, scored)
