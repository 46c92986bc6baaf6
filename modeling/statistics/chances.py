"""The chances to win at once, or to avoid losing at once, that players took or missed.

The unit is a turn, which may have two pieces. Sets of cells are bit masks.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, groupby, product
from typing import NamedTuple

from games import Rules

WIN = "win"
BLOCK = "block"


class Chance(NamedTuple):
    seat: int
    kind: str
    missed: bool


def chances_in(rules: Rules, cells: Sequence[int], chosen: Collection[int]) -> Iterator[Chance]:
    """Of the turns whose pieces are all among `chosen`, which holds indices of `cells`."""
    turns = [list(indices) for _, indices in groupby(range(rules.cells), rules.seat_of_move)]
    pieces = {1: 0, 2: 0}
    for indices, following in zip(turns, [*turns[1:], []], strict=True):
        made = [index for index in indices if index < len(cells)]
        if not made:
            return
        seat = rules.seat_of_move(indices[0])
        played = sum(1 << cells[index] for index in made)
        if all(index in chosen for index in made):
            turn = _Turn(rules, pieces, seat, size=len(indices), reply_size=len(following))
            # A match may end between two pieces, by a surrender for example.
            if made == indices or turn.makes_line(played):
                yield from turn.chances(played)
        pieces[seat] |= played


class _Turn:
    def __init__(
        self, rules: Rules, pieces: dict[int, int], seat: int, *, size: int, reply_size: int
    ) -> None:
        self.misere = rules.misere
        self.seat = seat
        self.size = size
        self.reply_size = reply_size
        taken = pieces[1] | pieces[2]
        self.empty = [1 << cell for cell in range(rules.cells) if not taken >> cell & 1]
        self.own_gaps = _gaps(rules, pieces, seat, size)
        self.other_gaps = _gaps(rules, pieces, 3 - seat, reply_size)

    def chances(self, played: int) -> Iterator[Chance]:
        """At most one: whoever can win has nothing to block."""
        if not self.own_gaps and not self.other_gaps:
            return
        if self._depends_on_choice(self._wins):
            yield Chance(self.seat, WIN, missed=not self._wins(played))
        elif self._depends_on_choice(self._loses):
            yield Chance(self.seat, BLOCK, missed=self._loses(played))

    def _depends_on_choice(self, happens: Callable[[int], bool]) -> bool:
        results = (happens(sum(cells)) for cells in combinations(self.empty, self.size))
        first = next(results)
        return any(result != first for result in results)

    def makes_line(self, move: int) -> bool:
        return _fills_any(move, self.own_gaps)

    def _wins(self, move: int) -> bool:
        """In misère, by leaving the opponent nothing but a line of their own."""
        if not self.misere:
            return self.makes_line(move)
        if self.makes_line(move):
            return False
        replies = combinations([cell for cell in self.empty if not cell & move], self.reply_size)
        return all(_fills_any(sum(reply), self.other_gaps) for reply in replies)

    def _loses(self, move: int) -> bool:
        """By leaving the opponent a line; in misère, by making one."""
        if self.misere:
            return self.makes_line(move)
        return not self.makes_line(move) and any(not gap & move for gap in self.other_gaps)


def _fills_any(move: int, gaps: list[int]) -> bool:
    return any(gap & move == gap for gap in gaps)


def _gaps(rules: Rules, pieces: dict[int, int], seat: int, most: int) -> list[int]:
    """What this seat lacks of each line that it could complete with `most` pieces."""
    lacking = (line & ~pieces[seat] for line in _lines(rules, seat) if not line & pieces[3 - seat])
    return [gap for gap in lacking if gap.bit_count() <= most]


@lru_cache(maxsize=256)
def _lines(rules: Rules, seat: int) -> list[int]:
    player = rules.player(seat)
    lines = []
    starts = product(range(rules.rows), range(rules.cols), player.directions.steps)
    for row, column, (down, across) in starts:
        places = [(row + step * down, column + step * across) for step in range(player.k)]
        last_row, last_column = places[-1]
        if last_row < rules.rows and 0 <= last_column < rules.cols:
            lines.append(sum(1 << (y * rules.cols + x) for y, x in places))
    return lines
