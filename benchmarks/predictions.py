"""Importing and deleting raters on SQLite: peak memory, time, and the longest hold of the lock."""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from games import CATALOGUE

MOST_SECONDS_LOCKED = 0.5
FIRSTPLAY = Path(sys.executable).with_name("firstplay")
# The peak is read from the kernel: a child inherits its parent's figure in getrusage.
IMPORT = """
import io, time
from django.core.management import call_command
from analysis.raters.stored import delete_rater
from benchmarks.researcher.holds import watching_holds
from firstplay.database import prepare_database
prepare_database()
start = time.monotonic()
with watching_holds() as holds:
    call_command("import_predictions", {path!r}, stdout=io.StringIO())
    seconds = time.monotonic() - start
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    assert RaterSample.objects.count() == {rows}
    for rater in StoredRater.objects.all():
        delete_rater(rater)
print(int(peak.split()[1]) / 1024, seconds, max(hold.seconds for hold in holds))
"""


def write_file(path: Path, rows: int) -> None:
    rng = random.Random(0)
    games = list(CATALOGUE)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["model", "game", "win", "draw", "fun"])
        for _ in range(rows):
            sliders = [rng.randint(0, 100) for _ in range(3)]
            writer.writerow([f"model-{rng.randrange(5)}", rng.choice(games), *sliders])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1000, 100_000])
    longest = 0.0
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"FIRSTPLAY_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        path = Path(home, "predictions.csv")
        for rows in parser.parse_args().sizes:
            write_file(path, rows)
            code = IMPORT.format(path=str(path), rows=rows)
            command = [str(FIRSTPLAY), "shell", "--verbosity=0", "-c", code]
            peak, seconds, hold = map(float, subprocess.check_output(command, env=env).split())
            print(f"{rows:,} rows: {peak:.0f} MB, {seconds:.1f} s, longest hold {hold:.3f} s")
            longest = max(longest, hold)
    sys.exit(longest > MOST_SECONDS_LOCKED)


if __name__ == "__main__":
    main()
