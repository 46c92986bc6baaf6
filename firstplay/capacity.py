"""How many web processes to run."""

import math
import os
from pathlib import Path

from django.conf import settings
from django.db import connection

from groundwork.errors import InputError

_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_SPARE_CONNECTIONS = 3  # for the web processes' parent, and for commands


def web_processes(wanted: int | None) -> int:
    """By default one a core, as far as PostgreSQL has connections for them and for a worker."""
    if wanted is not None and wanted < 1:
        raise InputError("--processes must be at least 1.")
    if wanted == 1:
        return 1
    if not (settings.DATABASE_URL and settings.REDIS_URL):
        if wanted:
            raise InputError(
                "Several web processes need DATABASE_URL and REDIS_URL: "
                "SQLite has one writer, and Redis carries moves between processes."
            )
        return 1
    allowed = _allowed_connections()
    for_worker = 2 * settings.CELERY_WORKER_CONCURRENCY
    for_each = settings.CONNECTIONS_PER_WEB_PROCESS
    if wanted is None:
        room = (allowed - for_worker - _SPARE_CONNECTIONS) // for_each
        return max(1, min(usable_cores(), room))
    if wanted * for_each > allowed:
        raise InputError(
            f"{wanted} web processes can need {wanted * for_each} connections, and PostgreSQL "
            f"allows {allowed}. Lower --processes, or raise its max_connections."
        )
    return wanted


def usable_cores() -> int:
    """Fewer than the machine has, under `taskset` or a container's limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, _CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # there is no such file, or it says "max"
        return cores or 1
    return min(cores or 1, math.ceil(quota / period))


def _allowed_connections() -> int:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('max_connections')::int"
            " - current_setting('superuser_reserved_connections')::int"
        )
        return int(cursor.fetchone()[0])
