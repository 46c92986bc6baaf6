"""What the solver can prove of each move in a position."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from games import Position
from modeling import solver

_PASSES = 3


@dataclass(frozen=True)
class MoveValues:
    """For each legal move, the mover's result after playing it: 1, 0 or -1; None if unproved."""

    by_cell: Mapping[int, int | None]

    @property
    def value(self) -> int | None:
        """The mover's result with best play. One winning move settles it."""
        values = list(self.by_cell.values())
        if 1 in values:
            return 1
        proved = [value for value in values if value is not None]
        return max(proved) if len(proved) == len(values) else None

    def best_among(self, cells: Iterable[int]) -> list[int] | None:
        """Those with the highest value, or None unless all of them are proved."""
        proved = {}
        for cell in cells:
            value = self.by_cell[cell]
            if value is None:
                return None
            proved[cell] = value
        best = max(proved.values(), default=0)
        return [cell for cell, value in proved.items() if value == best]


def solve_moves(position: Position, *, seconds: float) -> MoveValues:
    """The moves share about `seconds` of CPU time. What easy ones leave goes to the others."""
    solver.compile_kernels()
    deadline = time.thread_time() + seconds
    sign = 1 if position.seat == 1 else -1
    values: dict[int, int | None] = dict.fromkeys(position.legal_moves)
    for _ in range(_PASSES):
        unproved = [cell for cell, value in values.items() if value is None]
        for tried, cell in enumerate(unproved):
            share = (deadline - time.thread_time()) / (len(unproved) - tried)
            after = position.play(cell)
            if after.outcome:
                values[cell] = sign * after.outcome.payoff
            elif share > 0:
                value = solver.solve(after, seconds=share).value
                values[cell] = None if value is None else sign * value
    return MoveValues(values)
