"""A position, for a participant's browser and for admin."""

from collections.abc import Sequence
from itertools import takewhile

from django.utils.safestring import SafeString, mark_safe

from experiments.blocks.task import Json
from games import Position, Rules
from games.drawing import Marks, draw_svg, shape_of
from games.modifiers import modifiers_in


def show_position(position: Position) -> Json:
    """`seats` has who placed each piece, and then who is to move."""
    rules = position.rules
    seats = seats_of_moves(rules, len(position.moves) + 1)
    shown = shape_of(rules) | {"cells": position.moves, "seats": seats}
    if "turn" in modifiers_in(rules):  # the screens of the paper's games do not count pieces
        shown["piece_of_turn"] = _piece_of_turn(position)
    return shown


def seats_of_moves(rules: Rules, count: int) -> list[int]:
    """Who makes each of a match's first `count` moves."""
    return [rules.seat_of_move(index) for index in range(count)]


def _piece_of_turn(position: Position) -> Json:
    """Which piece of its turn is next. Live play counts this in static/screens/match.js."""
    rules = position.rules
    placed = len(position.moves)

    def is_the_movers(index: int) -> bool:
        return rules.seat_of_move(index) == position.seat

    before = len(list(takewhile(is_the_movers, reversed(range(placed)))))
    left = len(list(takewhile(is_the_movers, range(placed, rules.open_cells))))
    return {"number": before + 1, "count": before + left}


def draw_position(position: Position, highlighted: Sequence[int] = ()) -> SafeString:
    """A small picture, for admin."""
    marks = Marks(highlighted=highlighted)
    return mark_safe(draw_svg(position.rules, position.board, size=110, marks=marks))
