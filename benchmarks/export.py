"""An export's peak memory and time with 1,000 and with 10,000 simulated participants."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.database import scratch_database

MOST_GROWTH = 1.25
FIRSTPLAY = Path(sys.executable).with_name("firstplay")
SET_UP = """
from experiments.design.presets import {kind}_study
from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from firstplay.database import prepare_database
from groundwork.jobs.worker import advance
prepare_database()
study = {kind}_study("both", slug="large", title="Large")
for queue in (str, lambda study: queue_participants(study, 10), queue_predictions):
    queue(study)
    while advance():
        pass
"""
GROW = "from benchmarks.crowd import multiply; multiply({})"
# The peak is read from the kernel: a child inherits its parent's figure in getrusage.
EXPORT = """
from analysis.export.archives import make_export, queue_export
export = queue_export(Study.objects.get(), excel={excel})
make_export(export_id=export.pk)
export.refresh_from_db()
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(int(peak.split()[1]) / 1024, export.size / 1e6)
"""


def measure(kind: str, env: dict[str, str], *, excel: bool) -> float:
    def run(code: str) -> str:
        command = [str(FIRSTPLAY), "shell", "--verbosity=0", "-c", code]
        return subprocess.check_output(command, env=env, text=True)

    run(SET_UP.format(kind=kind))
    peaks = []
    for times, people in ((100, 1000), (10, 10_000)):
        run(GROW.format(times))
        start = time.monotonic()
        peak, size = map(float, run(EXPORT.format(excel=excel)).split())
        seconds = time.monotonic() - start
        print(f"{kind}, {people:,}: {peak:.0f} MB, {seconds:.0f} s, a zip of {size:.0f} MB")
        peaks.append(peak)
    print(f"{kind}: memory grows {peaks[1] / peaks[0]:.2f} times", flush=True)
    return peaks[1] / peaks[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["rating", "play", "watch"])
    parser.add_argument("--postgres", metavar="URL", help="a server to make a database on")
    parser.add_argument("--excel", action="store_true")
    options = parser.parse_args()
    growths = []
    for kind in options.kinds:
        with ExitStack() as stack:
            home = stack.enter_context(tempfile.TemporaryDirectory())
            url = options.postgres and stack.enter_context(scratch_database(options.postgres))
            env = {"FIRSTPLAY_HOME": home, "DATABASE_URL": url or "", "REDIS_URL": ""}
            growths.append(measure(kind, os.environ | env, excel=options.excel))
    sys.exit(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    main()
