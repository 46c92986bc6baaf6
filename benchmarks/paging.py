"""The CPU time of reading a table through the API page by page, and with ten times the people."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

MOST_GROWTH = 13
CHECKOUT = Path(__file__).resolve().parent.parent
KERNELS = CHECKOUT / ".pytest_cache" / "kernels"  # compiled by the tests
# It runs in an earlier release too, with that release's own benchmarks/crowd.py.
MEASURE = """
import time
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from benchmarks.crowd import multiply
from firstplay.database import prepare_database
try:
    from experiments.design.presets import rating_study
except ImportError:  # where the first release has it
    from experiments.rating.presets import create_study as rating_study

def read(counting):
    address = "/api/v1/studies/large/tables/{table}/"
    url, rows, start = address, 0, time.process_time()
    while url:
        page = client.get(url).json()
        rows += len(page["results"])
        url = page["next"] and (f"{{address}}?offset={{rows}}" if counting else page["next"])
    print(rows, time.process_time() - start)

prepare_database()
client = Client(SERVER_NAME="localhost")
client.force_login(User.objects.create_superuser("reader"))
rating_study("both", slug="large", title="Large", pool_size=10)
call_command("simulate_participants", "large", "--n=10")
client.get("/api/v1/studies/large/tables/{table}/")  # which imports what it needs
for times in ({people} // 10, 10):
    multiply(times)
    read(counting={counting})
"""


def measure(name: str, python: Path, checkout: Path, options: argparse.Namespace) -> float:
    code = MEASURE.format(table=options.table, people=options.people, counting=options.counting)
    command = [str(python), "manage.py", "shell", "--verbosity=0", "-c"]
    with tempfile.TemporaryDirectory() as home:
        if KERNELS.is_dir():
            Path(home, "numba-cache").symlink_to(KERNELS)
        env = os.environ | {"FIRSTPLAY_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
        output = subprocess.check_output([*command, code], cwd=checkout, env=env, text=True)
    few, short, many, long = map(float, output.split()[-4:])
    times = f"{few:,.0f} rows in {short:.2f} s, {many:,.0f} in {long:.2f} s"
    print(f"{name}: {times}: {long / short:.1f} times as long", flush=True)
    return long / short


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="judgements")
    parser.add_argument("--people", type=int, default=500, help="at first; a multiple of 10")
    parser.add_argument("--counting", action="store_true", help="send `offset`, and ignore `next`")
    parser.add_argument("--release", type=Path, help="a checkout to compare with, with its .venv")
    options = parser.parse_args()
    if options.release:
        release = options.release.resolve()
        measure("The release", release / ".venv/bin/python", release, options)
    sys.exit(measure("This version", Path(sys.executable), CHECKOUT, options) > MOST_GROWTH)


if __name__ == "__main__":
    main()
