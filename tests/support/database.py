"""Databases as a first command leaves them. They are copies, since migrating takes seconds."""

import hashlib
import os
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import psycopg

_ROOT = Path(__file__).parents[2]
_CACHE = _ROOT / ".pytest_cache" / "databases"
_SOURCES = (
    "[!.]*/migrations/*.py",
    "experiments/tasks/*/migrations/*.py",
    "firstplay/database.py",
    "firstplay/schema.py",
    "firstplay/settings.py",
    "games/catalogue.py",
    "games/loading.py",
    "requirements.txt",
)
_PREPARE = "from firstplay.database import prepare_database; prepare_database()"


@cache
def _original_name():
    """An original is kept from run to run, so it is named after everything that shapes it."""
    paths = sorted(path for pattern in _SOURCES for path in _ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths))
    return f"prepared_{digest.hexdigest()[:16]}"


def _prepare(home, database_url=""):
    env = os.environ | {"FIRSTPLAY_HOME": home, "DATABASE_URL": database_url}
    command = [sys.executable, _ROOT / "manage.py", "shell", "--verbosity=0", "-c", _PREPARE]
    subprocess.run(command, env=env, check=True)


def prepared_file():
    """The SQLite original. One test process makes it, while the others wait."""
    original = _CACHE / f"{_original_name()}.sqlite3"
    _CACHE.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(_CACHE / "lock", timeout=600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not original.exists():
            with tempfile.TemporaryDirectory(dir=_CACHE) as home:
                _prepare(home)
                with closing(sqlite3.connect(f"{home}/firstplay.sqlite3")) as database:
                    database.execute("VACUUM INTO ?", [f"{home}/whole"])
                Path(home, "whole").rename(original)
    return original


def url_of(server_url, name):
    return f"{server_url.rpartition('/')[0]}/{name}"


@contextmanager
def postgres_database(server_url, template="template1"):
    """Yield the URL of a new database, which is empty unless it has a template."""
    name = f"firstplay_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield url_of(server_url, name)
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def prepared_template(server_url):
    """The PostgreSQL original. One test process makes it, while the others wait."""
    original = _original_name()
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute("SELECT pg_advisory_lock(1)")
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [original]).rowcount:
            with postgres_database(server_url) as url, tempfile.TemporaryDirectory() as home:
                _prepare(home, url)
                server.execute(f"CREATE DATABASE {original} TEMPLATE {url.rpartition('/')[2]}")
    return original
