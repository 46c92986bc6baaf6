"""The modifiers under which each of the solver's shortcuts holds. It is off under any other.

docs/solver.md has the reasons.
"""

from games import Rules
from games.modifiers import modifiers_in

# Those that assume that the players alternate wait until they do, so `turn` does them no harm.
_PLAIN = {"directions", "k", "opening", "turn", "blocked"}
HOLDS_UNDER = {
    "search": _PLAIN | {"misere", "exact", "gravity"},  # with no shortcut but symmetry
    "forced_blocks": _PLAIN | {"exact", "gravity"},
    "forks": _PLAIN | {"exact"},
    "whole_turns": _PLAIN | {"exact"},
    "erdos_selfridge": _PLAIN | {"exact"},
    "pairing": _PLAIN | {"exact", "misere"},
    "dead_cells": _PLAIN | {"misere"},
    "columns": _PLAIN | {"gravity"},
    "threats": _PLAIN,
    "mirror": _PLAIN | {"misere"},
}


def holds(shortcut: str, rules: Rules) -> bool:
    return modifiers_in(rules) <= HOLDS_UNDER[shortcut]
