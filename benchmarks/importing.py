"""The peak memory, time and longest lock of `import_matches`, with 10,000 and 100,000 moves."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from random import Random

import openpyxl

from games import Position, parse_code
from games.catalogue import PLAY_SETS

MOST_GROWTH = 1.5
LONGEST_HOLD = 0.5  # seconds
FIRSTPLAY = Path(sys.executable).with_name("firstplay")
HEADER = ["match", "game", "move", "player", "cell", "ms"]
PIECES = 11  # about the mean of the published matches
# The peak is read from the kernel: a child inherits its parent's figure in getrusage.
IMPORT = """
import io, time
from django.core.management import call_command
from benchmarks.researcher.holds import watching_holds
start = time.monotonic()
with watching_holds() as holds:
    call_command("import_matches", {path!r}, study={slug!r}, stdout=io.StringIO())
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(int(peak.split()[1]) / 1024, time.monotonic() - start, max(hold.seconds for hold in holds))
"""


def random_moves() -> Iterator[list[object]]:
    """As in the paper, each pair plays the games of one set."""
    rng = Random(0)
    for pair in count():
        for code in PLAY_SETS[pair % len(PLAY_SETS)]:
            match = f"{pair}-{rng.getrandbits(24):x}"
            position = Position.start(parse_code(code))
            while not position.outcome and len(position.moves) < PIECES:
                cell = rng.choice(position.legal_moves)
                player = f"{pair}-{position.seat}"
                yield [match, code, len(position.moves) + 1, player, cell, rng.randrange(300, 9000)]
                position = position.play(cell)


def write_file(path: Path, moves: int) -> None:
    rows = list(islice(random_moves(), moves))
    Random(0).shuffle(rows)
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([HEADER, *rows])
        return
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [HEADER, *rows]:
        sheet.append(row)
    book.save(path)


def meets_the_targets(ending: str, home: Path) -> bool:
    env = os.environ | {"FIRSTPLAY_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": ""}
    subprocess.run([FIRSTPLAY, "migrate", "--verbosity=0"], env=env, check=True)
    peaks = []
    holds = []
    for moves in (10_000, 100_000):
        path = home / f"moves.{ending}"
        write_file(path, moves)
        code = IMPORT.format(path=str(path), slug=f"moves-{moves}")
        command = [str(FIRSTPLAY), "shell", "--verbosity=0", "-c", code]
        peak, seconds, hold = map(float, subprocess.check_output(command, env=env).split())
        print(f"{ending}, {moves:,} moves: {peak:.0f} MB, {seconds:.0f} s, lock {hold:.2f} s")
        peaks.append(peak)
        holds.append(hold)
    print(f"{ending}: memory grows {peaks[1] / peaks[0]:.2f} times", flush=True)
    return peaks[1] / peaks[0] <= MOST_GROWTH and max(holds) <= LONGEST_HOLD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("endings", nargs="*", default=["csv", "xlsx"])
    met = []
    for ending in parser.parse_args().endings:
        with tempfile.TemporaryDirectory() as home:
            met.append(meets_the_targets(ending, Path(home)))
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
