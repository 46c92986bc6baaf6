"""Self-play against the authors' saved pools. The seed is 0, and was fixed beforehand."""

import os

import numpy as np
import pytest

from games import parse_code
from modeling import parse_agent, simulate
from tests.support.games import reference_rows

WHOLE = bool(os.environ.get("FIRSTPLAY_TEST_WHOLE_CATALOGUE"))
# For each of their pools: our agent, its games, and the most cells in a game of the quick subset.
POOLS = {
    "intuitive": ("intuitive", 2000, 144),
    "random": ("random", 2000, 144),
    "partial": ("partial", 2000, 144),
    "depth3 partial": ("depth3:partial=1", 200, 49),
    "expert": ("expert", 50, 25),
    "mcts": ("mcts", 50, 12),
}


def p_value(ours, theirs):
    """A permutation test of two rows of counts, which stays valid when outcomes are rare."""
    table = np.array([ours, theirs])
    table = table[:, table.sum(axis=0) > 0]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    rng = np.random.default_rng(0)

    def distance(counts):
        return ((counts - expected[1]) ** 2 / expected[1]).sum(axis=-1)

    def estimate(draws):
        drawn = rng.multivariate_hypergeometric(table.sum(axis=0), table[1].sum(), size=draws)
        return (1 + np.sum(distance(drawn) >= distance(table[1]) - 1e-9)) / (1 + draws)

    rough = estimate(1000)  # enough for a value far above every threshold
    return rough if rough > 0.05 else estimate(50_000)


def disagreements(agent, pools_of):
    """The games that Holm's procedure rejects at 0.01."""
    p_values = {}
    _, n, most_cells = POOLS[pools_of]
    for row in reference_rows("self-play.csv"):
        rules = parse_code(row["game"])
        if row["agent"] == pools_of and (WHOLE or rules.cells <= most_cells):
            games = simulate(rules, parse_agent(agent), n=n, threads=2)
            theirs = [int(row[column]) for column in ("p1_wins", "draws", "p2_wins")]
            p_values[row["game"]] = p_value([games.p1_wins, games.draws, games.p2_wins], theirs)
    ranked = sorted(p_values, key=p_values.get)
    count = len(p_values)
    assert count >= (120 if WHOLE else 14)
    kept = [rank for rank, game in enumerate(ranked) if p_values[game] > 0.01 / (count - rank)]
    return ranked[: min(kept, default=count)]


@pytest.mark.parametrize(
    "pools",
    [pytest.param(name, marks=[pytest.mark.slow] * (name in ("expert", "mcts"))) for name in POOLS],
)
def test_self_play_agrees_with_the_authors_pools(pools):
    assert disagreements(POOLS[pools][0], pools) == []


@pytest.mark.parametrize(
    ("agent", "pools"),
    [
        ("intuitive:w_block=0.5", "intuitive"),
        ("intuitive", "partial"),
        ("random:partial=1", "depth3 partial"),
        ("expert:iterations=20", "expert"),
        ("mcts:iterations=30", "mcts"),
    ],
)
def test_a_wrong_agent_does_not(agent, pools):
    assert len(disagreements(agent, pools)) >= 3
