"""Game codes such as `4x9, 4` or `5x5, 4 L (P2 K3)`."""

import re
import unicodedata
from binascii import crc_hqx
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from games.errors import BadRules
from games.modifiers import MODIFIERS, Cells, Modifier, Scope, rules_with
from games.rules import INFINITE_SIMULATED_SIDE, Rules
from groundwork.errors import quoted

MAX_CODE_LENGTH = 4000  # room to block nearly all of the largest board

_SIDE = r"(-?[0-9]+|inf(?:inite|inity)?|∞)"
_HEAD = re.compile(rf"{_SIDE}\s*[x×*]\s*{_SIDE}(?:\s*,\s*|\s+)(-?[0-9]+)(?![0-9.])", re.I)
_TOKEN = re.compile(r"\(([^()]*)\)|([^\s,(]+|\()")
_SEATED = re.compile(r"\s*P\s*([12])[\s,:]+([^\s,:].*)", re.I | re.S)
_MANY_BLOCKED = re.compile(r"\(B((?: [0-9]+){5,})\)")
_OF_THE_GAME = [modifier for modifier in MODIFIERS if modifier.scope is not Scope.PLAYER]
_OF_A_PLAYER = [modifier for modifier in MODIFIERS if modifier.scope is not Scope.GAME]


def format_code(rules: Rules) -> str:
    """The one canonical code of a game."""
    return _format(rules)


@lru_cache(maxsize=4096)
def _format(rules: Rules) -> str:
    size = "infxinf" if rules.infinite else f"{rules.rows}x{rules.cols}"
    words: list[str] = []
    seated: dict[int, list[str]] = {1: [], 2: []}
    last: list[str] = []
    for modifier in MODIFIERS:
        written = {
            seat: modifier.write(modifier.value_in(rules, seat))
            for seat in modifier.seats
            if modifier.is_set(rules, seat)
        }
        if isinstance(modifier, Cells):
            last += written.values()
        elif modifier.scope is Scope.GAME:
            words += written.values()
        elif modifier.scope is Scope.SHARED and len(written) == 2 and written[1] == written[2]:
            words.append(written[1])
        else:
            for seat, word in written.items():
                seated[seat].append(f"(P{seat} {word})")
    return " ".join([f"{size}, {rules.first.k}", *words, *seated[1], *seated[2], *last])


def abridged(caption: str) -> str:
    """In any code that it has, a long list of blocked cells becomes a count and a checksum."""
    return _MANY_BLOCKED.sub(_counted, caption)


def _counted(blocked: re.Match[str]) -> str:
    checksum = crc_hqx(blocked[1].encode(), 0)  # it tells layouts of the same count apart
    return f"({len(blocked[1].split())} blocked #{checksum:04x})"


def parse_code(code: str) -> Rules:
    """Read a code as people type or paste it."""
    try:
        return _parse(code)
    except BadRules as error:
        raise BadRules(f"Bad game code {quoted(code)}: {error}") from None


@lru_cache(maxsize=4096)  # a form or a design names the same games again and again
def _parse(code: str) -> Rules:
    if len(code) > MAX_CODE_LENGTH:
        raise BadRules(f"A code has at most {MAX_CODE_LENGTH} characters.")
    # Pasted text brings look-alike spaces and digits, and invisible marks.
    text = unicodedata.normalize("NFKC", code)
    text = "".join(char for char in text if unicodedata.category(char) != "Cf").strip()
    head = _HEAD.match(text)
    if not head:
        raise BadRules("A code starts with rows x columns and a whole number K, as in '4x9, 4'.")
    sides = [int(side) for side in head.groups()[:2] if side[-1].isdigit()]
    if len(sides) == 1:
        raise BadRules("Either both sides are infinite or neither is.")
    rows, cols = sides or [INFINITE_SIMULATED_SIDE] * 2
    headline = {("k", seat): int(head[3]) for seat in (1, 2)}
    return rules_with(rows, cols, headline | _values(text[head.end() :]), infinite=not sides)


def _values(text: str) -> dict[tuple[str, int], Any]:
    """By each modifier's name and seat."""
    values: dict[tuple[str, int], Any] = {}
    for modifier, seats, value in _modifiers(text):
        for seat in seats:
            earlier = values.setdefault((modifier.name, seat), value)
            if earlier != value:
                words = " and ".join(sorted(map(modifier.write, (earlier, value))))
                whose = f" for player {seat}" if seat else ""
                raise BadRules(f"{words} contradict each other{whose}.")
    return values


def _modifiers(text: str) -> Iterator[tuple[Modifier, tuple[int, ...], Any]]:
    """Each one that is written, with the seats that it is for and its value."""
    for token in _TOKEN.finditer(text):
        if token[0] in ("(", ")"):
            raise BadRules(f"The bracket {token[0]!r} has no partner.")
        seated = _SEATED.fullmatch(token[1] or "")
        if seated:
            for word in seated[2].replace(",", " ").split():
                modifier, value = _read(word, _OF_A_PLAYER, "a player takes {}")
                yield modifier, (int(seated[1]),), value
        else:
            modifier, value = _read(token[0], _OF_THE_GAME, "use {} or a form such as (P2 K3)")
            yield modifier, modifier.seats, value


def _read(word: str, modifiers: list[Modifier], advice: str) -> tuple[Modifier, Any]:
    for modifier in modifiers:
        value = modifier.read(word.upper())
        if value is not None:
            return modifier, value
    forms = ", ".join(form for modifier in modifiers for form in modifier.forms)
    unknown = "modifier" if word.startswith("(") else "word"
    raise BadRules(f"Unknown {unknown} {quoted(word)}; {advice.format(forms)}.")
