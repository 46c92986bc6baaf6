"""A position, for a participant's browser and for admin."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.safestring import SafeString, mark_safe

from experiments.blocks.task import Json
from games import Position
from games.drawing import Marks, draw_svg, shape_of
from games.modifiers import modifiers_in


def show_position(position: Position) -> Json:
    """`seats` has who placed each piece, and then who is to move."""
    rules = position.rules
    seats = [rules.seat_of_move(index) for index in range(len(position.moves) + 1)]
    shown = shape_of(rules) | {"cells": position.moves, "seats": seats}
    return shown | _place_in_a_long_turn(position)


def _place_in_a_long_turn(position: Position) -> Json:
    """Nothing for the paper's games, whose screens do not say it."""
    rules = position.rules
    if "turn" not in modifiers_in(rules):
        return {}
    placed = len(position.moves)

    def is_the_movers(index: int) -> bool:
        return rules.seat_of_move(index) == rules.seat_of_move(placed)

    before = len(list(takewhile(is_the_movers, reversed(range(placed)))))
    left = len(list(takewhile(is_the_movers, range(placed, rules.open_cells))))
    return {"piece_of_turn": {"number": before + 1, "count": before + left}}


def draw_position(position: Position, highlighted: Sequence[int] = ()) -> SafeString:
    """A small picture, for admin."""
    marks = Marks(highlighted=highlighted)
    return mark_safe(draw_svg(position.rules, position.board, size=110, marks=marks))
