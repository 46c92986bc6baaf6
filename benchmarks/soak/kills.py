"""kill -9 of a deployment's own processes, each followed by the restart that compose would make."""

import socket
import time
from itertools import cycle, islice
from random import Random
from urllib.parse import urlsplit

import psutil
import psycopg

from benchmarks.launch.servers import Server

# A quarter for each service. A child is one of its processes, which its parent must replace.
_ROUND = ("web", "worker", "postgres", "redis", "web child", "worker child", "postgres", "redis")
_SECONDS_TO_RETURN = 120


def plan(kills: int, random: Random) -> list[str]:
    victims = list(islice(cycle(_ROUND), kills))
    random.shuffle(victims)
    return victims


def strike_first_at_work(server: Server, victims: list[str], random: Random) -> str:
    """Return who it was. To kill what is still starting would prove little."""
    deadline = time.monotonic() + _SECONDS_TO_RETURN
    while time.monotonic() < deadline:
        for victim in dict.fromkeys(victims):
            if _strike(server, victim, random):
                return victim
        time.sleep(0.1)
    raise RuntimeError(f"These have not gone back to work: {', '.join(sorted(set(victims)))}.")


def _strike(server: Server, victim: str, random: Random) -> bool:
    if victim == "postgres":
        _restart_postgres(server)
        return True
    if victim == "redis":
        _restart_redis(server)
        return True
    service = victim.removesuffix(" child")
    children = list(filter(_is_at_work, server.programs[service].members()[1:]))
    if not children:
        return False
    if victim == "web":
        _restart_web(server)
    elif victim == "worker":
        server.programs["worker"].kill()
        server.programs["worker"].start()
    else:
        random.choice(children).kill()
    return True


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
    port = urlsplit(server.installation.redis_url).port
    assert port
    redis.wait_until_it_answers(lambda: _connect(port))


def _is_at_work(child: psutil.Process) -> bool:
    """It then has a connection: a web process from its start, a worker's from its first chunk."""
    try:
        return any(link.status == psutil.CONN_ESTABLISHED for link in child.net_connections("tcp"))
    except psutil.NoSuchProcess:
        return False


def _connect(port: int) -> None:
    socket.create_connection(("127.0.0.1", port)).close()
