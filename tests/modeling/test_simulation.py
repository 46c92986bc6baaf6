import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from games import Position, parse_code
from modeling import (
    FunnessFeatures,
    IntuitiveGamer,
    RandomGamer,
    Simulations,
    funness_features,
    parse_agent,
    reason,
    simulate,
)
from modeling.reasoning import Estimate, estimate
from tests.modeling import oracle


def exact_endings(position, agents):
    """The chance of each (outcome, length), by the oracle."""
    if position.outcome:
        return Counter({(position.outcome.payoff, len(position.moves)): 1.0})
    endings = Counter()
    for cell, chance in oracle.probabilities(position, agents[position.seat - 1]).items():
        for ending, later in exact_endings(position.play(cell), agents).items():
            endings[ending] += chance * later
    return endings


@pytest.mark.parametrize(
    ("code", "moves", "first", "second"),
    [
        ("3x3, 3", [4, 1, 0], "intuitive:temperature=4", "intuitive:temperature=4"),
        ("3x3, 3 L", [4, 1, 0], "intuitive", "intuitive"),
        ("2x4, 3 (P2 2p)", [1, 0], "intuitive:w_block=0", "intuitive:temperature=9"),
        # Odds too large for the tables, so the kernel has to fall back.
        ("3x3, 3", [0, 1, 2], "intuitive:w_connect=300,w_block=0", "intuitive:temperature=20"),
    ],
)
def test_sampled_games_follow_the_oracles_distribution(code, moves, first, second):
    start = Position.start(parse_code(code), moves)
    agents = [*map(parse_agent, (first, second))]
    games = simulate(start, agents[0], opponent=agents[1], n=100_000)
    seen = Counter(zip(games.outcomes.tolist(), games.lengths.tolist(), strict=True))
    exact = exact_endings(start, agents)
    assert set(seen) <= set(exact)
    for ending, chance in exact.items():
        assert stats.binomtest(seen[ending], len(games), min(chance, 1)).pvalue > 1e-4


def test_a_simulation_depends_on_its_index_and_seed_but_not_on_chunking():
    rules = parse_code("7x7, 4")
    agent = IntuitiveGamer()
    whole = simulate(rules, agent, n=100, seed=3).lengths.tolist()
    parts = [simulate(rules, agent, n=n, first=first, seed=3) for first, n in ((37, 63), (0, 37))]
    assert [*parts[1].lengths, *parts[0].lengths] == whole
    assert simulate(rules, agent, n=100, seed=4).lengths.tolist() != whole


@pytest.mark.parametrize(
    ("agent", "version", "counts"), [("intuitive", 1, (297, 0, 103)), ("random", 1, (231, 3, 166))]
)
def test_results_change_only_with_the_agents_version(agent, version, counts):
    games = simulate(parse_code("4x4, 3"), parse_agent(agent))
    assert parse_agent(agent).version == version
    assert (games.p1_wins, games.draws, games.p2_wins) == counts


def test_simulating_a_finished_game_gives_its_result():
    games = simulate(Position.start(parse_code("2x2, 2"), [0, 1, 2]), RandomGamer(), n=3)
    assert (games.payoff, games.mean_length) == (1, 3)


def pool(*outcomes):
    return Simulations(np.array(outcomes), np.full(len(outcomes), 9))


def test_a_participant_reports_win_given_no_draw():
    assert estimate(pool(1, 1, 1, -1, 0, 0)) == Estimate(win=0.75, draw=1 / 3, payoff=1 / 3)
    assert estimate(pool(0, 0)) == Estimate(win=0.5, draw=1, payoff=0)


def test_participants_vary_as_means_of_k_games_do():
    payoffs = [estimate.payoff for estimate in reason(pool(1, -1), participants=5000, k=6)]
    assert np.var(payoffs) == pytest.approx(1 / 6, rel=0.1)
    assert len(reason(pool(1, -1))) == 20


def test_funness_features():
    features = FunnessFeatures.of(pool(1, 1, 1, 0), pool(1, 1, 0, -1), pool(-1, -1, -1, -1))
    assert features == FunnessFeatures(balance=-0.75, length=9, reward_for_thinking=0.75)
    assert funness_features(parse_code("7x7, 4"), IntuitiveGamer()).reward_for_thinking > 0.95


def test_the_models_need_no_django():
    code = (
        "import sys, games, modeling\n"
        "assert 'numba' not in sys.modules\n"
        "modeling.simulate(games.parse_code('3x3, 3'), modeling.IntuitiveGamer())\n"
        "print('django' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
