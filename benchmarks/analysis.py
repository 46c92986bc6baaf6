"""The analyses of some export folders, and of ten copies of their people and matches."""

import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from analysis.statistics import Predictions, analyse, read_export
from modeling import RandomGamer

COPIES = 10
_NAMES = ["participant", "player1", "player2", "sender", "receiver", "match"]


class WithoutSolver(Predictions):
    """Its time is fixed, and would hide any growth."""

    def values(self, games: Sequence[str]) -> dict[str, int]:
        return {}


def enlarge(folder: Path, into: Path) -> Path:
    shutil.copytree(folder, into)
    for name in ("participants", "judgements", "matches", "moves", "draw_offers", "suggestions"):
        path = into / f"{name}.csv"
        if path.exists():
            table = pd.read_csv(path, dtype=str)
            names = table.columns.intersection(_NAMES)
            copies = [table.assign(**table[names] + f"-{copy}") for copy in range(COPIES)]
            pd.concat(copies).to_csv(path, index=False)
    return into


def measure(folders: list[Path]) -> tuple[float, float]:
    """Seconds and the peak in megabytes, with the two agents that are quick to compute."""
    start = time.perf_counter()
    analyse(read_export(*folders), WithoutSolver(), [RandomGamer()])
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:]] or sys.exit("Name one or more export folders.")
    with tempfile.TemporaryDirectory() as scratch:
        larger = [enlarge(folder, Path(scratch, str(at))) for at, folder in enumerate(folders)]
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            small, large = fresh.map(measure, [folders, larger])
    for unit, before, after in zip(("s", "MB"), small, large, strict=True):
        print(f"{before:.0f} {unit}; {after:.0f} with the copies: {after / before:.1f} times")
    if max(after / before for before, after in zip(small, large, strict=True)) > COPIES:
        sys.exit("That grows faster than the data.")


if __name__ == "__main__":
    main()
