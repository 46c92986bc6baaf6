"""Reading and checking the published ratings. Nothing here touches the database."""

import ast
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.published.checksums import verified
from experiments.published.source import STIMULI, read_game_codes, rule_text_of
from games import parse_code
from groundwork.errors import InputError, quoted
from groundwork.uploads.sheets import read_csv

RATINGS = Path("human-data/think-exp/human_data.csv")

_CONDITIONS = {"advantage": "outcome", "how_fun": "fun"}
_LISTS = ("user_ids", "all_scores", "time_read", "time_resp", "user_experiences", "scratchpad")
_MAX_CELL_LENGTH = 500_000


@dataclass(frozen=True)
class Rating:
    game: str
    rule_text: str
    condition: str
    person: str
    sliders: dict[str, int]
    think_ms: int
    response_ms: int
    experience: int
    scratchpad: list[tuple[str, int | None, str]]  # action, cell, colour


def read_ratings(folder: Path) -> list[Rating]:
    return verified(folder / RATINGS, _read_rows(folder), "ratings")


def _read_rows(folder: Path) -> Iterator[tuple[str, str, list[Rating]]]:
    path = folder / RATINGS
    codes = read_game_codes(folder)
    for line, cells in read_csv(path, ("game_id", "task", *_LISTS)):
        try:
            row = _ratings(cells, codes)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        yield f"line {line}", f"{row[0].game} ({row[0].condition})", row


def _ratings(cells: Mapping[str, str], codes: Mapping[str, str]) -> list[Rating]:
    key = cells["game_id"]
    task = cells["task"].lower()
    if key not in codes:
        raise InputError(f"game_id {quoted(key)} is not in {STIMULI.name}.")
    if task not in _CONDITIONS:
        raise InputError(f"task must be advantage or how_fun, not {quoted(task)}.")
    lists = {column: _literal_list(column, cells[column]) for column in _LISTS}
    people = len(lists["user_ids"])
    for column, values in lists.items():
        if len(values) != people:
            raise InputError(f"{column} has {len(values)} entries, but user_ids has {people}.")
    rows, cols = parse_code(codes[key]).shown_size
    return [
        Rating(
            game=codes[key],
            rule_text=rule_text_of(key),
            condition=_CONDITIONS[task],
            person=str(person),
            sliders=_sliders(score, task),
            think_ms=round(1000 * _number("time_read", read, 10**6)),
            response_ms=round(1000 * _number("time_resp", answered, 10**6)),
            experience=round(_number("user_experiences", experience, 300)),
            scratchpad=_scratchpad(attempts, rows * cols),
        )
        for person, score, read, answered, experience, attempts in zip(*lists.values(), strict=True)
    ]


def _literal_list(column: str, cell: str) -> list[Any]:
    try:
        values = _literal(cell) if len(cell) <= _MAX_CELL_LENGTH else None
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        values = None
    if not isinstance(values, list) or not values:
        raise InputError(f"{column} is not a whole list; it may be cut off: {quoted(cell, 30)}.")
    return values


def _literal(cell: str) -> Any:
    """Nearly every cell is JSON but for its quotes, and that is read many times as fast."""
    try:
        return json.loads(cell.replace("'", '"'))
    except ValueError:
        return ast.literal_eval(cell)


def _number(column: str, value: Any, highest: int) -> float:
    if type(value) not in (int, float) or not 0 <= value <= highest:
        raise InputError(f"{column} holds {quoted(value)}, not a number from 0 to {highest}.")
    return float(value)


def _sliders(score: Any, task: str) -> dict[str, int]:
    if task == "how_fun":
        given = {"fun": score}
    elif isinstance(score, dict):
        given = {"win": score.get("firstplayer_response"), "draw": score.get("draw_response")}
    else:
        raise InputError(f"all_scores holds {quoted(score)}, not a pair of responses.")
    for value in given.values():
        if _number("all_scores", value, 100) % 1:
            raise InputError(f"all_scores holds {value}, not a whole number.")
    return {name: int(value) for name, value in given.items()}


def _scratchpad(attempts: Any, cells: int) -> list[tuple[str, int | None, str]]:
    """Every attempt but the last ends in CLEAR, so one flat list loses nothing."""
    if not isinstance(attempts, list) or not all(isinstance(item, list) for item in attempts):
        raise InputError(f"scratchpad holds {quoted(attempts)}, not a list of attempts.")
    return [_click(click, cells) for attempt in attempts for click in attempt]


def _click(click: Any, cells: int) -> tuple[str, int | None, str]:
    match click:
        case ["UNDO" | "CLEAR" as action, _]:
            return action.lower(), None, ""
        case [str(cell), "blue" | "red" as colour] if cell.isdecimal() and float(cell) < cells:
            return "place", int(float(cell)), colour
    raise InputError(f"scratchpad holds {quoted(click)}, not a cell of the board and a colour.")
