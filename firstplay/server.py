import socket
from functools import partial

import uvicorn
from django.conf import settings
from django.db import connection
from uvicorn.supervisors import Multiprocess

from firstplay.web_process import load_application
from groundwork.errors import InputError
from groundwork.jobs.supervisor import supervising_jobs
from groundwork.processes import unwind_on_termination

_EVERY_ADDRESS = ("0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that no link is printed for a server that cannot start."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot serve on {host} port {port}: {error}. Try --port.") from None


def base_url(host: str, port: int) -> str:
    return settings.PUBLIC_URL or f"http://{_as_in_urls(host)}:{port}"


def serve(listener: socket.socket, host: str, processes: int = 1) -> None:
    """Serve until interrupted. Several web processes are children of this one."""
    config = uvicorn.Config(
        partial(load_application, _as_in_urls(host)),
        factory=True,
        workers=processes,
        timeout_worker_healthcheck=15,  # a process that is silent for so long is replaced
        lifespan="on",
        # Browsers answer these even in a hidden tab, and proxies keep a socket that has traffic.
        ws_ping_interval=15,
        ws_ping_timeout=15,
        ws_max_size=64_000,
        ws_per_message_deflate=False,
        access_log=False,  # it would hold participants' addresses and tokens
        log_level="warning",
        log_config=None,  # ours, which leaves out tokens
        forwarded_allow_ips=settings.PROXIES,
        # Longer than a proxy keeps an idle connection, which for Caddy is 2 minutes. If we
        # closed it first, a request that the proxy was just sending would get a 502.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=5,
    )
    connection.close()  # this thread has no more use for it
    unwind_on_termination()
    with supervising_jobs():
        if processes == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, [listener]).run()


def _as_in_urls(host: str) -> str:
    if host in _EVERY_ADDRESS:
        return "localhost"
    return f"[{host}]" if ":" in host else host
