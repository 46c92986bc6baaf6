"""Throw-away PostgreSQL and Redis servers on loopback.

`python -m tests.support.services COMMAND...` runs a command with both of them up.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


class Missing(Exception):
    pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Nothing happened in {seconds} s"
        time.sleep(0.05)
    return result


def _postgres_tools():
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    if not found[0]:
        raise Missing("needs PostgreSQL, and this machine has no initdb")
    return Path(found[0]).resolve().parent


@contextmanager
def postgres():
    """Yield a superuser's URL."""
    tools, port = _postgres_tools(), free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="firstplay-pg-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=firstplay", "--auth=trust", "-E", "UTF8", "--no-locale", "-N")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", options)
        try:
            yield f"postgres://firstplay@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


@contextmanager
def redis(port=None):
    if not shutil.which("redis-server"):
        raise Missing("needs Redis, and this machine has no redis-server")
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: is_listening(port))
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


if __name__ == "__main__":
    with postgres() as postgres_url, redis() as redis_url:
        urls = {"FIRSTPLAY_TEST_POSTGRES_URL": postgres_url, "FIRSTPLAY_TEST_REDIS_URL": redis_url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
