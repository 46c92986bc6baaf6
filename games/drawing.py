"""Boards as pictures, for admin and notebooks. Players differ by shape as well as colour."""

from collections.abc import Sequence

from games.rules import Rules

_CELL = 10
_PIECES = {
    1: '<circle cx="{x}" cy="{y}" r="3.4" fill="#1d5fc2"/>',
    2: '<path d="M{x} {y}m0-4 4 4-4 4-4-4z" fill="#c8322b"/>',
}


def draw_svg(rules: Rules, board: Sequence[int] = (), *, size: int = 240) -> str:
    """The board with its pieces, or as people first see it; `size` is the longer side in pixels."""
    rows, cols = (rules.rows, rules.cols) if board else rules.shown_size
    width, height = cols * _CELL, rows * _CELL
    grid = [f"M0 {y}H{width}" for y in range(_CELL, height, _CELL)]
    grid += [f"M{x} 0V{height}" for x in range(_CELL, width, _CELL)]
    pieces = [
        _PIECES[seat].format(x=(cell % cols + 0.5) * _CELL, y=(cell // cols + 0.5) * _CELL)
        for cell, seat in enumerate(board)
        if seat
    ]
    scale = size / (max(width, height) + 2)
    label = "Infinite board" if rules.infinite else f"{rows} by {cols} board"
    rim = ' stroke-dasharray="4 3"' if rules.infinite else ""
    hairline = 'vector-effect="non-scaling-stroke"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{label}" '
        f'viewBox="-1 -1 {width + 2} {height + 2}" '
        f'width="{(width + 2) * scale:.0f}" height="{(height + 2) * scale:.0f}">'
        f'<rect width="{width}" height="{height}" fill="#fff" stroke="#47505c" {hairline}{rim}/>'
        f'<path d="{"".join(grid)}" stroke="#9aa3ad" stroke-width=".6" {hairline}/>'
        f"{''.join(pieces)}</svg>"
    )
