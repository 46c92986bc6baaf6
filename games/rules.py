from dataclasses import dataclass
from enum import StrEnum

from games.errors import BadRules

MAX_SIDE = 25
MIN_K = 2
MAX_K = 25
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
    opens_with_two: bool = False

    def __post_init__(self) -> None:
        if not MIN_K <= self.k <= MAX_K:
            raise BadRules(f"K must be from {MIN_K} to {MAX_K}, not {self.k}.")


@dataclass(frozen=True, slots=True)
class Rules:
    """A game. For an infinite one, `rows` and `cols` are those of the simulated board."""

    rows: int
    cols: int
    first: Player
    second: Player
    misere: bool = False
    infinite: bool = False

    def __post_init__(self) -> None:
        for side in (self.rows, self.cols):
            if not 1 <= side <= MAX_SIDE:
                raise BadRules(f"A side of the board must be from 1 to {MAX_SIDE}, not {side}.")
            if self.infinite and side != INFINITE_SIMULATED_SIDE:
                raise BadRules(f"An infinite board's sides are {INFINITE_SIMULATED_SIDE}.")

    @property
    def cells(self) -> int:
        return self.rows * self.cols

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
        first_turn = 1 + self.first.opens_with_two
        first_round = first_turn + 1 + self.second.opens_with_two
        if index < first_round:
            return 1 if index < first_turn else 2
        return 1 + (index - first_round) % 2

    # The modules that write and draw rules import this one, so they are imported late.
    def __repr__(self) -> str:
        from games.codes import format_code

        return f"<Rules {format_code(self)}>"

    def _repr_html_(self) -> str:
        from games.display import rules_html

        return rules_html(self)
