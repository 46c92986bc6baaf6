"""Files of positions, a JSON object a line, which `predict` and `solve` answer in kind."""

import json
import re
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from games import Position, format_code, parse_code
from games.position import as_cell
from groundwork.errors import InputError
from groundwork.uploads.text import decode, read_bytes, read_text


class Asked(NamedTuple):
    place: str  # its file and line
    position: Position

    def answered(self, answer: Callable[[Position], dict[str, Any]]) -> str:
        """The line to print for it."""
        about = {"game": format_code(self.position.rules), "moves": self.position.moves}
        with _naming(self.place):
            return json.dumps(about | answer(self.position))


def add_file_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--file", help='JSON lines such as {"game": "4x4, 3", "moves": [5, 6]}; - for stdin'
    )


def read_positions(file: str) -> list[Asked]:
    name = "standard input" if file == "-" else file
    if file == "-":
        text = decode(read_bytes(sys.stdin.buffer, name), name)
    else:
        text = read_text(Path(file))
    if not text.strip():
        raise InputError(f"{name} is empty.")
    asked = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line.strip():
            place = f"{name}, line {number}"
            with _naming(place):
                asked.append(Asked(place, _position_in(line)))
    return asked


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _position_in(line: str) -> Position:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "too deep or too long")
        raise InputError(f"Not JSON ({reason}); write one whole object a line.") from None
    if not isinstance(asked, dict) or not isinstance(asked.get("game"), str):
        raise InputError('Expected an object with a "game", such as {"game": "4x4, 3"}.')
    # Other keys are ignored, but one that is "moves" misspelt must not pass for an empty board.
    moves: object = next((asked[key] for key in asked if key.strip().lower() == "moves"), [])
    if not isinstance(moves, list):
        raise InputError('"moves" must be a list of cell numbers, such as [5, 6].')
    return Position.start(parse_code(asked["game"]), map(as_cell, moves))
