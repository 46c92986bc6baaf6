import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg


@contextmanager
def scratch_database(server_url: str, original_url: str = "") -> Iterator[str]:
    """The URL of a new database, empty or a copy of another. It is dropped afterwards."""
    name = f"benchmark_{secrets.token_hex(4)}"
    template = original_url.rpartition("/")[2] or "template1"
    _execute(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield f"{server_url.rpartition('/')[0]}/{name}"
    finally:
        _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def _execute(server_url: str, statement: str) -> None:
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(statement.encode())
