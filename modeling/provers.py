"""The ways in which the solver tries to answer one question: can this side force a win?"""

from abc import ABC, abstractmethod

from games import Position
from modeling.kernels.proofs import columns, pairing, search, table, tactics, windows
from modeling.kernels.proofs.mirror import mirroring_defends
from modeling.kernels.proofs.shortcuts import holds

SEARCH = "proof-number search"

_LARGEST_TABLE = 2**22  # entries, in 100 MB
_PAIRING_TRIES = 300


class Prover(ABC):
    method: str
    positions = 0  # searched so far
    has_given_up = False

    @staticmethod
    @abstractmethod
    def applies_to(position: Position) -> bool: ...

    @abstractmethod
    def __init__(self, position: Position, side: int) -> None: ...

    @abstractmethod
    def advance(self, positions: int) -> bool | None:
        """Search for about the time that so many positions cost the main search.

        Return None while the answer is still open.
        """


def _empty_cells(position: Position) -> int:
    return position.rules.open_cells - len(position.moves)


class ProofNumbers(Prover):
    """The search that can answer any question, given time."""

    method = SEARCH

    @staticmethod
    def applies_to(position: Position) -> bool:
        return holds("search", position.rules)

    def __init__(self, position: Position, side: int) -> None:
        self.grid = windows.make_grid(position)
        self.search = search.make_search(side)
        self.table = table.make_table(min(_LARGEST_TABLE, 4 << 2 * _empty_cells(position)))

    def advance(self, positions: int) -> bool | None:
        proof, disproof = search.advance(self.grid, self.search, self.table, positions)
        self.positions = int(self.search["positions"])
        return None if proof and disproof else not proof

    def reason_against(self) -> str | None:
        """Why the side cannot win, if that is plain without search."""
        grid = self.grid
        survey = self.search["survey"]
        generator = self.search["generator"]
        side = int(self.search["attacker"])
        verdict = tactics.judge(grid, survey, side, generator)
        may_pair = grid["may_use"]["pairing"] and grid["moves"] >= grid["alternates_from"]
        if verdict == tactics.OPEN and may_pair:
            # The player whose line would give `side` the win.
            line_maker = 1 - side if grid["misere"] else side
            tries = range(_PAIRING_TRIES)
            if any(
                pairing.find_pairing(grid, survey["pairing"], line_maker, generator) for _ in tries
            ):
                verdict = tactics.PAIRED
        names = {
            tactics.NO_LINE: "no room for a line",
            tactics.ERDOS_SELFRIDGE: "Erdos-Selfridge bound",
            tactics.PAIRED: "pairing strategy",
        }
        return names.get(verdict)


class Threats(ProofNumbers):
    """The attacker tries only their most threatening moves, so a win is all that it can prove."""

    method = "search of threats"

    @staticmethod
    def applies_to(position: Position) -> bool:
        return holds("threats", position.rules)

    def __init__(self, position: Position, side: int) -> None:
        super().__init__(position, side)
        self.grid["may_use"]["pairing"] = False  # it only ever disproves, and is slow
        self.search["attackers_moves"] = 4
        self.search["cost_of_a_rank"][search.DISPROOF] = 20

    def advance(self, positions: int) -> bool | None:
        answer = super().advance(positions)
        self.has_given_up = answer is False
        return answer or None


class MisereDepthFirst(ProofNumbers):
    """A misère game is decided late, so proof numbers mislead. This stays with each move."""

    method = "depth-first search"

    @staticmethod
    def applies_to(position: Position) -> bool:
        return position.rules.misere

    def __init__(self, position: Position, side: int) -> None:
        super().__init__(position, side)
        self.search["cost_of_a_rank"] = 100_000
        self.search["stay"] = 1000
        self.search["survey"]["pairing"]["leaves_a_cell"] = True


class Mirror(Prover):
    method = "mirror strategy"

    @staticmethod
    def applies_to(position: Position) -> bool:
        return position.rules.misere and holds("mirror", position.rules)

    def __init__(self, position: Position, side: int) -> None:
        self.has_given_up = not mirroring_defends(position, seat=2 - side)

    def advance(self, positions: int) -> bool | None:
        return None if self.has_given_up else False


class Columns(Prover):
    method = "depth-first search"
    _SHARE = 50  # it is several times as quick, and proves far more

    @staticmethod
    def applies_to(position: Position) -> bool:
        rules = position.rules
        is_right_game = rules.gravity and holds("columns", rules) and columns.fits(rules)
        return is_right_game and len(position.moves) >= windows.alternates_from(rules)

    def __init__(self, position: Position, side: int) -> None:
        self.search = columns.make_columns(position, side)
        self.table = columns.make_table(min(2 * _LARGEST_TABLE, 1 << _empty_cells(position)))
        self.attacker_moves = position.seat - 1 == side

    def advance(self, positions: int) -> bool | None:
        answer = columns.advance(self.search, self.table, self._SHARE * positions)
        self.positions = int(self.search["positions"])
        if answer == columns.UNKNOWN:
            return None
        return (answer == columns.SUCCEEDS) == self.attacker_moves


EARLY: tuple[type[Prover], ...] = (Columns,)
# These wait until the plain search has failed, since each would slow it and few games need them.
LATE: tuple[type[Prover], ...] = (Mirror, Threats, MisereDepthFirst)
