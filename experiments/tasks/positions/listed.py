"""A position as a block lists it."""

from dataclasses import dataclass
from functools import lru_cache

from django.utils.html import format_html

from firstplay.tasks import draw_position, read_cells
from games import InputError, Position, format_code, parse_code

COLUMNS = ("game", "moves", "choices")
MAX_POSITIONS = 200


@dataclass(frozen=True)
class Listed:
    position: Position
    choices: tuple[int, ...]  # none or two

    @property
    def game(self) -> str:
        return format_code(self.position.rules)


@lru_cache(maxsize=2000)  # every page of a block reads its list
def read_listed(game: str, moves: str, choices: str) -> Listed:
    if not game:
        raise InputError("It names no game.")
    rules = parse_code(game)
    if rules.infinite:
        raise InputError("No screen can show all of an infinite board.")
    position = Position.start(rules, read_cells(moves))
    if position.outcome:
        raise InputError("The game is over after these moves, so there is nothing to answer.")
    return Listed(position, _read_choices(position, choices))


def _read_choices(position: Position, text: str) -> tuple[int, ...]:
    cells = read_cells(text)
    if cells and (len(cells) != 2 or cells[0] == cells[1]):
        raise InputError("The choices must be two different cells.")
    for cell in cells:
        if cell not in position.legal_moves:
            raise InputError(f"The choice {str(cell)[:20]} is not a legal move in this position.")
    return tuple(cells)


def clean_row(row: dict[str, str]) -> dict[str, str]:
    listed = read_listed(**row)
    return {
        "game": listed.game,
        "moves": " ".join(map(str, listed.position.moves)),
        "choices": " ".join(map(str, listed.choices)),
    }


def draw_row(row: dict[str, str]) -> str:
    listed = read_listed(**row)
    picture = draw_position(listed.position, listed.choices)
    mover = "Blue" if listed.position.seat == 1 else "Red"
    return format_html("{}<code>{}</code> {} to move", picture, listed.game, mover)
