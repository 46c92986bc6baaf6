"""A list of games: codes, or columns for the size and the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

from games import BadRules, Directions, Rules, format_code, parse_code
from games.modifiers import MODIFIERS, Cells, Count, Modifier, Opening, Scope, Switch, Target
from groundwork.errors import InputError, quoted
from groundwork.uploads.sheets import HEADER_WITHIN, Sheet, normalised, read_upload

MAX_GAMES = 2000


class _Column(NamedTuple):
    modifier: Modifier
    seats: tuple[int, ...]
    if_yes: int | None = None  # the value, if the column has only yes or no


def _modifier_columns() -> Iterator[tuple[str, _Column]]:
    for modifier in MODIFIERS:
        if modifier.scope is not Scope.PLAYER:
            yield modifier.name, _Column(modifier, modifier.seats)
        if modifier.scope is Scope.GAME:
            continue
        for seat in (2,) if isinstance(modifier, Target) else (1, 2):  # player 1's K is `k`
            yield f"p{seat}_{modifier.name}", _Column(modifier, (seat,))
            if isinstance(modifier, Opening):
                yield f"p{seat}_opens_with_two", _Column(modifier, (seat,), if_yes=2)


MODIFIER_COLUMNS = dict(_modifier_columns())
# Each column's other names.
_NAMES = dict.fromkeys(MODIFIER_COLUMNS, "") | {
    "code": "codes game_code game_codes",
    "size": "board board_size",
    "rows": "row height",
    "columns": "cols col column width",
    "k": "in_a_row k_in_a_row pieces_in_a_row p1_k k1",
    "p2_k": "k2 k_p2",
    "directions": "direction",
    "p1_directions": "directions1",
    "p2_directions": "directions2",
    "exact": "exactly exact_lines",
    "turn": "pieces_a_turn pieces_per_turn",
    "blocked": "blocked_cells",
    "p1_opens_with_two": "p1_2p",
    "p2_opens_with_two": "p2_2p",
    "modifiers": "modifier",
    "category": "",
    # These two may as well hold a game's name or prose, so they count only where they are needed.
    "game": "games",
    "rules": "",
}
_KNOWN = {name: column for column, more in _NAMES.items() for name in (column, *more.split())}
_WAYS = {
    **dict.fromkeys(("all", "any", "any_direction"), Directions.ALL),
    **dict.fromkeys(("hv", "h_v", "no_diagonals", "horizontal_and_vertical"), Directions.HV),
    **dict.fromkeys(
        ("d", "diagonal", "diagonals", "diagonal_only", "diagonals_only"), Directions.D
    ),
}
_YES = ("yes", "y", "true", "t", "1", "1.0", "x", "ja", "wahr", "oui", "vrai")
_NO = ("no", "n", "false", "f", "0", "0.0", "nein", "falsch", "non", "faux")
_NO_CELLS = [word for word in _NO if word.isalpha()]  # 0 is a cell
_EMPTY = ("", "-", "na", "n/a", "nan", "none", "null")
_LIKE_A_CODE = re.compile(r"\W*(\d+|inf\w*|∞)\s*[x×*]", re.I)

Row = dict[str, str]  # by column, without the empty ones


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


def _rows(sheet: Sheet, places: dict[str, int]) -> Iterator[tuple[int, Row]]:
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


def _rules(cells: Row) -> Rules:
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
    words = " ".join([modifiers, cells.get("modifiers", ""), *_words(cells)])
    rules, *others = (parse_code(f"{given}, {k} {words}") for given in sizes)
    if any(other != rules for other in [*others, coded or rules]) or _denies(cells, rules):
        raise BadRules("its columns contradict each other.")
    return rules


def _size(cells: Row) -> str:
    size = cells.get("size", "").lower().replace(" by ", "x")
    if size.isdecimal():
        raise BadRules(f"the size {size} is unclear. Write rows x columns, as in 4x9.")
    return "infxinf" if size in ("inf", "infinite", "∞") else size


def _number(cells: Row, column: str, default: str = "") -> str:
    text = cells.get(column, default)
    if text.lower() in ("", "inf", "infinite", "infinity", "∞"):
        return text
    if re.fullmatch(r"\d{1,9}([.,]\d{0,2}|\.?\d*e[+-]?0?\d)?", text, re.I):  # 4.000 may be 4000
        number = float(text.replace(",", "."))
        if number.is_integer():
            return str(int(number))
    raise BadRules(f"{column} must be a whole number, not {quoted(text)}.")


def _words(cells: Row) -> Iterator[str]:
    """What the columns of modifiers add to the row's code."""
    for name, column in MODIFIER_COLUMNS.items():
        value = _value(cells, name) if name in cells else None
        if value and value != column.modifier.default:
            word = column.modifier.write(value)
            is_seated = column.seats in ((1,), (2,))
            yield f"(P{column.seats[0]} {word})" if is_seated else word


def _value(cells: Row, name: str) -> Any:
    modifier, _, if_yes = MODIFIER_COLUMNS[name]
    text = cells[name]
    if if_yes:
        return if_yes if _is_yes(name, text) else None
    match modifier:
        case Switch():
            return _is_yes(name, text)
        case Count():
            number = _number(cells, name)
            if not (number.isdecimal() and modifier.least <= int(number) <= modifier.most):
                limits = f"from {modifier.least} to {modifier.most}"
                raise BadRules(f"{name} must be {limits}, not {number}.")
            return int(number)
        case Cells():
            return modifier.default if text.lower() in _NO_CELLS else modifier.read_numbers(text)
    if normalised(text) not in _WAYS:
        raise BadRules(f"{name} must be all, HV or D, not {quoted(text)}.")
    return _WAYS[normalised(text)]


def _is_yes(name: str, text: str) -> bool:
    if text.lower() not in _YES + _NO:
        raise BadRules(f"{name} must be yes or no, not {quoted(text)}.")
    return text.lower() in _YES


def _denies(cells: Row, rules: Rules) -> bool:
    """Whether a "no", an "all" or a 1 stands against something that the row says elsewhere."""
    for name, (modifier, seats, if_yes) in MODIFIER_COLUMNS.items():
        if name not in cells or _value(cells, name) != modifier.default:
            continue
        values = [modifier.value_in(rules, seat) for seat in seats]
        if values == [if_yes] if if_yes else modifier.default not in values:
            return True
    return False
