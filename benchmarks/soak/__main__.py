import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from random import Random

import django
import psycopg
import uvloop
from django.conf import settings

from benchmarks.launch.servers import Server, Servers
from benchmarks.soak.people import SEATS

_LEASE_SECONDS = "5"  # at the default, few killed chunks would run again before the end


def main() -> None:
    parser = ArgumentParser(
        prog="python -m benchmarks.soak",
        description="Kill web, worker, PostgreSQL and Redis of a throw-away deployment while "
        "people take part and jobs run. Fail if anything is lost, stuck or different.",
    )
    parser.add_argument("--kills", type=int, default=200, help="default: 200")
    parser.add_argument("--seed", type=int, default=0, help="of the kills' order (default: 0)")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the servers' logs")
    options = parser.parse_args()
    if options.kills < 1:
        parser.error("--kills must be at least 1.")

    with Servers(SEATS, logs=options.logs) as servers, servers.serve("deployed") as server:
        _prepare(server)
        from benchmarks.soak.soak import soak  # it needs the models

        is_sound = uvloop.run(soak(server, options.kills, Random(options.seed)))
    if not is_sound:
        sys.exit("The soak has failed.")


def _prepare(server: Server) -> None:
    """Shorten the worker's leases, and set Django up on the server's database."""
    worker = server.programs["worker"]
    worker.options["env"]["FIRSTPLAY_JOB_LEASE_SECONDS"] = _LEASE_SECONDS
    worker.kill()
    worker.start()
    # Or a crash would set back the sequences of a database that is a fresh copy of another.
    with psycopg.connect(server.installation.database_url) as database:
        database.execute("CHECKPOINT")
    os.environ.update(server.installation.environment)
    settings.DATABASES["default"]["OPTIONS"].pop("pool", None)
    django.setup()


if __name__ == "__main__":
    main()
