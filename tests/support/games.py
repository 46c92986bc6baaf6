"""Generated games, and the reference files."""

import csv
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

from games import Directions, Player, Position, Rules
from modeling.agents.fitted import FittedGamer, FlexibleGamer, Policy, Weights
from modeling.agents.layer import INPUTS, Layer, Unit

REFERENCE = Path(__file__).parents[1] / "reference"
_USUAL = {"own_run": 1.0, "own_line": 5.0, "other_line": 3.0, "other_near_last": 2.0, "lapse": 0.1}
_MISERE = {"own_line": -4.0, "corner": 1.5, "lapse": 0.1}
EAGER = FittedGamer(Weights.from_json({"usual": _USUAL, "misere": _MISERE}))


def _with_a_layer(policy, units):
    drawn = np.random.default_rng(units).normal(0, 0.4, (units, len(INPUTS) + 2)).round(4).tolist()
    layer = Layer(tuple(Unit(tuple(row[2:]), *row[:2]) for row in drawn), 1.0)
    return Policy(policy.weights, policy.lapse, layer)


LAYERED = FlexibleGamer(
    Weights(_with_a_layer(EAGER.fit.usual, 16), _with_a_layer(EAGER.fit.misere, 3))
)


def reference_rows(name):
    with (REFERENCE / name).open(newline="") as file:
        return list(csv.DictReader(file))


@st.composite
def any_rules(draw, max_side=7, max_k=5):
    """With every modifier, in any mix."""
    rows = draw(st.integers(1, max_side))
    cols = draw(st.integers(1, max_side))
    turns = st.sampled_from([1, 2, 3, 4] if draw(st.booleans()) else [1])
    players = st.builds(
        Player,
        st.integers(2, max_k),
        st.sampled_from(Directions),
        opening=st.none() | st.integers(1, 4),
        turn=turns,
    )
    blocked = st.sets(st.integers(0, rows * cols - 1), max_size=rows * cols // 3)
    return Rules(
        rows,
        cols,
        draw(players),
        draw(players),
        misere=draw(st.booleans()),
        exact=draw(st.booleans()),
        gravity=draw(st.booleans()),
        blocked=draw(st.just(()) | blocked),
    )


@st.composite
def whole_games(draw, rules=None):
    """Every position of one game, from the empty board to the end."""
    positions = [Position.start(draw(any_rules() if rules is None else rules))]
    rng = draw(st.randoms(use_true_random=True))
    while not positions[-1].outcome:
        positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves)))
    return positions
