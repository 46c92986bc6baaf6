"""The authors' repository, and the games that its keys stand for."""

import json
from pathlib import Path
from typing import Any

from experiments.files import read_text
from games import CATALOGUE, BadRules, Directions, InputError, Player, Rules, format_code
from games.errors import quoted

COMMIT = "a7fa37c"
CITATION = (
    "Collins, Zhang, Wong, Barba da Costa, Todd, Weller, Cheyette, Griffiths and Tenenbaum, "
    "“People use fast and flat simulation to reason about new games”, Nature 655, 598-607 (2026), "
    "doi:10.1038/s41586-026-10722-1. The data are theirs and their participants', released under "
    f"the MIT licence at github.com/collinskatie/intuitive-game-reasoning (commit {COMMIT})."
)
STIMULI = Path("analysis/game_info/game_stimuli.json")

_DIRECTIONS = {(1, 1): Directions.ALL, (1, 0): Directions.HV, (0, 1): Directions.D}
_FLAGS = {0: False, 1: True}


def read_game_codes(folder: Path) -> dict[str, str]:
    """The canonical code for each of the authors' game keys."""
    path = folder / STIMULI
    try:
        stimuli = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(
            f"{path}, {place}: the file is cut off or damaged ({error.msg})."
        ) from None
    except RecursionError:
        raise InputError(f"{path}: the file is nested too deeply.") from None
    if not isinstance(stimuli, dict):
        raise InputError(f"{path}: expected an object with an entry for each game.")
    keys: dict[str, str] = {}
    for key, fields in stimuli.items():
        place = f"{path}, game {quoted(key, 200)}"
        try:
            code = format_code(_rules(fields))
        except (KeyError, TypeError, ValueError, OverflowError, BadRules) as error:
            raise InputError(f"{place}: a field is missing or wrong ({error}).") from None
        if code not in CATALOGUE or code in keys:
            other = (
                f"as are those of {quoted(keys[code], 200)}"
                if code in keys
                else "no game of the paper"
            )
            raise InputError(f"{place}: its rules are '{code}', {other}.")
        keys[code] = key
    if missing := [code for code in CATALOGUE if code not in keys]:
        raise InputError(f"{path}: the game '{missing[0]}' is missing.")
    return {key: code for code, key in keys.items()}


def _rules(fields: Any) -> Rules:
    first, second = (
        Player(
            k=int(fields["N"]) - (seat == 2 and _FLAGS[fields["diff-win"]]),
            directions=_DIRECTIONS[
                fields[f"player{seat}-hv-win"], fields[f"player{seat}-diag-win"]
            ],
            opens_with_two=_FLAGS[fields[f"player{seat}-2pieces"]],
        )
        for seat in (1, 2)
    )
    return Rules(
        int(fields["board-x"]),
        int(fields["board-y"]),
        first,
        second,
        misere=not _FLAGS[fields["N-for-win"]],
        infinite=fields["label"] == "infinity",
    )
