"""Mirror strategies in misère.

A player who answers each piece with its mirror image can complete a line only after the opponent
has completed that line's image, and so has lost.
"""

import numpy as np

from games import Position
from games.lines import lines_of
from modeling.kernels.proofs.windows import alternates_from, symmetries_of


def mirroring_defends(position: Position, *, seat: int) -> bool:
    """Whether this seat can make sure of a draw at least."""
    rules = position.rules
    has_same_lines = lines_of(rules, 1) == lines_of(rules, 2)
    if not has_same_lines or len(position.moves) < alternates_from(rules):
        return False
    return any(_defends_by(position, seat, image) for image in symmetries_of(rules))


def _defends_by(position: Position, seat: int, image: np.ndarray) -> bool:
    cells = np.arange(position.rules.cells)
    board = np.array(position.board)
    on_the_axis = image == cells
    is_reflection = (image[image] == cells).all()
    swapped = np.array([0, 2, 1])[board]
    if not is_reflection or (board[image] != swapped)[~on_the_axis].any():
        return False
    # A cell that is its own image has no answer, so the defender must take the last one now.
    free_on_the_axis = [cell for cell in position.legal_moves if on_the_axis[cell]]
    if len(free_on_the_axis) != (position.seat == seat):
        return False
    board[free_on_the_axis] = seat
    unmatched = set(cells[on_the_axis & (board == seat)].tolist())
    # A line through such a piece has no image of the opponent's. It is harmless only if it
    # has a cell together with that cell's image, since the defender never gets both.
    return all(
        any(image[cell] != cell and image[cell] in line.cells for cell in line.cells)
        for line in lines_of(position.rules, seat)
        if unmatched.intersection(line.cells)
    )
