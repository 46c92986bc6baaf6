import json

import numba
import numpy as np
import pytest
from hypothesis import given, settings

from games import Position, parse_code
from modeling import BadAgent, Depth3Gamer, Evaluation, ExpertGamer, MonteCarloGamer, simulate
from modeling.kernels.board import play_blindly
from modeling.kernels.scratch import Scratch
from tests.modeling import oracle
from tests.support.games import REFERENCE, any_rules, whole_games


def after(code, *moves):
    return Position.start(parse_code(code), moves)


def test_expert_values_match_the_authors_program():
    lines = (REFERENCE / "expert-values.jsonl").read_text().splitlines()
    assert len(lines) == 160
    for case in map(json.loads, lines):
        view = ExpertGamer(case["iterations"], 0).evaluate(after(case["game"], *case["moves"]))
        assert list(view.values) == pytest.approx(case["values"], abs=1e-9), case


def test_the_experts_runs_differ_and_count_their_positions():
    views = [ExpertGamer().evaluate(after("10x10, 5"), seed=seed) for seed in range(2)]
    assert views[0].values != views[1].values
    assert views[0].positions == pytest.approx(62_000, rel=0.02)


@settings(max_examples=60)
@given(whole_games(any_rules(max_side=4, max_k=4)))
def test_an_expert_who_sees_everything_knows_each_moves_value(positions):
    explorer = ExpertGamer(iterations=3000, exploration=1)
    for position in positions[:-1]:
        if position.rules.open_cells - len(position.moves) <= 4:
            found = explorer.evaluate(position).values
            for cell in position.legal_moves:
                value = oracle.minimax(position.play(cell)) * (3 - 2 * position.seat)
                assert found[cell] == 1000 * value


def follow_ups(position, seat):
    """The mover's best V after each of the opponent's equally good lines of reply."""
    if position.outcome:
        return [0]
    values = oracle.values(position, Depth3Gamer())
    best = max(values.values())
    if position.seat == seat:
        return [best]
    replies = [cell for cell, value in values.items() if value > best - 1e-9]
    return [follow_up for cell in replies for follow_up in follow_ups(position.play(cell), seat)]


@settings(max_examples=30)
@given(whole_games(any_rules(max_side=4, max_k=4)))
def test_depth3_adds_half_the_value_after_a_best_reply(positions):
    for position in positions[:-1]:
        found = Depth3Gamer().evaluate(position).values
        for cell, value in oracle.values(position, Depth3Gamer()).items():
            later = follow_ups(position.play(cell), position.seat)
            assert min(abs(value + follow_up / 2 - found[cell]) for follow_up in later) < 1e-9


blindly = numba.njit(lambda game, board, slot: play_blindly(game, board, slot))


@given(whole_games(any_rules(max_side=25, max_k=8)))
def test_rollouts_follow_the_plain_rules(positions):
    scratch = Scratch(positions[len(positions) // 3])
    for position in positions[len(positions) // 3 + 1 :]:
        blindly(scratch.game, scratch.board, scratch.legal_moves.index(position.moves[-1]))
        assert scratch.payoff == (position.outcome.payoff if position.outcome else None)


@pytest.mark.parametrize(
    ("code", "moves"),
    [("3x3, 3", [4, 1]), ("2x4, 3 L (P2 2p)", [1]), ("3x4, 3 E G (P2 T2) (B 5)", [8])],
)
def test_mcts_spends_its_visits_as_a_plain_one_does(code, moves):
    position = after(code, *moves)
    rng = np.random.default_rng(0)
    plain = np.array([oracle.mcts_visits(position, 150, rng) for _ in range(150)])
    views = [MonteCarloGamer(150).evaluate(position, seed=seed) for seed in range(2000)]
    ours = np.array([[value or 0 for value in view.values] for view in views])
    assert set(ours.sum(axis=1)) == set(plain.sum(axis=1)) == {149}
    error = plain.std(axis=0) / np.sqrt(len(plain))
    assert (abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 4 * error).all()
    assert all(
        view.values[view.move] == max(visits) for view, visits in zip(views, ours, strict=True)
    )


@pytest.mark.parametrize("agent", [ExpertGamer(), MonteCarloGamer(), Depth3Gamer()], ids=str)
def test_the_largest_board_fits(agent):
    assert simulate(after("25x25, 3"), agent, n=1).mean_length >= 5


@pytest.mark.parametrize(
    ("values", "odds"),
    [({0: 1}, {0: 1}), ({0: 1, 2: np.nan}, {0: 1}), ({0: 1, 2: 1}, {1: 1}), ({0: 1, 2: 1}, {0: 0})],
)
def test_an_agent_that_breaks_the_interface_is_told(values, odds):
    with pytest.raises(BadAgent, match="legal move"):
        Evaluation.of(after("1x3, 3", 1), values, odds)
