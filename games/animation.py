"""A match as an animated GIF, in the look of `drawing`."""

import io
from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageFont

from games.drawing import BLOCKED, COLOURS, GRID, INK, LINE, RIM
from games.position import Position

# Sizes in pixels.
_LONGER_SIDE = 480
_MARGIN = 8
_CAPTION = 26
_SMOOTHING = 4  # cells are drawn this much larger, and scaled down
_END_SECONDS = 4


def draw_gif(final: Position, *, seconds: float, caption: str) -> bytes:
    """A frame for the empty board and for each move, `seconds` apart; it pauses at the end."""
    first, *others = _frames(final, caption)
    durations = [max(20, round(1000 * seconds))] * len(others) + [1000 * _END_SECONDS]
    file = io.BytesIO()
    duration = durations if others else durations[0]
    first.save(file, "GIF", save_all=True, append_images=others, duration=duration, loop=0)
    return file.getvalue()


def _frames(final: Position, caption: str) -> Iterator[Image.Image]:
    rows = final.rules.rows
    cols = final.rules.cols
    side = min(120, _LONGER_SIDE // max(rows, cols))
    font = ImageFont.load_default(14)
    width = max(cols * side, round(font.getlength(caption))) + 2 * _MARGIN
    left = (width - cols * side) // 2
    bottom = _MARGIN + rows * side
    canvas = Image.new("RGB", (width, bottom + _CAPTION + _MARGIN), "white")
    pen = ImageDraw.Draw(canvas)
    pen.text((width / 2, bottom + _CAPTION - 4), caption, INK, font, anchor="ms")
    pen.rectangle((left - 1, _MARGIN - 1, left + cols * side, bottom), outline=RIM)

    def put(cell: int, number: int = 0, background: str = "white") -> None:
        tile = _tile(side, final.board[cell] if number else 0, number, background)
        canvas.paste(tile, (left + cell % cols * side, _MARGIN + cell // cols * side))

    for cell in range(rows * cols):
        put(cell, background=BLOCKED if cell in final.rules.blocked else "white")
    if final.rules.gravity:
        pen.rectangle((left - 1, bottom, left + cols * side, bottom + 4), RIM)
        for col in range(cols):
            middle = left + (col + 0.5) * side
            pen.polygon([(middle - 5, 1), (middle + 5, 1), (middle, _MARGIN - 1)], RIM)
    yield canvas.quantize()
    for number, cell in enumerate(final.moves, 1):
        put(cell, number)
        if number == len(final.moves) and final.outcome:
            for in_line in final.outcome.line:
                put(in_line, final.moves.index(in_line) + 1, LINE)
        yield canvas.quantize()


def _tile(side: int, seat: int, number: int, background: str) -> Image.Image:
    large = side * _SMOOTHING
    tile = Image.new("RGB", (large, large), background)
    middle = (large / 2, large / 2)
    pen = ImageDraw.Draw(tile)
    pen.rectangle((0, 0, large - 1, large - 1), outline=GRID, width=_SMOOTHING // 2)
    if background == BLOCKED:
        near = 0.3 * large
        far = 0.7 * large
        pen.line((near, near, far, far), GRID, large // 16)
        pen.line((near, far, far, near), GRID, large // 16)
    elif seat == 1:
        pen.circle(middle, 0.34 * large, COLOURS[1])
    elif seat == 2:
        pen.regular_polygon((middle, 0.4 * large), 4, 45, COLOURS[2])
    if number:
        font = ImageFont.load_default(large * (0.36 if number < 100 else 0.28))
        pen.text(middle, str(number), "white", font, anchor="mm")
    return tile.reduce(_SMOOTHING)
