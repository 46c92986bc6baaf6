"""Missed wins and blocks, against a search with the plain rules."""

import pytest
from hypothesis import given, settings

from games import parse_code
from modeling.statistics.chances import BLOCK, WIN, chances_in
from tests.support.games import any_rules, whole_games


def after_the_turn(position):
    """Every way in which the mover's turn can end."""
    for cell in position.legal_moves:
        after = position.play(cell)
        if after.outcome or after.seat != position.seat:
            yield after
        else:
            yield from after_the_turn(after)


def winner_of(position):
    return position.outcome and position.outcome.winner


def wins(after, seat):
    if after.outcome or not after.rules.misere:
        return winner_of(after) == seat
    return all(winner_of(reply) == seat for reply in after_the_turn(after))


def loses(after, seat):
    if after.rules.misere:
        return winner_of(after) == 3 - seat
    return any(winner_of(reply) == 3 - seat for reply in after_the_turn(after))


def plain_chances(positions):
    start = positions[0]
    for end in positions[1:]:
        if not end.outcome and end.seat == start.seat:
            continue
        options = list(after_the_turn(start))
        if len({wins(option, start.seat) for option in options}) == 2:
            yield start.seat, WIN, not wins(end, start.seat)
        elif len({loses(option, start.seat) for option in options}) == 2:
            yield start.seat, BLOCK, loses(end, start.seat)
        start = end


@settings(max_examples=400, derandomize=True)
@given(
    whole_games(
        any_rules(max_side=4, max_k=3).filter(
            lambda rules: rules.cells <= (12 if rules.gravity else 9)
        )
    )
)
def test_chances_agree_with_the_plain_rules(positions):
    end = positions[-1]
    found = chances_in(end.rules, end.moves, range(len(end.moves)))
    assert list(found) == list(plain_chances(positions))


@pytest.mark.parametrize(
    ("code", "cells", "expected"),
    [
        ("3x3, 3", [0, 3, 1, 4, 8, 5], [(2, BLOCK, True), (1, WIN, True), (2, WIN, False)]),
        ("3x3, 3 HV", [0, 1, 4, 2], []),  # a diagonal is no threat
        ("3x3, 3", [4, 1, 0, 8, 3, 5], [(2, BLOCK, False)]),  # nothing stops two threats
        ("3x3, 3 L", [0, 3, 1, 7, 2], [(1, BLOCK, True)]),
        ("1x4, 2 (P1 2p)", [0, 3], [(1, WIN, True)]),
        ("1x4, 2 (P1 2p)", [0], []),  # half a turn
    ],
)
def test_known_chances(code, cells, expected):
    assert list(chances_in(parse_code(code), cells, range(len(cells)))) == expected


def test_long_turns_on_a_large_board_need_no_list_of_every_move():
    rules = parse_code("19x19, 6 T4 (P1 1p)")
    cells = [0, 180, 181, 20, 340, 5, 50, 100, 300, 182, 183, 184, 185]
    found = list(chances_in(rules, cells, range(len(cells))))
    assert found == [(1, BLOCK, True), (2, WIN, False)]


def test_a_piece_that_nobody_chose_is_no_chance():
    found = chances_in(parse_code("3x3, 3"), [0, 3, 1, 4, 8, 5], [0, 2, 4])
    assert list(found) == [(1, WIN, True)]
