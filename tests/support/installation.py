"""Firstplay as real processes."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection

from tests.support.database import prepared_file, url_of
from tests.support.services import free_port, is_listening, wait_until

ROOT = Path(__file__).parents[2]
# The first is the test's own database. The second is set for Playwright, and would hide faults.
_NOT_INHERITED = ("DATABASE_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")


class Installation:
    def __init__(self, home, programs=Path(sys.executable).parent, **env):
        self.home, self.programs, self.processes = home, programs, []
        self.env = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
        self.env |= {"FIRSTPLAY_HOME": str(home), **env}
        if home != settings.HOME:  # compile the kernels once for all tests
            home.mkdir(exist_ok=True)
            (home / "numba-cache").symlink_to(settings.HOME / "numba-cache")

    @classmethod
    def on_the_test_database(cls, **env):
        if settings.DATABASE_URL:
            env["DATABASE_URL"] = url_of(settings.DATABASE_URL, connection.settings_dict["NAME"])
        return cls(settings.HOME, **env)

    def migrated(self):
        """With a database as a first command would leave it."""
        shutil.copy(prepared_file(), self.home / "firstplay.sqlite3")
        return self

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill_all()

    def kill_all(self):
        for process in self.processes:
            self.kill(process)

    def run(self, *arguments, program="firstplay", check=True, **options):
        done = subprocess.run(
            [self.programs / program, *map(str, arguments)],
            env=self.env,
            cwd=self.home,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def python(self, code):
        """Run code with the models loaded, and return what it prints."""
        return self.run("shell", "--verbosity=0", "-c", code).stdout.strip()

    def start(self, *arguments, **options):
        command = [self.programs / "firstplay", *map(str, arguments)]
        self.processes.append(
            subprocess.Popen(
                command, env=self.env, cwd=self.home, start_new_session=True, **options
            )
        )
        return self.processes[-1]

    def serve(self, command="serve", port=None):
        """Return the server's address, once it answers."""
        port = port or free_port()
        alone = ["--processes", 1] if "REDIS_URL" in self.env else []
        server = self.start(command, "--port", port, *alone)
        wait_until(lambda: server.poll() is not None or is_listening(port), seconds=180)
        assert server.poll() is None
        return f"http://127.0.0.1:{port}"

    @staticmethod
    def kill(process):
        """kill -9, with its children."""
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class SharedServer:
    """A server on the test database that outlives a test, since starting one takes seconds."""

    def __init__(self):
        self.installation = None

    def start(self):
        """Return the installation. A test may have killed its server, or started another."""
        if self.installation and self.installation.processes[-1].poll() is not None:
            self.stop()
        if not self.installation:
            self.installation = Installation.on_the_test_database()
            self.installation.url = self.installation.serve()
        return self.installation

    def stop(self):
        if self.installation:
            self.installation.kill_all()
        self.installation = None
