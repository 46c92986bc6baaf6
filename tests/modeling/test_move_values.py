from functools import cache

import pytest

from games import Position, parse_code
from modeling.move_values import MoveValues, solve_moves


@cache
def minimax(position):
    """Player 1's payoff, by the plain rules."""
    if position.outcome:
        return position.outcome.payoff
    best = max if position.seat == 1 else min
    return best(minimax(position.play(cell)) for cell in position.legal_moves)


@pytest.mark.parametrize(
    ("code", "moves"),
    [
        ("3x3, 3", [0, 1, 8]),
        ("3x3, 3 L", [0, 1, 5]),
        ("2x3, 2 (P2 2p)", [0]),
        ("2x3, 3 (P1 2p)", []),
    ],
)
def test_each_moves_value_is_the_movers(code, moves):
    position = Position.start(parse_code(code), moves)
    sign = 1 if position.seat == 1 else -1
    expected = {cell: sign * minimax(position.play(cell)) for cell in position.legal_moves}
    assert solve_moves(position, seconds=60).by_cell == expected


def test_an_unproved_move_leaves_open_only_what_depends_on_it():
    assert MoveValues({0: 1, 1: None}).value == 1
    values = MoveValues({0: 0, 1: -1, 2: None})
    assert (values.value, values.best_among([0, 2]), values.best_among([0, 1])) == (None, None, [0])
