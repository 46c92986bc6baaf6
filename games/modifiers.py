"""The one table of modifiers: the ways in which a game can differ from plain K in a row.

Codes, rule text, forms, uploaded lists and the search all read it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from games.errors import BadRules
from games.rules import MAX_K, MAX_TURN, MIN_K, Directions, Player, Rules
from groundwork.errors import quoted


class Scope(Enum):
    GAME = auto()  # a field of `Rules`
    PLAYER = auto()  # a field of `Player`, always written with its seat
    SHARED = auto()  # the same, but written once if both players have it


class Variant(NamedTuple):
    """A use of a modifier that a search can try. `rule_space` fills in the placeholders."""

    words: str
    meaning: str


@dataclass(frozen=True, eq=False)
class Modifier(ABC):
    name: str  # of its field, its control and its column
    label: str
    _: KW_ONLY
    scope: Scope = Scope.GAME
    default: Any = None
    sentence: str = ""  # added to the rule text; text.py words those that change other sentences
    variants: Mapping[str, Variant] = field(default_factory=dict)

    @property
    @abstractmethod
    def forms(self) -> list[str]:
        """How it is written, for an error message."""

    @abstractmethod
    def read(self, word: str) -> Any:
        """The value that a word in capitals gives it, or None if the word is not its own."""

    @abstractmethod
    def write(self, value: Any) -> str: ...

    @property
    def seats(self) -> tuple[int, ...]:
        """Those that have a value of their own. Seat 0 is the whole game."""
        return (0,) if self.scope is Scope.GAME else (1, 2)

    def value_in(self, rules: Rules, seat: int) -> Any:
        return getattr(rules.player(seat) if seat else rules, self.name)

    def is_set(self, rules: Rules, seat: int) -> bool:
        return bool(self.value_in(rules, seat) != self.default)


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch(Modifier):
    word: str
    default: bool = False

    @property
    def forms(self) -> list[str]:
        return [self.word]

    def read(self, word: str) -> bool | None:
        return True if word == self.word else None

    def write(self, value: bool) -> str:
        return self.word


@dataclass(frozen=True, eq=False, kw_only=True)
class Count(Modifier):
    form: str  # such as T{}
    least: int
    most: int

    @property
    def forms(self) -> list[str]:
        return [self.form.format("<n>")]

    def read(self, word: str) -> int | None:
        found = re.fullmatch(self.form.upper().format("([0-9]+)"), word)
        return int(found[1]) if found else None

    def write(self, value: int) -> str:
        return self.form.format(value)


class Target(Count):
    """Player 1's K heads a code, so it is a modifier only where player 2's differs."""

    def is_set(self, rules: Rules, seat: int) -> bool:
        return rules.player(seat).k != rules.first.k


class Opening(Count):
    def value_in(self, rules: Rules, seat: int) -> int | None:
        player = rules.player(seat)
        return 2 if player.opens_with_two else player.opening


class Lines(Modifier):
    choices: ClassVar = {
        Directions.ALL: "Any direction",
        Directions.HV: "Horizontal and vertical only",
        Directions.D: "Diagonal only",
    }

    @property
    def forms(self) -> list[str]:
        return [Directions.HV, Directions.D]

    def read(self, word: str) -> Directions | None:
        return Directions(word) if word in self.forms else None

    def write(self, value: Directions) -> str:
        return value


class Cells(Modifier):
    """Its word is a whole bracket."""

    @property
    def forms(self) -> list[str]:
        return ["(B <cells>)"]

    def read(self, word: str) -> frozenset[int] | None:
        found = re.fullmatch(r"\(\s*B(?![A-Z])[\s:]*(.*)\)", word, re.S)
        if not found:
            return None
        cells = self.read_numbers(found[1])
        if not cells:
            raise BadRules("(B) names no cell; write it as in (B 6 12 18).")
        return cells

    def write(self, value: frozenset[int]) -> str:
        return f"(B {self.write_numbers(value)})"

    @staticmethod
    def read_numbers(text: str) -> frozenset[int]:
        cells = set()
        for word in re.findall(r"[^\s,;\[\]]+", text):
            whole = re.fullmatch(r"(-?[0-9]{1,9})(\.0)?", word)  # a spreadsheet may add the .0
            if not whole:
                raise BadRules(f"A blocked cell is a whole number, not {quoted(word)}.")
            cells.add(int(whole[1]))
        return frozenset(cells)

    @staticmethod
    def write_numbers(cells: frozenset[int]) -> str:
        return " ".join(map(str, sorted(cells)))


# In the order in which a code has them.
MODIFIERS: tuple[Modifier, ...] = (
    Switch(
        "misere",
        "Misère: making a line loses",
        word="L",
        variants={"misere": Variant("L", "Misère: making a line loses")},
    ),
    Lines(
        "directions",
        "Directions",
        scope=Scope.SHARED,
        default=Directions.ALL,
        variants={
            "hv": Variant("HV", "No diagonals"),
            "diagonal": Variant("D", "Only diagonals"),
            "p1-hv": Variant("(P1 HV)", "No diagonals for player 1"),
            "p1-diagonal": Variant("(P1 D)", "Only diagonals for player 1"),
            "p2-hv": Variant("(P2 HV)", "No diagonals for player 2"),
            "p2-diagonal": Variant("(P2 D)", "Only diagonals for player 2"),
        },
    ),
    Switch(
        "exact",
        "Exact lines: longer ones do not count",
        word="E",
        variants={"exact": Variant("E", "Exact lines: longer ones do not count")},
    ),
    Switch(
        "gravity",
        "Gravity: pieces fall",
        word="G",
        sentence="Pieces fall: a player picks a column, and the piece drops as far as it can.",
        variants={"gravity": Variant("G", "Gravity: pieces fall")},
    ),
    Target(
        "k",
        "Pieces in a row",
        scope=Scope.PLAYER,
        form="K{}",
        least=MIN_K,
        most=MAX_K,
        variants={
            "p2-needs-fewer": Variant("(P2 K{fewer})", "Player 2 needs one piece fewer"),
            "p2-needs-more": Variant("(P2 K{more})", "Player 2 needs one piece more"),
        },
    ),
    Count(
        "turn",
        "Pieces a turn",
        scope=Scope.SHARED,
        default=1,
        form="T{}",
        least=1,
        most=MAX_TURN,
        variants={
            "two-a-turn": Variant("T2", "Two pieces a turn"),
            "one-then-two": Variant("T2 (P1 1p)", "One piece to open, then two a turn"),
            "p2-two-a-turn": Variant("(P2 T2)", "Two pieces a turn for player 2"),
        },
    ),
    Opening(
        "opening",
        "Pieces in the first turn",
        scope=Scope.PLAYER,
        form="{}p",
        least=1,
        most=MAX_TURN,
        variants={
            "p1-opens-two": Variant("(P1 2p)", "Player 1 opens with two pieces"),
            "p2-opens-two": Variant("(P2 2p)", "Player 2 opens with two pieces"),
        },
    ),
    Cells(
        "blocked",
        "Blocked cells",
        default=frozenset(),
        sentence="Some cells are blocked: nobody can fill them, and they break any line.",
        variants={
            "blocked-centre": Variant("(B {centre})", "The centre is blocked"),
            "blocked-random": Variant("(B {scattered})", "A tenth of the cells are blocked"),
        },
    ),
)
IN_THE_PAPER = frozenset({"misere", "directions", "k", "opening"})
BEYOND_THE_PAPER = [modifier.name for modifier in MODIFIERS if modifier.name not in IN_THE_PAPER]


@lru_cache(maxsize=4096)
def modifiers_in(rules: Rules) -> frozenset[str]:
    """The names of those that a game uses. An opening that the paper lacks counts as `turn` too."""
    names = {
        modifier.name
        for modifier in MODIFIERS
        if any(modifier.is_set(rules, seat) for seat in modifier.seats)
    }
    if rules.first.opening or rules.second.opening:
        names.add("turn")
    return frozenset(names)


def rules_with(
    rows: int, cols: int, values: Mapping[tuple[str, int], Any], *, infinite: bool = False
) -> Rules:
    """From each modifier's value by its name and seat. Both players need a `k`."""

    def of_seat(seat: int) -> dict[str, Any]:
        return {name: value for (name, owner), value in values.items() if owner == seat}

    first = Player(**of_seat(1))
    second = Player(**of_seat(2))
    return Rules(rows, cols, first, second, infinite=infinite, **of_seat(0))
