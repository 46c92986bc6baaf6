"""Generated games, and the reference files."""

import csv
from pathlib import Path

from hypothesis import strategies as st

from games import Directions, Player, Position, Rules

REFERENCE = Path(__file__).parents[1] / "reference"


def reference_rows(name):
    with (REFERENCE / name).open(newline="") as file:
        return list(csv.DictReader(file))


def any_rules(max_side=7, max_k=5):
    sides = st.integers(1, max_side)
    players = st.builds(Player, st.integers(2, max_k), st.sampled_from(Directions), st.booleans())
    return st.builds(Rules, sides, sides, players, players, st.booleans())


@st.composite
def whole_games(draw, rules=None):
    """Every position of one game, from the empty board to the end."""
    positions = [Position.start(draw(any_rules() if rules is None else rules))]
    cells = list(positions[0].legal_moves)
    draw(st.randoms(use_true_random=True)).shuffle(cells)
    while not positions[-1].outcome:
        positions.append(positions[-1].play(cells.pop()))
    return positions
