"""A position, for a participant's browser and for admin."""

from collections.abc import Sequence

from django.utils.safestring import SafeString, mark_safe

from experiments.blocks.task import Json
from games import Position
from games.drawing import Marks, draw_svg, shape_of


def show_position(position: Position) -> Json:
    """`seats` has who placed each piece, and then who is to move."""
    rules = position.rules
    seats = [rules.seat_of_move(index) for index in range(len(position.moves) + 1)]
    return shape_of(rules) | {"cells": position.moves, "seats": seats}


def draw_position(position: Position, highlighted: Sequence[int] = ()) -> SafeString:
    """A small picture, for admin."""
    marks = Marks(highlighted=highlighted)
    return mark_safe(draw_svg(position.rules, position.board, size=110, marks=marks))
