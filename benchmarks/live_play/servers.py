"""Each platform as real processes on loopback, with pairs ready to move."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import psutil
import psycopg

from benchmarks.database import scratch_database
from benchmarks.live_play.clients import Table


@dataclass
class Server:
    processes: list[psutil.Process]
    tables: list[Table]
    database: str = ""

    def cpu_seconds(self) -> tuple[float, float]:
        """Of the web processes, and of the PostgreSQL processes that serve them."""
        backends = self.ask(
            "SELECT pid FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        return _cpu([process.pid for process in self.processes]), _cpu(backends)

    def megabytes(self) -> float:
        return float(sum(process.memory_info().rss for process in self.processes) / 1e6)

    def ask(self, query: str) -> list[int]:
        if not self.database:
            return []
        with psycopg.connect(self.database) as connection:
            return [row[0] for row in connection.execute(query.encode())]


def _cpu(pids: list[int]) -> float:
    seconds = 0.0
    for pid in pids:
        with suppress(psutil.NoSuchProcess):  # an idle connection has just been closed
            seconds += sum(psutil.Process(pid).cpu_times()[:2])
    return seconds


def _serve(stack: ExitStack, command: list[str], **options: Any) -> tuple[psutil.Process, str]:
    """`{port}` in the command stands for a free one. Return the process and its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [word.format(port=port) for word in command]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, **options)
    stack.callback(
        lambda: [member.kill() for member in (*process.children(recursive=True), process)]
    )
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return process, f"127.0.0.1:{port}"
        time.sleep(0.1)
    raise RuntimeError(f"{command} did not start.")


@contextmanager
def firstplay(pairs: int, postgres: str = "", redis: str = "", webs: int = 1) -> Iterator[Server]:
    """With two web processes, every pair is split between them."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        database = postgres and stack.enter_context(scratch_database(postgres))
        env = os.environ | {"FIRSTPLAY_HOME": home, "DATABASE_URL": database, "REDIS_URL": redis}
        seed = [sys.executable, "-m", "benchmarks.live_play.seed", str(pairs)]
        seeded = subprocess.check_output(seed, env=env).splitlines()
        serve = [sys.executable, "manage.py", "serve", "--port", "{port}"]
        processes, hosts = zip(*(_serve(stack, serve, env=env) for _ in range(webs)), strict=True)
        tables = [
            Table(match, [f"ws://{hosts[at % webs]}/api/p/{tokens[at]}/live/" for at in (0, 1)])
            for match, *tokens in map(json.loads, seeded)
        ]
        yield Server(list(processes), tables, database)


@contextmanager
def otree(pairs: int, postgres: str, environment: Path) -> Iterator[Server]:
    with ExitStack() as stack:
        project = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "project"
        shutil.copytree(Path(__file__).with_name("otree"), project)
        (project / "_static").mkdir()
        database = stack.enter_context(scratch_database(postgres))
        path = f"{environment.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "DATABASE_URL": database, "OTREE_PRODUCTION": "1"}
        serve = ["otree", "prodserver", "127.0.0.1:{port}"]
        process, host = _serve(stack, serve, env=env, cwd=project)

        def post(path: str, **body: object) -> Any:
            request = Request(f"http://{host}/api/{path}", json.dumps(body).encode())
            with urlopen(request) as response:
                return json.load(response)

        session = post("sessions", session_config_name="grid", num_participants=2 * pairs)["code"]
        urls = []
        for person in post(f"get_session/{session}")["participants"]:
            urlopen(f"http://{host}/InitializeParticipant/{person['code']}").close()
            page = f"session_code={session}&page_index=1&page_name=Play"
            urls.append(f"ws://{host}/live?participant_code={person['code']}&{page}")
        tables = [Table(0, urls[at : at + 2]) for at in range(0, len(urls), 2)]
        yield Server([process], tables, database)
