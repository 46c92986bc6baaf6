"""The authors' repository, and the games that its keys stand for."""

import json
from pathlib import Path
from typing import Any

from games import CATALOGUE, BadRules, Directions, Player, Rules, format_code
from games.rules import MAX_K, MAX_SIDE
from groundwork.errors import InputError, quoted
from groundwork.uploads.text import read_text

COMMIT = "a7fa37c"
CITATION = (
    "Collins, Zhang, Wong, Barba da Costa, Todd, Weller, Cheyette, Griffiths and Tenenbaum, "
    "“People use fast and flat simulation to reason about new games”, Nature 655, 598-607 (2026), "
    "doi:10.1038/s41586-026-10722-1. The data are theirs and their participants', released under "
    f"the MIT licence at github.com/collinskatie/intuitive-game-reasoning (commit {COMMIT})."
)
STIMULI = Path("analysis/game_info/game_stimuli.json")

_DIRECTIONS = {(1, 1): Directions.ALL, (1, 0): Directions.HV, (0, 1): Directions.D}


def read_by_game(path: Path) -> dict[str, Any]:
    """A JSON file with an entry for each game key."""
    text = read_text(path)
    try:
        entries = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"{path}, {place}: the file is cut off or damaged ({error.msg})."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: the file is nested too deeply, or a number is huge.") from None
    if not isinstance(entries, dict):
        raise InputError(f"{path}: expected an object with an entry for each game.")
    return entries


def rule_text_of(key: str) -> str:
    return key.split("*", 2)[-1]


def read_game_codes(folder: Path) -> dict[str, str]:
    """The canonical code for each of the authors' game keys."""
    path = folder / STIMULI
    keys: dict[str, str] = {}
    for key, fields in read_by_game(path).items():
        place = f"{path}, game {quoted(key, 200)}"
        try:
            code = format_code(_rules(fields))
        except BadRules as error:
            raise InputError(f"{place}: {error}") from None
        if code not in CATALOGUE:
            raise InputError(f"{place}: its rules are '{code}', which is no game of the paper.")
        if code in keys:
            raise InputError(f"{place}: it has the same rules as {quoted(keys[code], 200)}.")
        keys[code] = key
    missing = [code for code in CATALOGUE if code not in keys]
    if missing:
        raise InputError(f"{path}: the game '{missing[0]}' is missing.")
    return {key: code for code, key in keys.items()}


def _rules(fields: Any) -> Rules:
    def number(name: str, highest: int = 1) -> int:
        value: Any = fields.get(name) if isinstance(fields, dict) else None
        if value not in range(highest + 1):
            raise BadRules(f"{name} must be a number from 0 to {highest}, not {quoted(value)}.")
        return int(value)

    def player(seat: int, k: int) -> Player:
        allowed = number(f"player{seat}-hv-win"), number(f"player{seat}-diag-win")
        if allowed not in _DIRECTIONS:
            raise BadRules(f"player {seat} has no direction to win in.")
        return Player(k, _DIRECTIONS[allowed], bool(number(f"player{seat}-2pieces")))

    return Rules(
        number("board-x", MAX_SIDE),
        number("board-y", MAX_SIDE),
        player(1, number("N", MAX_K)),
        player(2, number("N", MAX_K) - number("diff-win")),
        misere=not number("N-for-win"),
        infinite=fields.get("label") == "infinity",
    )
