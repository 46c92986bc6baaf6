"""People's own parameters are recovered, and help only where people differ."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logit

from benchmarks.coverage.thinking import TYPICAL, Scenario, play_study
from games import Position, parse_code
from modeling import IntuitiveGamer, RandomGamer
from modeling.statistics import individuals
from modeling.statistics.choices import as_parameters, read_choices
from modeling.statistics.findings import CannotEstimate
from modeling.statistics.individuals import individuals_fit
from modeling.statistics.moves import boards_before
from modeling.statistics.predictions import Boards
from modeling.statistics.shrinkage import Posteriors, fit_group
from tests.support.sections import figures_of, words_of

POINT = np.array([*np.log([2, 0.5, 0.8]), logit(0.1)])


def log_likelihoods(point, choices):
    chances, _ = choices.chances_and_slopes(point)
    return np.log(chances[choices.played])


def random_match(game):
    rng = np.random.default_rng(0)
    position = Position.start(parse_code(game))
    while not position.outcome:
        position = position.play(RandomGamer().choose(position, rng)[0])
    return Boards(game, position.moves, tuple(range(1, len(position.moves))))


@pytest.fixture(scope="module")
def study():
    return play_study(Scenario(people=40, games=20, spread=2), seed=0)


@pytest.fixture(scope="module")
def found(study):
    data, _ = study
    return individuals_fit(data.moves, data.matches, seed=0)


@pytest.mark.parametrize("game", ["3x3, 3", "4x9, 4 HV", "5x5, 4 (P2 2p)", "5x5, 4 (P2 K3)"])
def test_choices_have_the_agents_own_probabilities(game):
    boards = random_match(game)
    agent = IntuitiveGamer(w_centre=2, w_connect=0.5, w_block=0.8)
    expected = [
        0.9 * agent.evaluate(position).probabilities[cell] + 0.1 / len(position.legal_moves)
        for position, cell in zip(boards.positions, boards.cells[1:], strict=True)
    ]
    choices = read_choices([boards])
    assert np.exp(log_likelihoods(POINT, choices)) == pytest.approx(expected)
    assert np.exp(choices.log_likelihoods_at_each(POINT[None])[0]) == pytest.approx(expected)


def test_the_slopes_are_the_gradient():
    choices = read_choices([random_match("5x5, 4")])
    _, slopes = choices.chances_and_slopes(POINT)
    expected = approx_fprime(POINT, lambda point: log_likelihoods(point, choices))
    assert slopes[:, choices.played] == pytest.approx(expected.T, abs=1e-4)


def test_people_who_differ_are_told_apart(study, found):
    _, points = study
    weights = found.tables["people"].query("parameter == 'w_connect'")
    true = points[weights.participant.str[1:].astype(int), 1]
    r = np.corrcoef(true, np.log(weights.value))[0, 1]
    assert r > 0.7
    assert found.value("intuitive", "recovery_r_w_connect") == pytest.approx(r, abs=0.15)
    assert found.value("intuitive", "spread_w_connect") == pytest.approx(true.std(), rel=0.3)
    assert "other moves helps to predict" in words_of("individuals", found)
    assert found.value("intuitive", "reliability_w_connect") > 0.6
    assert set(figures_of("individuals", found)) == {"people", "recovery"}


def test_people_who_are_alike_gain_nothing():
    data, _ = play_study(Scenario(people=40, games=20, spread=0), seed=0)
    found = individuals_fit(data.moves, data.matches, seed=0)
    assert found.value("intuitive", "held_out_gain") < 0.002
    assert found.value("intuitive", "reliability_w_connect") < 0.3
    words = words_of("individuals", found)
    assert "other moves helps" not in words
    assert "not shown for the centre weight, connect weight, block weight and lapse rate" in words


@pytest.mark.filterwarnings("error")
def test_people_who_guess_get_intervals_and_no_weights_to_read(study, monkeypatch):
    data, _ = study
    choices = read_choices(boards_before(data.moves, data.matches))
    guessed = choices.simulated(np.array([0, 0, 0, 30.0]), np.random.default_rng(0))
    monkeypatch.setattr(individuals, "read_choices", lambda _: guessed)
    found = individuals_fit(data.moves, data.matches, seed=0)
    assert found.results[found.results.measure.str.startswith("group_")].low.notna().all()
    words = words_of("individuals", found)
    assert "most moves are fitted as guesses" in words
    assert "other moves helps" not in words


def test_fewer_moves_are_shrunk_more(study):
    data, _ = study
    choices = read_choices(boards_before(data.moves, data.matches))
    person = np.append(np.zeros(3, int), 1 + np.arange(len(data.moves) - 3) // 130)
    points = np.tile(TYPICAL, (person.max() + 1, 1))
    points[:2, 0] += 1
    simulated = choices.simulated(points[person], np.random.default_rng(0))
    fit = Posteriors(simulated, person, np.zeros_like(person), TYPICAL).fit()
    assert fit.points[0, 0] < TYPICAL[0] + 0.5 < fit.points[1, 0]
    assert fit.errors[0, 0] > 1.5 * fit.errors[1, 0]


def test_a_fit_without_a_fold_knows_nothing_of_it(study):
    data, _ = study
    choices = read_choices(boards_before(data.moves, data.matches))
    person = np.arange(len(data.moves)) * 40 // len(data.moves)
    fold = (np.arange(len(person)) % 5 == 0).astype(int)
    kept = np.flatnonzero(fold == 0)
    without = Posteriors(choices, person, fold, TYPICAL).fit(without=1)
    afresh = Posteriors(choices.take(kept), person[kept], fold[kept], TYPICAL).fit()
    assert np.median(abs(without.points - afresh.points) / afresh.errors) < 0.1


def test_the_groups_point_is_recovered(study):
    data, _ = study
    choices = read_choices(boards_before(data.moves, data.matches))
    many = choices.take(np.tile(np.arange(len(data.moves)), 4))
    point = fit_group(many.simulated(POINT, np.random.default_rng(0)))
    assert as_parameters(point) == pytest.approx([2, 0.5, 0.8, 0.1], rel=0.15)


def test_a_persons_rounds_of_a_game_are_held_out_together():
    moves = pd.DataFrame(
        [(0, "a", "1"), (0, "a", "2"), (0, "b", "3"), (1, "a", "4"), (1, "a", "5"), (2, "a", "6")],
        columns=["person", "game", "match"],
    )
    folds = individuals._deal(moves, np.random.default_rng(0)).fold
    assert folds[0] == folds[1] != folds[2]
    assert folds[3] != folds[4]
    assert folds[5] not in range(individuals.FOLDS)


def test_misere_is_left_out_and_too_few_people_are_refused(study):
    data, _ = study
    moves = data.moves[data.moves.participant.str.len() == 2]  # ten people
    first = moves.match == moves.match.iloc[0]
    found = individuals_fit(moves.assign(game=moves.game.mask(first, "8x8, 4 L")), data.matches, 0)
    assert f"misère: {first.sum()}." in words_of("individuals_against_model", found)
    with pytest.raises(CannotEstimate, match="not misère, and has 0"):
        individuals_fit(moves.assign(game="8x8, 4 L"), data.matches, 0)
    with pytest.raises(CannotEstimate, match=r"needs 6 participants .* has 5"):
        individuals_fit(moves[moves.participant < "p5"], data.matches, 0)
