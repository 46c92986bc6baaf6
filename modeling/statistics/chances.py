"""The chances to win at once, or to avoid losing at once, that players took or missed.

The unit is a turn, which may have several pieces. Sets of cells are bit masks.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import groupby
from operator import or_
from typing import NamedTuple

from games import Rules
from games.lines import lines_of

WIN = "win"
BLOCK = "block"


class Chance(NamedTuple):
    seat: int
    kind: str
    missed: bool


def chances_in(rules: Rules, cells: Sequence[int], chosen: Collection[int]) -> Iterator[Chance]:
    """Of the turns whose pieces are all among `chosen`, which holds indices of `cells`."""
    turns = [list(indices) for _, indices in groupby(range(rules.open_cells), rules.seat_of_move)]
    pieces = {1: 0, 2: 0}
    for indices, following in zip(turns, [*turns[1:], []], strict=True):
        made = [index for index in indices if index < len(cells)]
        if not made:
            return
        seat = rules.seat_of_move(indices[0])
        played = _mask(cells[index] for index in made)
        if all(index in chosen for index in made):
            mover = _Side(rules, pieces, seat, len(indices))
            opponent = _Side(rules, pieces, 3 - seat, len(following))
            # A match may end between two pieces, by a surrender for example.
            is_whole = made == indices or mover.makes_line(played)
            if is_whole and (mover.gaps or opponent.gaps):
                yield from _Turn(mover, opponent).chances(played)
        pieces[seat] |= played


class _Side:
    """What a player could do with the pieces of their next turn.

    A `move` is some of those pieces. `taken` is the mover's, if this is the opponent.
    """

    def __init__(self, rules: Rules, pieces: dict[int, int], seat: int, size: int) -> None:
        self.rules = rules
        self.seat = seat
        self.size = size
        self.empty = (1 << rules.cells) - 1 & ~(pieces[1] | pieces[2] | _mask(rules.blocked))
        # What each line lacks, if that is few enough, and the cells that would make it too long.
        self.gaps = [
            (line & ~pieces[seat], flanks)
            for line, flanks in _lines(rules, seat)
            if not (line & pieces[3 - seat] or flanks & pieces[seat])
            and (line & ~pieces[seat]).bit_count() <= size
        ]

    def makes_line(self, move: int) -> bool:
        return any(gap & move == gap and not flanks & move for gap, flanks in self.gaps)

    def safe_cells(self, move: int, taken: int = 0) -> Iterator[int]:
        """The legal moves that make no line."""
        empty = self.empty & ~move & ~taken
        legal = empty & ~(empty >> self.rules.cols) if self.rules.gravity else empty
        while legal:
            cell = legal & -legal
            legal ^= cell
            if not self.makes_line(move | cell):
                yield cell

    def move_with_a_line(self, taken: int = 0) -> int | None:
        empty = self.empty & ~taken
        for gap, flanks in self.gaps:
            move = gap
            for _ in range(self.size if self.rules.gravity else 0):
                move |= move << self.rules.cols & empty  # the cells below must be filled first
            if not gap & taken and not move & flanks and move.bit_count() <= self.size:
                return move
        return None

    def move_without_a_line(self, taken: int = 0, begun: int = 0) -> int | None:
        if begun.bit_count() == self.size:
            return begun
        for cell in self.safe_cells(begun, taken):
            move = self.move_without_a_line(taken, begun | cell)
            if move is not None:
                return move
        return None


class _Turn:
    def __init__(self, mover: _Side, opponent: _Side) -> None:
        self.mover = mover
        self.opponent = opponent
        self.rules = mover.rules
        self.can_leave = cache(self._can_leave)

    def chances(self, played: int) -> Iterator[Chance]:
        """At most one: whoever can win has nothing to block."""
        seat = self.mover.seat
        made_a_line = self.mover.makes_line(played)
        can_make_a_line = self.mover.move_with_a_line() is not None
        if self.mover.move_without_a_line() is None:
            return
        if self.rules.misere:
            # A win leaves the opponent nothing but a line of their own.
            can_win = self.can_leave(a_reply=False)
            if can_win and (can_make_a_line or self.can_leave(a_reply=True)):
                yield Chance(seat, WIN, missed=made_a_line or self._reply_to(played) is not None)
            elif can_make_a_line:
                yield Chance(seat, BLOCK, missed=made_a_line)
        elif can_make_a_line:
            yield Chance(seat, WIN, missed=not made_a_line)
        elif self.can_leave(a_reply=True) and self.can_leave(a_reply=False):
            yield Chance(seat, BLOCK, missed=self._reply_to(played) is not None)

    def _reply_to(self, move: int) -> int | None:
        """One that the opponent wants: with a line, or in misère without."""
        if self.rules.misere:
            return self.opponent.move_without_a_line(move)
        return self.opponent.move_with_a_line(move)

    def _can_leave(self, begun: int = 0, *, a_reply: bool) -> bool:
        """Whether the turn can end with no line, and the opponent with such a reply or without."""
        reply = self._reply_to(begun)
        if begun.bit_count() == self.mover.size:
            return (reply is not None) == a_reply
        worth_trying = self.mover.empty
        if not self.rules.gravity:  # so a piece can take a reply away, but never give one
            if a_reply and reply is None:
                return False
            if not a_reply and reply is not None:
                # Under exact lines, a piece on a flank may have to come first.
                worth_trying = reply | _union(flanks for _, flanks in self.mover.gaps)
        cells = (cell for cell in self.mover.safe_cells(begun) if cell & worth_trying)
        return any(self.can_leave(begun | cell, a_reply=a_reply) for cell in cells)


def _mask(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@lru_cache(maxsize=256)
def _lines(rules: Rules, seat: int) -> list[tuple[int, int]]:
    return [(_mask(line.cells), _mask(line.flanks)) for line in lines_of(rules, seat)]
