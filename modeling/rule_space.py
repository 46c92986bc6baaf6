"""The space of rules that a search looks through."""

import math
import re
from collections.abc import Collection, Iterator
from itertools import combinations, islice, product

import numpy as np

from games import BadRules, Directions, Rules, format_code, parse_code
from games.lines import lines_of
from games.modifiers import MODIFIERS
from groundwork.errors import InputError, quoted

Board = tuple[int, int, int]  # rows, columns and K
# What a search tries unless it is told otherwise. A seed's draw depends on their order.
PAPERS_VARIANTS = (
    *("misere", "hv", "diagonal", "p1-hv", "p1-diagonal", "p2-hv", "p2-diagonal"),
    *("p1-opens-two", "p2-opens-two", "p2-needs-fewer", "p2-needs-more"),
)
_LISTED = {name: variant for modifier in MODIFIERS for name, variant in modifier.variants.items()}
VARIANTS = {name: _LISTED[name] for name in (*PAPERS_VARIANTS, *_LISTED)}


def read_range(text: str, low: int, high: int) -> range:
    """Such as 4, or 3-10."""
    found = re.fullmatch(r"\s*([0-9]{1,3})(?:\s*(?:-|\u2013|to|\.\.)\s*([0-9]{1,3}))?\s*", text)
    if not found or not low <= int(found[1]) <= int(found[2] or found[1]) <= high:
        raise InputError(f"Give a number or a range within {low}-{high}, not {quoted(text)}.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def boards_in(rows: range, cols: range, ks: range, *, gravity: bool = False) -> list[Board]:
    """Those with room for a line. Only gravity tells a board from the same one on its side."""
    boards = []
    for height, width, k in product(rows, cols, ks):
        is_repeat = height > width and width in rows and height in cols and not gravity
        if k <= max(height, width) and not is_repeat:
            boards.append((height, width, k))
    return boards


def sample_games(
    boards: list[Board], modifiers: Collection[str], *, at_once: int, count: int, seed: int
) -> list[str]:
    """Up to `count` codes, at random."""
    words = [variant.words for name, variant in VARIANTS.items() if name in modifiers]
    mixes = [" ".join(mix) for size in range(at_once + 1) for mix in combinations(words, size)]
    return list(islice(_distinct(boards, mixes, seed), count))


def _distinct(boards: list[Board], mixes: list[str], seed: int) -> Iterator[str]:
    seen = set()
    listed = set(boards)
    for index in np.random.default_rng(seed).permutation(len(boards) * len(mixes)):
        rows, cols, k = boards[index // len(mixes)]
        mix = mixes[index % len(mixes)]
        blocked = _blocked_cells(rows, cols, [seed, rows, cols]) if "(B" in mix else {}
        words = mix.format(fewer=k - 1, more=k + 1, **blocked)
        try:
            rules = parse_code(f"{rows}x{cols}, {k} {words}")
        except BadRules:  # the modifiers contradict each other, or take K out of range
            continue
        is_repeat = rows > cols and (cols, rows, k) in listed and not rules.gravity
        if not is_repeat and rules not in seen and _is_worth_playing(rules):
            seen.add(rules)
            yield format_code(rules)


def _blocked_cells(rows: int, cols: int, seed: list[int]) -> dict[str, str]:
    """By the placeholders of the variants. The centre is one cell, two or four."""
    cells = np.arange(rows * cols).reshape(rows, cols)
    centre = cells[(rows - 1) // 2 : rows // 2 + 1, (cols - 1) // 2 : cols // 2 + 1]
    scattered = np.random.default_rng(seed).permutation(cells.size)[: math.ceil(cells.size / 10)]
    return {
        "centre": " ".join(map(str, centre.ravel())),
        "scattered": " ".join(map(str, scattered)),
    }


def _is_worth_playing(rules: Rules) -> bool:
    """Both players have room for a line, and neither is denied diagonals that would never fit."""
    if rules.blocked and not (lines_of(rules, 1) and lines_of(rules, 2)):
        return False
    sides = rules.rows, rules.cols
    return all(
        player.k <= (max(sides) if player.directions == Directions.ALL else min(sides))
        for player in (rules.first, rules.second)
    )
