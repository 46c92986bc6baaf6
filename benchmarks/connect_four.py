"""The solver on four in a row with gravity: Pascal Pons' positions, and John Tromp's values.

    python -m benchmarks.connect_four FOLDER_OF_PONS_SETS

It fails on any wrong value, and if a position of the four easier sets takes over 10 s.
"""

import argparse
import statistics
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from games import Position, parse_code
from modeling import solve

CONNECT_FOUR = parse_code("6x7, 4 G")
EASIER_SETS = ("L3_R1", "L2_R1", "L2_R2", "L1_R1")
HARDER_SETS = ("L1_R2", "L1_R3")
SECONDS = 10
# Player 1's value, by rows and columns.
TROMPS_VALUES = {
    (rows, cols): value
    for rows, values in {4: (0, 0, -1, 0, -1), 5: (0, 0, 0, 0, 1), 6: (0, 0, -1, 1, -1)}.items()
    for cols, value in enumerate(values, 4)
}


def pons_set(folder: Path, name: str) -> Iterator[tuple[Position, int]]:
    """Each position with player 1's value. A line has columns from 1, and the mover's score."""
    for line in (folder / f"Test_{name}").read_text().splitlines():
        columns, score = line.split()
        position = Position.start(CONNECT_FOUR)
        for column in columns:
            (cell,) = (cell for cell in position.legal_moves if cell % 7 + 1 == int(column))
            position = position.play(cell)
        for_the_mover = (int(score) > 0) - (int(score) < 0)
        yield position, for_the_mover if position.seat == 1 else -for_the_mover


def run_set(folder: Path, name: str, count: int) -> bool:
    cases = list(islice(pons_set(folder, name), count))
    found = [(solve(position, seconds=SECONDS), value) for position, value in cases]
    seconds = [solution.seconds for solution, _ in found]
    proved = sum(solution.value is not None for solution, _ in found)
    wrong = sum(solution.value not in (None, value) for solution, value in found)
    print(
        f"{name}: {proved} of {len(found)} proved, {wrong} wrong; "
        f"mean {statistics.fmean(seconds):.3f} s, longest {max(seconds):.2f} s",
        flush=True,
    )
    return not wrong and (name in HARDER_SETS or (proved == len(found) and max(seconds) <= SECONDS))


def run_board(rows: int, cols: int, seconds: float) -> bool:
    found = solve(parse_code(f"{rows}x{cols}, 4 G"), seconds=seconds)
    known = TROMPS_VALUES[rows, cols]
    print(
        f"{rows}x{cols}: {found.value} (Tromp: {known}) "
        f"in {found.seconds:.1f} s and {found.positions:,} positions",
        flush=True,
    )
    return found.value == known or (found.value is None and rows * cols > 36)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="*", default=EASIER_SETS + HARDER_SETS)
    parser.add_argument("--positions", type=int, default=1000, help="from the start of each set")
    parser.add_argument("--board-seconds", type=float, default=120, help="0 leaves the boards out")
    options = parser.parse_args()
    passed = [run_set(options.folder, name, options.positions) for name in options.sets]
    if options.board_seconds:
        passed += [run_board(*size, options.board_seconds) for size in TROMPS_VALUES]
    if not all(passed):
        sys.exit("A value is wrong, or was not proved in time.")


if __name__ == "__main__":
    main()
