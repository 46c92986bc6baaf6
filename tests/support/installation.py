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

from tests.support.services import free_port, is_listening, wait_until

ROOT = Path(__file__).parents[2]
MIGRATED = settings.HOME / "migrated.sqlite3"


class Installation:
    def __init__(self, home, programs=Path(sys.executable).parent, **env):
        self.home, self.programs, self.processes = home, programs, []
        self.env = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
        self.env |= {"FIRSTPLAY_HOME": str(home), **env}
        if home != settings.HOME:  # compile the kernels once for all tests
            home.mkdir(exist_ok=True)
            (home / "numba-cache").symlink_to(settings.HOME / "numba-cache")

    @classmethod
    def on_the_test_database(cls, **env):
        if settings.DATABASE_URL:
            name = connection.settings_dict["NAME"]
            env["DATABASE_URL"] = f"{settings.DATABASE_URL.rpartition('/')[0]}/{name}"
        return cls(settings.HOME, **env)

    def migrated(self):
        """With a database as a first command would leave it. It needs `django_db_setup`."""
        shutil.copy(MIGRATED, self.home / "firstplay.sqlite3")
        return self

    def __enter__(self):
        return self

    def __exit__(self, *error):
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
        server = self.start(command, "--port", port)
        wait_until(lambda: server.poll() is not None or is_listening(port))
        assert server.poll() is None
        return f"http://127.0.0.1:{port}"

    @staticmethod
    def kill(process):
        """kill -9, with its children."""
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
