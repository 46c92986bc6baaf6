import json
from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import InputError, Position, parse_code
from modeling import Agent, BadAgent, Evaluation, IntuitiveGamer, RandomGamer, parse_agent, simulate
from modeling.agents.base import stream_of
from modeling.kernels.scratch import Scratch
from tests.modeling import oracle
from tests.support.games import REFERENCE, any_rules, whole_games

weights = st.floats(0, 3)
gamers = st.builds(IntuitiveGamer, st.floats(0.1, 5), weights, weights, weights)


def after(code, *moves):
    return Position.start(parse_code(code), moves)


def by_cell(position, mapping, occupied):
    return [mapping.get(cell, occupied) for cell in range(position.rules.cells)]


@pytest.mark.parametrize(("name", "count"), [("intuitive", 242), ("new-rules", 100)])
def test_values_match_the_reference(name, count):
    lines = (REFERENCE / f"{name}-values.jsonl").read_text().splitlines()
    assert len(lines) == count
    for case in map(json.loads, lines):
        values = IntuitiveGamer().evaluate(after(case["game"], *case["moves"])).values
        assert list(values) == pytest.approx(case["values"], abs=1e-9), case


def assert_like_the_oracle(position, agent):
    evaluation = agent.evaluate(position)
    values = by_cell(position, oracle.values(position, agent), None)
    chances = by_cell(position, oracle.probabilities(position, agent), 0)
    assert list(evaluation.values) == pytest.approx(values, abs=1e-9)
    assert list(evaluation.probabilities) == pytest.approx(chances, abs=1e-6)


@given(whole_games(), gamers)
def test_the_kernel_agrees_with_the_oracle_after_every_move(positions, agent):
    for position in positions[:-1]:
        assert_like_the_oracle(position, agent)


@settings(max_examples=25)
@given(whole_games(any_rules(max_side=25, max_k=25)))
def test_and_on_large_boards(positions):
    assert_like_the_oracle(positions[-2], IntuitiveGamer())
    assert_like_the_oracle(positions[len(positions) // 2 - 1], IntuitiveGamer())


@pytest.mark.parametrize(("first", "step"), [(600, 1), (24, 25), (0, 26), (24, 24)])
def test_the_softmax_survives_the_largest_values(first, step):
    line = [first + step * index for index in range(25)]
    others = [cell for cell in range(26, 600, 2) if cell not in line]
    position = after(
        "25x25, 25", *(c for pair in zip(line[:24], others, strict=False) for c in pair)
    )
    evaluation = IntuitiveGamer().evaluate(position)
    assert evaluation.values[line[24]] > 2**26
    assert evaluation.probabilities[line[24]] == 1


@settings(max_examples=60)
@given(any_rules(max_side=8, max_k=8), gamers, gamers)
def test_self_play_draws_the_moves_that_the_values_give(rules, agent, opponent):
    """It looks up odds in tables. This draws from `evaluate`, by the same random numbers."""
    start = Position.start(rules)
    games = simulate(start, agent, opponent=opponent, n=3, seed=5)
    for index in range(3):
        uniforms = oracle.uniforms(stream_of(start, agent, opponent, 5), index)
        position = start
        while not position.outcome:
            chances = (agent, opponent)[position.seat - 1].evaluate(position).probabilities
            by_slot = Scratch(position).legal_moves
            running = list(accumulate(chances[cell] for cell in by_slot))
            position = position.play(by_slot[bisect(running, next(uniforms) * running[-1])])
        played = games.outcomes[index], games.lengths[index]
        assert played == (position.outcome.payoff, len(position.moves))


@dataclass(frozen=True)
class OfTheRelease(Agent):
    kind = "older"

    def think(self, position, rng):
        empty = [cell for cell, seat in enumerate(position.board) if not seat]
        return Evaluation.softmax(position, dict.fromkeys(empty, 0))


@pytest.mark.parametrize(
    ("words", "rule"),
    [("G", "gravity"), ("E", "exact"), ("T2", "turn"), ("(P2 3p)", "turn"), ("(B 1)", "blocked")],
)
def test_an_agent_refuses_a_rule_that_it_does_not_know(words, rule):
    assert len(simulate(parse_code("3x3, 3 L (P1 2p) (P2 D) (P2 K2)"), OfTheRelease(), n=2)) == 2
    start = after(f"3x3, 3 {words}")
    with pytest.raises(BadAgent, match=f"older cannot play .*'{rule}'"):
        OfTheRelease().evaluate(start)
    with pytest.raises(BadAgent, match="older cannot play"):
        simulate(start, RandomGamer(), opponent=OfTheRelease())


def test_temperature_zero_shares_the_best_cells():
    chances = parse_agent("intuitive:temperature=0").evaluate(after("2x4, 3")).probabilities
    assert chances == (0, 0.25, 0.25, 0) * 2


def test_random_is_uniform_over_the_empty_cells():
    evaluation = RandomGamer().evaluate(after("1x3, 3", 1))
    assert (evaluation.values, evaluation.probabilities) == ((0, None, 0), (0.5, 0, 0.5))


def test_a_finished_game_has_no_next_move():
    with pytest.raises(InputError, match="over"):
        IntuitiveGamer().evaluate(after("1x1, 2", 0))


@pytest.mark.parametrize(
    ("spec", "canonical"),
    [
        (" Intuitive ", "intuitive"),
        ("intuitive:temperature=1.0,", "intuitive"),
        ("intuitive: w_block = -0, temperature=2.0", "intuitive:temperature=2,w_block=0"),
        ("intuitive:w_center=.25", "intuitive:w_centre=0.25"),
        ("random", "random"),
        ("No_Center", "intuitive:w_centre=0"),
        ("no-block:temperature=2", "intuitive:temperature=2,w_block=0"),
        ("no-connect", "intuitive:w_connect=0"),
        ("deterministic", "intuitive:temperature=0"),
        ("partial", "intuitive:partial=1"),
        ("expert:iterations=40.0,exploration=0", "expert:exploration=0,iterations=40"),
        ("mcts:iterations=1e4", "mcts"),
    ],
)
def test_a_specification_has_one_canonical_form(spec, canonical):
    assert str(parse_agent(spec)) == canonical


@given(gamers)
def test_the_canonical_form_loses_no_precision(agent):
    assert parse_agent(str(agent)) == agent


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ("clever", "intuitive, random"),
        ("intuitive:speed=2", "Unknown parameter 'speed'"),
        ("random:temperature=2", "random takes partial"),
        ("intuitive:temperature", "needs a number"),
        ("intuitive:temperature=nan", "from 0 to"),
        ("intuitive:w_block=-1", "from 0 to"),
        ("intuitive:w_block=1,w_block=2", "twice"),
        ("no-block:w_block=1", "twice"),
        ("mcts:iterations=2.5", "whole number"),
        ("mcts:iterations=1e9", "from 2 to 100,000, not 1,000,000,000"),
        ("expert:iterations=inf", "whole number"),
        ("depth3:partial=2", "from 0 to 1"),
        ("intuitive:" + "," * 200, "at most 200"),
    ],
)
def test_a_bad_specification_is_named(spec, named):
    with pytest.raises(BadAgent, match=named):
        parse_agent(spec)
