import operator
from dataclasses import dataclass
from enum import StrEnum

from games.errors import BadRules

MAX_SIDE = 25
MIN_K = 2
MAX_K = 25
MAX_TURN = 4  # pieces
# The sides that stand in for an infinite board, as in the paper.
INFINITE_SIMULATED_SIDE = 12
INFINITE_SHOWN_SIDE = 13


class Directions(StrEnum):
    ALL = "all"
    HV = "HV"
    D = "D"

    @property
    def steps(self) -> tuple[tuple[int, int], ...]:
        """A (row, column) step along each kind of line that counts."""
        straight = ((0, 1), (1, 0))
        diagonal = ((1, 1), (1, -1))
        return {"all": straight + diagonal, "HV": straight, "D": diagonal}[self]


@dataclass(frozen=True, slots=True)
class Player:
    """The rules as they apply to one seat."""

    k: int
    directions: Directions = Directions.ALL
    # A first turn that differs from the others is in one of these two fields, never in both.
    opens_with_two: bool = False
    opening: int | None = None
    turn: int = 1  # pieces

    def __post_init__(self) -> None:
        if not MIN_K <= self.k <= MAX_K:
            raise BadRules(f"K must be from {MIN_K} to {MAX_K}, not {self.k}.")
        for pieces in (self.turn, self.opening):
            if pieces is not None and not 1 <= pieces <= MAX_TURN:
                raise BadRules(f"A turn must have from 1 to {MAX_TURN} pieces, not {pieces}.")
        if self.opens_with_two and self.opening not in (None, 2):
            raise BadRules(f"A first turn cannot have both two pieces and {self.opening}.")
        # Equal rules must have equal fields, however they were given.
        opening = None if self.first_turn == self.turn else self.first_turn
        object.__setattr__(self, "opens_with_two", opening == 2)
        object.__setattr__(self, "opening", None if opening == 2 else opening)

    @property
    def first_turn(self) -> int:
        """Its number of pieces."""
        return 2 if self.opens_with_two else self.opening or self.turn


@dataclass(frozen=True, slots=True)
class Rules:
    """A game. For an infinite one, `rows` and `cols` are those of the simulated board."""

    rows: int
    cols: int
    first: Player
    second: Player
    misere: bool = False
    infinite: bool = False
    exact: bool = False
    gravity: bool = False
    blocked: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        for side in (self.rows, self.cols):
            if not 1 <= side <= MAX_SIDE:
                raise BadRules(f"A side of the board must be from 1 to {MAX_SIDE}, not {side}.")
            if self.infinite and side != INFINITE_SIMULATED_SIDE:
                raise BadRules(f"An infinite board's sides are {INFINITE_SIMULATED_SIDE}.")
        object.__setattr__(self, "blocked", frozenset(map(operator.index, self.blocked)))
        if self.infinite and (self.gravity or self.blocked):
            raise BadRules("An infinite board has neither gravity nor blocked cells.")
        for cell in sorted(self.blocked):
            if not 0 <= cell < self.cells:
                last = self.cells - 1
                raise BadRules(f"The blocked cell {cell} is off the board (cells 0 to {last}).")
        if not self.open_cells:
            raise BadRules("Every cell is blocked. At least one must be open.")

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def open_cells(self) -> int:
        """Those that are not blocked, and so the most pieces that a match can have."""
        return self.cells - len(self.blocked)

    @property
    def shown_size(self) -> tuple[int, int]:
        """Rows and columns of the board that people see."""
        if self.infinite:
            return INFINITE_SHOWN_SIDE, INFINITE_SHOWN_SIDE
        return self.rows, self.cols

    def player(self, seat: int) -> Player:
        return self.first if seat == 1 else self.second

    def seat_of_move(self, index: int) -> int:
        """Who makes the move with this 0-based index: 1 or 2."""
        first_turn = self.first.first_turn
        first_round = first_turn + self.second.first_turn
        if index < first_round:
            return 1 if index < first_turn else 2
        in_round = (index - first_round) % (self.first.turn + self.second.turn)
        return 1 if in_round < self.first.turn else 2

    # The modules that write and draw rules import this one, so they are imported late.
    def __repr__(self) -> str:
        from games.codes import format_code

        return f"<Rules {format_code(self)}>"

    def _repr_html_(self) -> str:
        from games.display import rules_html

        return rules_html(self)
