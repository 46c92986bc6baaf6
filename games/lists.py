"""A list of games: codes, or columns for the size and the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import BinaryIO

from games import BadRules, Rules, format_code, parse_code
from groundwork.errors import InputError, quoted
from groundwork.uploads.sheets import HEADER_WITHIN, Sheet, normalised, read_upload

MAX_GAMES = 2000
_NAMES = {
    "code": "codes game_code game_codes",
    "size": "board board_size",
    "rows": "row height",
    "columns": "cols col column width",
    "k": "in_a_row k_in_a_row pieces_in_a_row p1_k k1",
    "p2_k": "k2 k_p2",
    "directions": "direction",
    "p1_directions": "directions1",
    "p2_directions": "directions2",
    "misere": "",
    "p1_opens_with_two": "p1_2p",
    "p2_opens_with_two": "p2_2p",
    "modifiers": "modifier",
    "category": "",
    # These two may as well hold a game's name or prose, so they count only where they are needed.
    "game": "games",
    "rules": "",
}
_KNOWN = {name: column for column, more in _NAMES.items() for name in (column, *more.split())}
_FLAGS = {"misere": "L", "p1_opens_with_two": "(P1 2p)", "p2_opens_with_two": "(P2 2p)"}
_DIRECTIONS = {"directions": "{}", "p1_directions": "(P1 {})", "p2_directions": "(P2 {})"}
_WAYS = {
    **dict.fromkeys(("all", "any", "any_direction"), ""),
    **dict.fromkeys(("hv", "h_v", "no_diagonals", "horizontal_and_vertical"), "HV"),
    **dict.fromkeys(("d", "diagonal", "diagonals", "diagonal_only", "diagonals_only"), "D"),
}
_YES = ("yes", "y", "true", "t", "1", "1.0", "x", "ja", "wahr", "oui", "vrai")
_NO = ("no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux")
_EMPTY = ("", "-", "na", "n/a", "nan", "none", "null")
_LIKE_A_CODE = re.compile(r"\W*(\d+|inf\w*|∞)\s*[x×*]", re.I)

Cells = dict[str, str]  # by column, without the empty ones


@dataclass
class GameList:
    categories: dict[str, str] = field(default_factory=dict)  # by canonical code
    notes: list[str] = field(default_factory=list)


def read_game_list(file: BinaryIO, name: str) -> GameList:
    sheet = read_upload(file, name, _KNOWN)
    found = GameList()
    rows: dict[str, int] = {}  # each game's row
    places = _places(sheet)
    used = places.values()
    unused = [title for place, title in enumerate(sheet.header) if title and place not in used]
    if unused:
        found.notes.append(f"These columns are not used: {', '.join(unused)}.")
    found.notes += [f"{quoted(line)} is taken for a title." for line in _titles(sheet)]
    for number, cells in _rows(sheet, places):
        try:
            code = format_code(_rules(cells))
        except BadRules as error:
            raise sheet.refusal(number, error) from None
        category = cells.get("category", "custom")
        if len(category) > 100:
            raise sheet.refusal(number, "a category has at most 100 characters.")
        if code in rows:
            raise sheet.refusal(number, f"{code} is already in row {rows[code]}. Keep one.")
        if len(rows) == MAX_GAMES:
            raise sheet.refusal(number, f"a list has at most {MAX_GAMES:,} games.")
        rows[code] = number
        found.categories[code] = category
    if not rows:
        raise _no_game(sheet)
    return found


def _no_game(sheet: Sheet) -> InputError:
    return InputError(
        f"{sheet.name} has no game. It needs a column code, or rows, columns and k, "
        f"within its first {HEADER_WITHIN} rows."
    )


def _places(sheet: Sheet) -> dict[str, int]:
    places = sheet.places(_KNOWN) if sheet.header else {"code": 0}
    game = places.pop("game", None)
    rules = places.pop("rules", None)
    sized = "size" in places or {"rows", "columns"} <= places.keys()
    if "code" not in places and sized and "k" in places:
        return places if rules is None else {"modifiers": rules} | places
    if "code" not in places and game is None:
        raise InputError(f"{sheet.name}, header row: it needs code, or rows, columns and k.")
    return {"code": game or 0} | places


def _rows(sheet: Sheet, places: dict[str, int]) -> Iterator[tuple[int, Cells]]:
    if sum(map(bool, sheet.header)) <= 1:  # a code a line, which its comma may have split
        for number, cells in islice(sheet.rows, len(_titles(sheet)), None):
            yield number, {"code": ", ".join(filter(None, cells)).rstrip(";")}
        return
    for number, cells in sheet.rows:
        sheet.require_width(number, cells)
        given = {column: cells[place] for column, place in places.items() if place < len(cells)}
        yield number, {key: text for key, text in given.items() if text.lower() not in _EMPTY}


def _titles(sheet: Sheet) -> list[str]:
    """In a file with no header, the lines above the first that looks like a code."""
    if sheet.header:
        return []
    titles = []
    for _, cells in sheet.first_rows:
        line = ", ".join(filter(None, cells))
        if _LIKE_A_CODE.match(line) or line[0].isdigit():
            break
        titles.append(line)
    if len(titles) > HEADER_WITHIN:
        raise _no_game(sheet)
    return titles


def _rules(cells: Cells) -> Rules:
    """Where a row has both a code and other columns, they must agree."""
    coded = parse_code(cells["code"]) if "code" in cells else None
    start, _, modifiers = format_code(coded).partition(", ") if coded else ("", "", "")
    k, _, modifiers = modifiers.partition(" ")
    rows, _, columns = start.partition("x")
    sides = [_number(cells, "rows", rows), _number(cells, "columns", columns)]
    size = "x".join(sides) if all(sides) else ""
    sizes = [given for given in (_size(cells), size) if given]
    if sizes:
        k = _number(cells, "k", k)
    if not sizes or not k:
        raise BadRules("it needs a code, or a size and k.")
    words = " ".join([modifiers, *_words(cells)])
    rules, *others = (parse_code(f"{given}, {k} {words}") for given in sizes)
    if any(other != rules for other in [*others, coded or rules]) or _denies(cells, rules):
        raise BadRules("its columns contradict each other.")
    return rules


def _size(cells: Cells) -> str:
    size = cells.get("size", "").lower().replace(" by ", "x")
    if size.isdecimal():
        raise BadRules(f"the size {size} is unclear. Write rows x columns, as in 4x9.")
    return "infxinf" if size in ("inf", "infinite", "∞") else size


def _number(cells: Cells, column: str, default: str = "") -> str:
    text = cells.get(column, default)
    if text.lower() in ("", "inf", "infinite", "infinity", "∞"):
        return text
    if re.fullmatch(r"\d{1,9}([.,]\d{0,2}|\.?\d*e[+-]?0?\d)?", text, re.I):  # 4.000 may be 4000
        number = float(text.replace(",", "."))
        if number.is_integer():
            return str(int(number))
    raise BadRules(f"{column} must be a whole number, not {quoted(text)}.")


def _words(cells: Cells) -> Iterator[str]:
    yield cells.get("modifiers", "")
    yield from (word for column, word in _FLAGS.items() if _flag(cells, column))
    for column, form in _DIRECTIONS.items():
        way = _way(cells, column)
        if way:
            yield form.format(way)
    k = _number(cells, "p2_k")
    if k:
        yield f"(P2 K{k})"


def _flag(cells: Cells, column: str) -> bool | None:
    if column not in cells:
        return None
    if cells[column].lower() not in _YES + _NO:
        raise BadRules(f"{column} must be yes or no, not {quoted(cells[column])}.")
    return cells[column].lower() in _YES


def _way(cells: Cells, column: str) -> str | None:
    if column not in cells:
        return None
    name = normalised(cells[column])
    if name not in _WAYS:
        raise BadRules(f"{column} must be all, HV or D, not {quoted(cells[column])}.")
    return _WAYS[name]


def _denies(cells: Cells, rules: Rules) -> bool:
    """Whether a "no" or an "all" stands against something that the row says elsewhere."""
    flags = rules.misere, rules.first.opens_with_two, rules.second.opens_with_two
    limited = [player.directions != "all" for player in (rules.first, rules.second)]
    for column, holds in zip(_FLAGS, flags, strict=True):
        if holds and _flag(cells, column) is False:
            return True
    for column, holds in zip(_DIRECTIONS, [all(limited), *limited], strict=True):
        if holds and _way(cells, column) == "":
            return True
    return False
