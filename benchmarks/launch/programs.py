"""Real processes on loopback, and what they cost."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg

_SECONDS_TO_START = 120


class Program:
    """A process with all its descendants. It runs inside a `with`, and can be started again."""

    def __init__(self, command: Sequence[str | Path], log: Path, **options: Any) -> None:
        self.command = command
        self.log = log
        self.options = options  # as for Popen

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                self.command, stdout=log, stderr=subprocess.STDOUT, **self.options
            )

    def kill(self) -> None:
        for member in self.members():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.process.wait()

    def members(self) -> list[psutil.Process]:
        with suppress(psutil.NoSuchProcess):  # another thread may just be killing it
            if self.process.poll() is None:
                return [self.process, *self.process.children(recursive=True)]
        return []

    def wait_until_it_answers(self, ask: Callable[[], object]) -> None:
        """`ask` raises for as long as the program is not ready."""
        deadline = time.monotonic() + _SECONDS_TO_START
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError, psycopg.OperationalError):
                ask()
                return
            time.sleep(0.1)
        raise RuntimeError(f"{self.command} did not start:\n{self.log.read_text()[-2000:]}")


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of their children that have ended."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            seconds += used.user + used.system + used.children_user + used.children_system
    return seconds


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Their resident sizes together, so a page that they share counts for each."""
    size = 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            size += process.memory_info().rss
    return size / 1e6


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def postgres(logs: Path) -> Iterator[tuple[Program, str]]:
    """A throw-away server with the default settings, `fsync` included, and a superuser's URL."""
    initdb = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)
    if not initdb:
        raise SystemExit("This needs PostgreSQL's initdb. Or choose `--on embedded release`.")
    tools = Path(initdb).resolve().parent
    port = free_port()
    url = f"postgres://firstplay@127.0.0.1:{port}/postgres"
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="firstplay-pg-") as folder:
        if user:
            shutil.chown(folder, user)
        create = [initdb, "data", "--username=firstplay", "--auth=trust", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        serve = [f"{tools}/postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        with Program(serve, logs / "postgres.log", user=user, cwd=folder) as program:
            program.wait_until_it_answers(lambda: psycopg.connect(url).close())
            yield program, url
            program.process.terminate()  # a kill would leave its shared memory behind
            with suppress(psutil.TimeoutExpired):
                program.process.wait(timeout=5)


@contextmanager
def redis(logs: Path) -> Iterator[tuple[Program, str]]:
    """A throw-away server, and its URL."""
    if not shutil.which("redis-server"):
        raise SystemExit("This needs redis-server. Or choose `--on embedded release`.")
    port = free_port()
    serve = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with Program(serve, logs / "redis.log") as program:
        program.wait_until_it_answers(lambda: socket.create_connection(("127.0.0.1", port)).close())
        yield program, f"redis://127.0.0.1:{port}/0"
