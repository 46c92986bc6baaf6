"""The space of rules that a search looks through."""

import re
from collections.abc import Collection, Iterator
from itertools import combinations, islice, product

import numpy as np

from games import BadRules, Directions, InputError, Rules, format_code, parse_code
from games.errors import quoted

MODIFIERS = {
    "misere": "L",
    "hv": "HV",
    "diagonal": "D",
    "p1-hv": "(P1 HV)",
    "p1-diagonal": "(P1 D)",
    "p2-hv": "(P2 HV)",
    "p2-diagonal": "(P2 D)",
    "p1-opens-two": "(P1 2p)",
    "p2-opens-two": "(P2 2p)",
    "p2-needs-fewer": "(P2 K{fewer})",
    "p2-needs-more": "(P2 K{more})",
}


def read_range(text: str, low: int, high: int) -> range:
    """Such as 4, or 3-10."""
    found = re.fullmatch(r"\s*([0-9]{1,3})(?:\s*(?:-|\u2013|to|\.\.)\s*([0-9]{1,3}))?\s*", text)
    if not found or not low <= int(found[1]) <= int(found[2] or found[1]) <= high:
        raise InputError(f"Give a number or a range within {low}-{high}, not {quoted(text)}.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def sample_games(
    rows: range,
    cols: range,
    ks: range,
    modifiers: Collection[str],
    *,
    at_once: int,
    count: int,
    seed: int,
) -> list[str]:
    """Up to `count` codes, at random, of games where both players have room for a line.

    A board and the same one on its side are one game.
    """
    boards = [
        (r, c, k)
        for r, c, k in product(rows, cols, ks)
        if k <= max(r, c) and (r <= c or c not in rows or r not in cols)
    ]
    words = [MODIFIERS[name] for name in MODIFIERS if name in modifiers]
    mixes = [" ".join(mix) for size in range(at_once + 1) for mix in combinations(words, size)]
    return list(islice(_distinct(boards, mixes, seed), count))


def _distinct(boards: list[tuple[int, int, int]], mixes: list[str], seed: int) -> Iterator[str]:
    seen = set()
    for index in np.random.default_rng(seed).permutation(len(boards) * len(mixes)).tolist():
        (rows, cols, k), mix = boards[index // len(mixes)], mixes[index % len(mixes)]
        try:
            rules = parse_code(f"{rows}x{cols}, {k} {mix.format(fewer=k - 1, more=k + 1)}")
        except BadRules:  # the modifiers contradict each other, or take K out of range
            continue
        if rules not in seen and _has_room(rules):
            seen.add(rules)
            yield format_code(rules)


def _has_room(rules: Rules) -> bool:
    sides = rules.rows, rules.cols
    return all(
        player.k <= (min(sides) if player.directions == Directions.D else max(sides))
        for player in (rules.first, rules.second)
    )
