"""The column that names a row's game."""

from collections.abc import Collection
from functools import lru_cache

from games import format_code, parse_code
from games.lists import MAX_GAMES
from games.models import Game
from groundwork.errors import InputError
from groundwork.uploads.tables import Cells, given

GAME_NAMES = {"game": "code game_code"}
_CODES_SHOWN = 10


def read_game(cells: Cells) -> str:
    """Its canonical code."""
    return _canonical(given(cells, "game"))


@lru_cache(maxsize=4096)
def _canonical(code: str) -> str:
    try:
        return format_code(parse_code(code))
    except InputError as error:
        raise InputError(f"the game is unknown. {error}") from None


def notes_on_games(codes: Collection[str], file_name: str) -> list[str]:
    """A code that is new here may be a slip of the pen. Too many games are refused."""
    if len(codes) > MAX_GAMES:
        raise InputError(f"{file_name} has {len(codes):,} games. The limit is {MAX_GAMES:,}.")
    stored = Game.objects.in_bulk(list(codes), field_name="code")
    new = [code for code in codes if code not in stored]
    if not new:
        return []
    more = f"; and {len(new) - _CODES_SHOWN:,} more" if len(new) > _CODES_SHOWN else ""
    return [f"These games are new here, and will be added: {'; '.join(new[:_CODES_SHOWN])}{more}."]
