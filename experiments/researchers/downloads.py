"""Files that admin hands out. A picture's caption says who played, so that it travels with it."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from games import Position
from games.animation import draw_gif
from games.drawing import Marks, draw_svg


def attachment(content: bytes | str, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name) or ""
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def csv_file(name: str, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> HttpResponse:
    """For numbers, game codes and agents. Free text goes through the export, which guards it."""
    file = io.StringIO()
    writer = csv.DictWriter(file, columns)
    writer.writeheader()
    writer.writerows(rows)
    return attachment(file.getvalue(), f"{name}.csv", "text/csv")


def gif_file(name: str, final: Position, *, caption: str, seconds: float = 1) -> HttpResponse:
    return attachment(draw_gif(final, seconds=seconds, caption=caption), f"{name}.gif", "image/gif")


def svg_file(name: str, position: Position, marks: Marks) -> HttpResponse:
    drawing = draw_svg(position.rules, position.board, size=480, marks=marks)
    return attachment(drawing, f"{name}.svg", "image/svg+xml")
