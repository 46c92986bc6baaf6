"""Boards as pictures, for admin, papers and notebooks. Players differ by shape and by colour."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape

from games.rules import Rules

COLOURS = {1: "#1d5fc2", 2: "#c8322b"}
INK = "#17202b"
RIM = "#47505c"
GRID = "#9aa3ad"
HEAT = "#12a594"
LINE = "#ffd84d"
BLOCKED = "#47505c"

_CELL = 10
_PIECES = {
    1: '<circle cx="{x}" cy="{y}" r="3.4" fill="{colour}"/>',
    2: '<path d="M{x} {y}m0-4 4 4-4 4-4-4z" fill="{colour}"/>',
}
_BLOCKED = (
    f'<path d="M{{x}} {{y}}m-5-5h10v10h-10z" fill="{BLOCKED}"/>'
    f'<path d="M{{x}} {{y}}m-2-2 4 4m0-4-4 4" stroke="{GRID}" stroke-width="0.6"/>'
)


@dataclass(frozen=True)
class Marks:
    numbered: Sequence[int] = ()  # the cells played, in order
    heat: Sequence[float] = ()  # per cell, a share of 1; shown in percent
    highlighted: Sequence[int] = ()
    caption: str = ""


def shape_of(rules: Rules) -> dict[str, object]:
    """What static/board/ needs to draw a board, and to know where a piece can go."""
    return {
        "rows": rules.rows,
        "cols": rules.cols,
        "infinite": rules.infinite,
        "gravity": rules.gravity,
        "blocked": sorted(rules.blocked),
    }


def draw_svg(
    rules: Rules, board: Sequence[int] = (), *, size: int = 240, marks: Marks | None = None
) -> str:
    """The board with its pieces, or as people first see it; `size` is the longer side in pixels."""
    rows, cols = (rules.rows, rules.cols) if board else rules.shown_size
    width = cols * _CELL
    height = rows * _CELL
    marks = marks or Marks()
    grid = [f"M0 {y}H{width}" for y in range(_CELL, height, _CELL)]
    grid += [f"M{x} 0V{height}" for x in range(_CELL, width, _CELL)]
    pieces = [
        _PIECES[seat].format(**_centre(cell, cols), colour=COLOURS[seat])
        for cell, seat in enumerate(board)
        if seat
    ]
    texts = list(_texts(marks, cols))
    below = 0.0
    if marks.caption:
        letters = width / max(24, 0.62 * len(marks.caption))  # so that it fits on one line
        below = 1.7 * letters
        texts.append(_text(marks.caption, letters, INK, x=width / 2, y=height + 1.1 * letters))
    scale = size / (max(width, height) + 2)
    label = _label(rules, rows, cols)
    rim = ' stroke-dasharray="4 3"' if rules.infinite else ""
    hairline = 1 / scale  # not every program knows of non-scaling strokes
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{label}" '
        f'viewBox="-1 -1 {width + 2} {height + 2 + below:g}" '
        f'width="{(width + 2) * scale:.0f}" height="{(height + 2 + below) * scale:.0f}" '
        f'font-family="sans-serif" text-anchor="middle">'
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(_shades(marks, cols))}'
        f'<path d="{"".join(grid)}" stroke="{GRID}" stroke-width="{0.6 * hairline:.3g}"/>'
        f'<path d="M0 0H{width}V{height}H0z" fill="none" stroke="{RIM}" '
        f'stroke-width="{hairline:.3g}"{rim}/>'
        f"{''.join([*_fixtures(rules), *pieces, *texts])}</svg>"
    )


def _label(rules: Rules, rows: int, cols: int) -> str:
    label = "Infinite board" if rules.infinite else f"{rows} by {cols} board"
    if rules.gravity:
        label += ", with gravity"
    if rules.blocked:
        label += ", with blocked cells"
    return label


def _fixtures(rules: Rules) -> Iterator[str]:
    """Blocked cells are dark and crossed. Gravity has a floor, and an arrow over each column."""
    for cell in sorted(rules.blocked):
        yield _BLOCKED.format(**_centre(cell, rules.cols))
    if rules.gravity:
        arrows = "".join(f"M{(col + 0.5) * _CELL:g} 1.5l-1.5-2h3z" for col in range(rules.cols))
        floor = f"M0 {rules.rows * _CELL}h{rules.cols * _CELL}v1H0z"
        yield f'<path d="{arrows}{floor}" fill="{RIM}"/>'


def _centre(cell: int, cols: int) -> dict[str, float]:
    return {"x": (cell % cols + 0.5) * _CELL, "y": (cell // cols + 0.5) * _CELL}


def _shades(marks: Marks, cols: int) -> Iterator[str]:
    """The likeliest cell is the darkest, however likely it is."""
    most = max(marks.heat, default=0)
    shades = {cell: (HEAT, 0.8 * share / most) for cell, share in enumerate(marks.heat) if share}
    shades |= dict.fromkeys(marks.highlighted, (LINE, 1))
    for cell, (colour, opacity) in shades.items():
        if opacity >= 0.005:
            yield (
                f'<rect x="{cell % cols * _CELL}" y="{cell // cols * _CELL}" width="{_CELL}" '
                f'height="{_CELL}" fill="{colour}" fill-opacity="{opacity:.2f}"/>'
            )


def _texts(marks: Marks, cols: int) -> Iterator[str]:
    for number, cell in enumerate(marks.numbered, 1):
        yield _text(str(number), 3.6 if number < 100 else 2.8, "#fff", **_centre(cell, cols))
    for cell, share in enumerate(marks.heat):
        percent = round(100 * share)
        if percent:
            yield _text(str(percent), 4, INK, **_centre(cell, cols))


def _text(text: str, size: float, colour: str, *, x: float, y: float) -> str:
    return (
        f'<text x="{x:g}" y="{y + 0.35 * size:.2f}" font-size="{size:.2f}" fill="{colour}">'
        f"{escape(text)}</text>"
    )
