"""Game codes such as `4x9, 4` or `5x5, 4 L (P2 K3)`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from games.errors import BadRules
from games.rules import INFINITE_SIMULATED_SIDE, Directions, Player, Rules
from groundwork.errors import quoted

MAX_CODE_LENGTH = 200

_SIDE = r"(-?[0-9]+|inf(?:inite|inity)?|∞)"
_HEAD = re.compile(rf"{_SIDE}\s*[x×*]\s*{_SIDE}(?:\s*,\s*|\s+)(-?[0-9]+)(?![0-9.])", re.I)
_TOKEN = re.compile(r"\(([^()]*)\)|([^\s,(]+|\()")
_SEATED = re.compile(r"\s*P\s*([12])[\s,:]+([^\s,:].*)", re.I | re.S)


def format_code(rules: Rules) -> str:
    """The one canonical code of a game."""
    size = "infxinf" if rules.infinite else f"{rules.rows}x{rules.cols}"
    words = [f"{size}, {rules.first.k}"]
    if rules.misere:
        words.append("L")
    shared = rules.first.directions == rules.second.directions
    if shared and rules.first.directions != Directions.ALL:
        words.append(rules.first.directions)
    for seat, player in ((1, rules.first), (2, rules.second)):
        if not shared and player.directions != Directions.ALL:
            words.append(f"(P{seat} {player.directions})")
        if player.k != rules.first.k:
            words.append(f"(P{seat} K{player.k})")
        if player.opens_with_two:
            words.append(f"(P{seat} 2p)")
    return " ".join(words)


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
    modifiers = list(_modifiers(text[head.end() :]))
    first, second = (_player(seat, int(head[3]), modifiers) for seat in (1, 2))
    return Rules(rows, cols, first, second, misere=(0, "L") in modifiers, infinite=not sides)


def _modifiers(text: str) -> Iterator[tuple[int, str]]:
    """Each modifier in capitals, with its seat, or 0 if it is for the whole game."""
    for token in _TOKEN.finditer(text):
        if token[2]:
            if token[2] in "()":
                raise BadRules(f"The bracket {token[2]!r} has no partner.")
            if token[2].upper() not in ("L", "HV", "D"):
                raise BadRules(
                    f"Unknown word {quoted(token[2])}; use L, HV, D or a form such as (P2 K3)."
                )
            yield 0, token[2].upper()
            continue
        seated = _SEATED.fullmatch(token[1])
        if not seated:
            raise BadRules(f"Unknown modifier {quoted(token[0])}; write it as in (P1 HV).")
        for word in seated[2].replace(",", " ").split():
            if not re.fullmatch(r"HV|D|2P|K[0-9]+", word.upper()):
                raise BadRules(f"Unknown word {quoted(word)}; a player takes HV, D, K<n> or 2p.")
            yield int(seated[1]), word.upper()


def _player(seat: int, headline_k: int, modifiers: list[tuple[int, str]]) -> Player:
    words = {word for owner, word in modifiers if owner in (0, seat)}
    directions = sorted(words & {"HV", "D"})
    targets = sorted(word for word in words if word.startswith("K"))
    for choices in (directions, targets):
        if len(choices) > 1:
            raise BadRules(f"{' and '.join(choices)} contradict each other for player {seat}.")
    return Player(
        k=int(targets[0][1:]) if targets else headline_k,
        directions=Directions(directions[0]) if directions else Directions.ALL,
        opens_with_two="2P" in words,
    )
