"""A fresh server of each platform: this tree or the release, embedded or deployed; or oTree."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil
import psycopg

from benchmarks.database import scratch_database
from benchmarks.launch import programs
from benchmarks.launch.programs import Program

HERE = Path(__file__).resolve().parent
TREE = HERE.parents[1]
RELEASE = "70517a5"
_KERNELS = TREE / ".pytest_cache" / "kernels"  # the tests' own, so that they compile only once
_SERVICES = ("postgres", "redis")


@dataclass(frozen=True)
class Platform:
    about: str
    software: str = "firstplay"  # or "release", or "otree"
    is_deployed: bool = True
    flags: tuple[str, ...] = ()  # of `serve`


PLATFORMS = {
    "embedded": Platform("SQLite, and no other service", is_deployed=False),
    "deployed-1": Platform("deployed, with one web process", flags=("--processes", "1")),
    "deployed": Platform("PostgreSQL, Redis, a worker and the default count of web processes"),
    "release": Platform("the release, embedded", "release", is_deployed=False),
    "release-deployed": Platform("the release, deployed with one web process", "release"),
    "otree": Platform("oTree's production server, on PostgreSQL", "otree"),
}


@dataclass(frozen=True)
class Installation:
    """A copy of the source, and the data that it works on."""

    tree: Path
    home: Path
    database_url: str = ""
    redis_url: str = ""

    @property
    def environment(self) -> dict[str, str]:
        """Nothing of a real installation may come along from the shell."""
        inherited = {name: value for name, value in os.environ.items() if "FIRSTPLAY" not in name}
        return inherited | {
            "PYTHONPATH": str(self.tree),
            "DJANGO_SETTINGS_MODULE": "firstplay.settings",
            "FIRSTPLAY_HOME": str(self.home),
            "DATABASE_URL": self.database_url,
            "REDIS_URL": self.redis_url,
        }

    def command(self, log: Path, *arguments: str) -> Program:
        command = [sys.executable, "manage.py", *arguments]
        return Program(command, log, cwd=self.tree, env=self.environment)

    def run(self, script: Path, *arguments: str) -> None:
        """Run one of our scripts against this source, which may be the release's."""
        command = [sys.executable, "-P", str(script), *arguments]
        subprocess.run(command, cwd=self.tree, env=self.environment, check=True)

    def ask(self, query: str) -> list[tuple[Any, ...]]:
        if self.database_url:
            with psycopg.connect(self.database_url) as connection:
                cursor = connection.execute(query.encode())
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.home / "firstplay.sqlite3", timeout=60)) as file, file:
            return file.execute(query).fetchall()


@dataclass
class Server:
    software: str
    installation: Installation
    port: int = field(default_factory=programs.free_port)
    programs: dict[str, Program] = field(default_factory=dict)  # web, worker, postgres, redis

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @cached_property
    def quiz_answers(self) -> dict[str, int]:
        """By each item's key."""
        items = self.installation.ask("SELECT id, answer FROM experiments_quizitem")
        return {str(key): answer for key, answer in items}

    def processes(self) -> list[psutil.Process]:
        return [member for program in self.programs.values() for member in program.members()]

    def cpu_seconds(self) -> float:
        return programs.cpu_seconds(self.processes())

    def megabytes(self) -> float:
        """Of the web processes and the workers."""
        own = [program for name, program in self.programs.items() if name not in _SERVICES]
        return sum(programs.megabytes(program.members()) for program in own)

    def multiply_people(self, times: int) -> None:
        self.installation.run(HERE.parent / "crowd.py", str(times))

    def wait_until_ready(self, path: str = "/health/") -> None:
        """It answers, and the last of its processes has done with starting."""
        opener = build_opener(ProxyHandler({}))
        self.programs["web"].wait_until_it_answers(lambda: opener.open(self.url + path).close())
        for _ in range(100):
            before = self.cpu_seconds()
            time.sleep(0.4)
            if self.cpu_seconds() - before < 0.035:
                return


class Servers(ExitStack):
    """It seeds each kind of installation once, and serves copies of it."""

    def __init__(
        self,
        seeds: Iterable[str],
        *,
        logs: Path | None = None,
        homes: Path | None = None,
        release: Path | None = None,
        otree: Path = Path(".venv-otree"),
    ) -> None:
        super().__init__()
        self._seeds = list(seeds)  # names from seed.py
        self._folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="firstplay-")))
        self._logs = logs or self._folder
        self._logs.mkdir(parents=True, exist_ok=True)
        self._homes = (homes or self._folder).resolve()
        self._given_release = release
        self._otree = otree.resolve()
        self._originals: dict[tuple[str, bool], Installation] = {}

    @contextmanager
    def serve(self, name: str) -> Iterator[Server]:
        """`name` is one of the platforms."""
        platform = PLATFORMS[name]
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self._folder)))
            logs = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self._logs))
            start = self._start_otree if platform.software == "otree" else self._start_firstplay
            yield start(platform, stack, folder, logs)

    def _start_firstplay(
        self, platform: Platform, stack: ExitStack, home: Path, logs: Path
    ) -> Server:
        original = self._original(platform)
        shutil.copytree(original.home, home, symlinks=True, dirs_exist_ok=True)
        installation = Installation(original.tree, home)
        running = {}
        if platform.is_deployed:
            running["postgres"], postgres_url = self._postgres
            running["redis"], redis_url = stack.enter_context(programs.redis(logs))
            database = stack.enter_context(scratch_database(postgres_url, original.database_url))
            installation = Installation(original.tree, home, database, redis_url)
            worker = installation.command(logs / "worker.log", "worker")
            running["worker"] = stack.enter_context(worker)
        server = Server(platform.software, installation, programs=running)
        serve = ["serve", "--port", str(server.port), *platform.flags]
        running["web"] = stack.enter_context(installation.command(logs / "web.log", *serve))
        server.wait_until_ready()
        return server

    def _start_otree(self, platform: Platform, stack: ExitStack, home: Path, logs: Path) -> Server:
        shutil.copytree(HERE / "otree", home, dirs_exist_ok=True)
        shutil.copytree(TREE / "static", home / "_static")  # for the board
        postgres, postgres_url = self._postgres
        database = stack.enter_context(scratch_database(postgres_url))
        server = Server(platform.software, Installation(home, home, database))
        environment = os.environ | {
            "PATH": f"{self._otree / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "DATABASE_URL": database,
            "OTREE_PRODUCTION": "1",
        }
        serve = ["otree", "prodserver", f"127.0.0.1:{server.port}"]
        web = Program(serve, logs / "web.log", cwd=home, env=environment)
        server.programs = {"postgres": postgres, "web": stack.enter_context(web)}
        server.wait_until_ready("/demo")
        return server

    def _original(self, platform: Platform) -> Installation:
        key = (platform.software, platform.is_deployed)
        if key not in self._originals:
            self._originals[key] = self._seed(platform)
        return self._originals[key]

    def _seed(self, platform: Platform) -> Installation:
        tree = self._release if platform.software == "release" else TREE
        home = Path(tempfile.mkdtemp(dir=self._folder))
        _KERNELS.mkdir(parents=True, exist_ok=True)
        (home / "numba-cache").symlink_to(_KERNELS)
        if platform.is_deployed:
            _, postgres_url = self._postgres
            original = Installation(tree, home, self.enter_context(scratch_database(postgres_url)))
            original.run(HERE / "seed.py", *self._seeds)
            return original
        kept = self._homes / "-".join([platform.software, *sorted(self._seeds)])
        if not kept.exists():
            Installation(tree, home).run(HERE / "seed.py", *self._seeds)
            shutil.copytree(home, kept, symlinks=True)
        return Installation(tree, kept)

    @cached_property
    def _postgres(self) -> tuple[Program, str]:
        return self.enter_context(programs.postgres(self._logs))

    @cached_property
    def _release(self) -> Path:
        if self._given_release:
            return self._given_release.resolve()
        folder = self._folder / "release"
        packed = subprocess.check_output(["git", "archive", RELEASE], cwd=TREE)
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(folder)
        return folder
