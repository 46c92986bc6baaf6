import dataclasses
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from games import IllegalMove, Outcome, Position, parse_code
from games.position import count_legal_moves
from tests.support.games import whole_games


def after(code, *moves):
    return Position.start(parse_code(code), moves)


def test_tic_tac_toe_has_the_known_numbers_of_positions_and_games():
    endings = {}

    def count(position):
        if position.board not in endings:
            endings[position.board] = (
                Counter([position.outcome.winner])
                if position.outcome
                else sum((count(position.play(cell)) for cell in position.legal_moves), Counter())
            )
        return endings[position.board]

    assert count(after("3x3, 3")) == {1: 131_184, 2: 77_904, None: 46_080}
    assert len(endings) == 5478


@pytest.mark.parametrize(
    ("modifiers", "seats"),
    [("", "121212"), ("(P1 2p)", "112121"), ("(P2 2p)", "122121"), ("(P1 2p) (P2 2p)", "112212")],
)
def test_a_two_piece_opening_happens_once(modifiers, seats):
    assert "".join(map(str, after(f"1x6, 6 {modifiers}", *range(6)).board)) == seats


@pytest.mark.parametrize(
    ("modifiers", "seats"),
    [
        ("T2", "1122112211"),
        ("T2 (P1 1p)", "1221122112"),
        ("(P2 T3)", "1222122212"),
        ("(P1 4p) (P2 T2) (P2 1p)", "1111212212"),
    ],
)
def test_longer_turns(modifiers, seats):
    assert "".join(map(str, after(f"1x10, 10 {modifiers}", *range(10)).board)) == seats


def test_pieces_rest_on_the_floor_on_pieces_and_on_blocked_cells():
    assert after("3x3, 3 G").legal_moves == (6, 7, 8)
    assert after("3x3, 3 G (B 4)", 6, 7).legal_moves == (1, 3, 8)
    with pytest.raises(IllegalMove, match="cell 5 has an empty cell below it"):
        after("3x3, 3 G", 5)
    with pytest.raises(IllegalMove, match="cell 4 is blocked"):
        after("3x3, 3 (B 4)", 4)


@given(whole_games())
def test_legal_moves_are_counted_as_they_are_listed(positions):
    counts = count_legal_moves(positions[0].rules, positions[-1].moves)
    assert counts == [len(position.legal_moves) for position in positions[:-1]]


@pytest.mark.parametrize(
    ("code", "moves", "outcome"),
    [
        ("3x3, 3", [0, 1, 4, 2, 8], Outcome(1, (0, 4, 8))),
        ("3x3, 3 L", [0, 1, 4, 2, 8], Outcome(2, (0, 4, 8))),
        ("3x3, 3 HV", [0, 1, 4, 2, 8], None),
        ("3x3, 3 (P2 HV)", [2, 0, 4, 1, 6], Outcome(1, (2, 4, 6))),
        ("3x3, 3 (P1 D)", [0, 3, 1, 4, 2, 5], Outcome(2, (3, 4, 5))),
        ("3x3, 3 (P2 K2)", [0, 4, 1, 5], Outcome(2, (4, 5))),
        ("3x3, 2 (P1 2p)", [0, 1], Outcome(1, (0, 1))),
        ("2x5, 4", [0, 5, 1, 6, 3, 8, 4, 9, 2], Outcome(1, (0, 1, 2, 3, 4))),  # longer than K
        ("3x3, 3", [1, 6, 2, 7, 3], None),  # a row does not wrap round
        ("1x1, 2", [0], Outcome(None)),
        ("2x6, 4 E", [0, 6, 1, 7, 3, 9, 4, 11, 2], None),
        # Too long in its row, and exact in its column.
        ("3x4, 2 HV E (P1 4p)", [4, 6, 1, 5], Outcome(1, (1, 5))),
        ("1x5, 3 T4 (B 2)", [0, 1, 3, 4], Outcome(None)),
        ("3x3, 2 T3", [0, 1], Outcome(1, (0, 1))),  # in the middle of a turn
    ],
)
def test_results(code, moves, outcome):
    assert after(code, *moves).outcome == outcome


@pytest.mark.parametrize(
    ("moves", "named"),
    [
        ([4, 4], "Move 2: cell 4 is already taken"),
        ([9], "off the board"),
        ([-1], "off the board"),
        ([True], "not a cell number"),
        ([1.0], "not a cell number"),
        ([0, 3, 1, 4, 2, 5], "Move 6: the game is already over"),
    ],
)
def test_illegal_moves(moves, named):
    with pytest.raises(IllegalMove, match=named):
        after("3x3, 3", *moves)


def test_positions_are_values():
    start = after("3x3, 3")
    assert {start.play(np.int64(4)), after("3x3, 3", 4)} == {start.play(4)}
    assert start == after("3x3, 3")
    with pytest.raises(dataclasses.FrozenInstanceError):
        start.moves = (1,)


def test_an_infinite_board_is_shown_as_13_and_played_as_12():
    rules = parse_code("infxinf, 5")
    assert (rules.shown_size, rules.cells) == ((13, 13), 144)


def test_a_position_draws_its_pieces_in_notebooks():
    svg = after("2x3, 3", 0, 5, 1)._repr_svg_()
    assert (svg.count("<circle"), svg.count("#c8322b")) == (2, 1)
