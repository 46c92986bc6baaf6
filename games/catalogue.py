"""The 121 games of Collins et al. (2026), and the sets used in their play and watch studies."""

import csv
from functools import cache
from pathlib import Path

TIC_TAC_TOE = "3x3, 3"

_PLAIN = {
    "square": (
        *(f"{side}x{side}, 3" for side in range(3, 11)),
        *(f"10x10, {k}" for k in (2, 4, 5, 6, 7, 8, 9, 10)),
        *("5x5, 2", "5x5, 4", "5x5, 5", "3x3, 2", "7x7, 4"),
    ),
    "rectangle": (
        "1x5, 2",
        *(f"{size}, 3" for size in ("1x5", "1x10", "2x5", "2x10", "3x5", "3x10", "4x6")),
        *(f"4x{cols}, {k}" for k in (4, 5) for cols in (6, 9, 12)),
        *(f"5x10, {k}" for k in (4, 5, 6)),
    ),
    "infinite": tuple(f"infxinf, {k}" for k in (3, 5, 10)),
}
# (side, K) of the ten square boards that every modifier is applied to.
_BOARDS = ((3, 3), (4, 3), (5, 3), (10, 3), (10, 4), (10, 5), (10, 10), (5, 4), (5, 5), (7, 4))
_MODIFIERS = {
    "misere": "L",
    "no diagonals": "HV",
    "diagonals only": "D",
    "unequal targets": "(P2 K{fewer})",
    "P2 opens with two": "(P2 2p)",
    "P1 opens with two": "(P1 2p)",
    "P1 no diagonals": "(P1 HV)",
    "P1 diagonals only": "(P1 D)",
}

# Each canonical code with its category, in the paper's order.
CATALOGUE = {code: category for category, codes in _PLAIN.items() for code in codes} | {
    f"{side}x{side}, {k} {modifier.format(fewer=k - 1)}": category
    for category, modifier in _MODIFIERS.items()
    for side, k in _BOARDS
}

# Everybody also meets tic-tac-toe, which is in no set.
PLAY_SETS = (
    ("10x10, 4", "4x6, 5", "3x3, 3 L", "4x4, 3 HV", "7x7, 4 (P1 HV)"),
    ("2x5, 3", "4x6, 4", "7x7, 4 HV", "7x7, 4 (P2 2p)", "10x10, 5 (P1 D)"),
    ("5x5, 2", "4x9, 4", "5x10, 5", "3x3, 3 (P2 2p)", "10x10, 5 (P1 HV)"),
    ("10x10, 5", "7x7, 4 L", "4x4, 3 D", "3x3, 3 (P1 2p)", "7x7, 4 (P1 D)"),
    ("10x10, 3", "5x5, 3 L", "7x7, 4 D", "7x7, 4 (P2 K3)", "5x5, 4 (P1 2p)"),
    ("5x5, 4", "1x10, 3", "5x10, 4", "5x5, 4 (P2 K3)", "5x5, 3 (P1 D)"),
    ("5x5, 3", "4x4, 3 L", "5x5, 4 D", "5x5, 4 (P2 2p)", "7x7, 4 (P1 2p)"),
    ("7x7, 4", "3x10, 3", "5x5, 4 HV", "3x3, 3 (P2 K2)", "5x5, 3 (P1 HV)"),
)
WATCH_SETS = (
    ("5x5, 3", "10x10, 5", "3x10, 3", "5x5, 4 (P2 K3)", "5x5, 4 (P1 2p)"),
    ("10x10, 4", "5x5, 4", "7x7, 4", "4x9, 4", "3x3, 3 L"),
    ("1x10, 3", "4x4, 3 L", "7x7, 4 HV", "7x7, 4 (P2 K3)", "7x7, 4 (P1 D)"),
    ("5x10, 5", "4x4, 3 HV", "7x7, 4 D", "5x5, 4 (P2 2p)", "10x10, 5 (P1 HV)"),
)


@cache
def papers_values() -> dict[str, int]:
    """Player 1's values as the paper gives them. Most are estimates from MCTS, and not proofs."""
    with Path(__file__).with_name("papers_values.csv").open(newline="", encoding="utf-8") as file:
        return {row["game"]: int(row["value"]) for row in csv.DictReader(file)}
