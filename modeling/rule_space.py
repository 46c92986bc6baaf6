"""The space of rules that a search looks through."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations, islice, product

import numpy as np

from games import BadRules, Directions, Rules, format_code, parse_code
from groundwork.errors import InputError, quoted

Board = tuple[int, int, int]  # rows, columns and K
# Each one's word in a code, and its meaning.
MODIFIERS = {
    "misere": ("L", "Misère: making a line loses"),
    "hv": ("HV", "No diagonals"),
    "diagonal": ("D", "Only diagonals"),
    "p1-hv": ("(P1 HV)", "No diagonals for player 1"),
    "p1-diagonal": ("(P1 D)", "Only diagonals for player 1"),
    "p2-hv": ("(P2 HV)", "No diagonals for player 2"),
    "p2-diagonal": ("(P2 D)", "Only diagonals for player 2"),
    "p1-opens-two": ("(P1 2p)", "Player 1 opens with two pieces"),
    "p2-opens-two": ("(P2 2p)", "Player 2 opens with two pieces"),
    "p2-needs-fewer": ("(P2 K{fewer})", "Player 2 needs one piece fewer"),
    "p2-needs-more": ("(P2 K{more})", "Player 2 needs one piece more"),
}


def read_range(text: str, low: int, high: int) -> range:
    """Such as 4, or 3-10."""
    found = re.fullmatch(r"\s*([0-9]{1,3})(?:\s*(?:-|\u2013|to|\.\.)\s*([0-9]{1,3}))?\s*", text)
    if not found or not low <= int(found[1]) <= int(found[2] or found[1]) <= high:
        raise InputError(f"Give a number or a range within {low}-{high}, not {quoted(text)}.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def boards_in(rows: range, cols: range, ks: range) -> list[Board]:
    """Those with room for a line. A board and the same one on its side count once."""
    boards = []
    for height, width, k in product(rows, cols, ks):
        is_repeat = height > width and width in rows and height in cols
        if k <= max(height, width) and not is_repeat:
            boards.append((height, width, k))
    return boards


def sample_games(
    boards: list[Board], modifiers: Collection[str], *, at_once: int, count: int, seed: int
) -> list[str]:
    """Up to `count` codes, at random."""
    words = [word for name, (word, _) in MODIFIERS.items() if name in modifiers]
    mixes = [" ".join(mix) for size in range(at_once + 1) for mix in combinations(words, size)]
    return list(islice(_distinct(boards, mixes, seed), count))


def _distinct(boards: list[Board], mixes: list[str], seed: int) -> Iterator[str]:
    seen = set()
    for index in np.random.default_rng(seed).permutation(len(boards) * len(mixes)):
        rows, cols, k = boards[index // len(mixes)]
        mix = mixes[index % len(mixes)]
        try:
            rules = parse_code(f"{rows}x{cols}, {k} {mix.format(fewer=k - 1, more=k + 1)}")
        except BadRules:  # the modifiers contradict each other, or take K out of range
            continue
        if rules not in seen and _is_worth_playing(rules):
            seen.add(rules)
            yield format_code(rules)


def _is_worth_playing(rules: Rules) -> bool:
    """Both players have room for a line, and neither is denied diagonals that would never fit."""
    sides = rules.rows, rules.cols
    return all(
        player.k <= (max(sides) if player.directions == Directions.ALL else min(sides))
        for player in (rules.first, rules.second)
    )
