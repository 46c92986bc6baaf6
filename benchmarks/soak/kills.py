"""kill -9 of a deployment's own processes, each followed by the restart that compose would make."""

import socket
import time
from contextlib import suppress
from itertools import cycle, islice
from random import Random
from urllib.parse import urlsplit

import psutil
import psycopg

from benchmarks.launch.servers import Server

# A quarter for each service. A child is one of its processes, which its parent must replace.
_ROUND = ("web", "worker", "postgres", "redis", "web child", "worker child", "postgres", "redis")


def plan(kills: int, random: Random) -> list[str]:
    victims = list(islice(cycle(_ROUND), kills))
    random.shuffle(victims)
    return victims


def is_ready(server: Server, victim: str) -> bool:
    """To kill what is still starting would prove little."""
    if victim in ("postgres", "redis"):
        return True
    return bool(_working_children(server, victim))


def strike(server: Server, victim: str, random: Random) -> None:
    if victim == "web":
        _restart_web(server)
    elif victim == "postgres":
        _restart_postgres(server)
    elif victim == "redis":
        _restart_redis(server)
    elif victim == "worker":
        server.programs["worker"].kill()
        server.programs["worker"].start()
    else:
        random.choice(_working_children(server, victim)).kill()


def _restart_web(server: Server) -> None:
    """Only the parent is killed. The port is free again only if its children follow it."""
    web = server.programs["web"]
    web.process.kill()
    web.process.wait()
    web.start()
    web.wait_until_it_answers(lambda: _connect(server.port))


def _restart_postgres(server: Server) -> None:
    postgres = server.programs["postgres"]
    for attempts_left in reversed(range(3)):
        postgres.kill()
        postgres.start()
        try:
            postgres.wait_until_it_answers(
                lambda: psycopg.connect(server.installation.database_url).close()
            )
            return
        except RuntimeError:  # it refuses to start while an old process holds its shared memory
            if not attempts_left:
                raise


def _restart_redis(server: Server) -> None:
    redis = server.programs["redis"]
    redis.kill()
    time.sleep(0.3)  # long enough for somebody to miss it
    redis.start()
    redis.wait_until_it_answers(lambda: _connect(urlsplit(server.installation.redis_url).port))


def _working_children(server: Server, victim: str) -> list[psutil.Process]:
    service = victim.removesuffix(" child")
    working = []
    for child in server.programs[service].members()[1:]:
        with suppress(psutil.NoSuchProcess):
            # A worker's children are forks, and work at once. Web's have yet to connect.
            if service == "worker" or _is_connected(child):
                working.append(child)
    return working


def _is_connected(process: psutil.Process) -> bool:
    return any(link.status == psutil.CONN_ESTABLISHED for link in process.net_connections("tcp"))


def _connect(port: int | None) -> None:
    socket.create_connection(("127.0.0.1", port)).close()
