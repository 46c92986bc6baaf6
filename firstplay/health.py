"""Whether the database can be written, and whether the broker and the workers answer."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from django.conf import settings
from django.db import Error, connection, transaction
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from experiments.participation import uptime
from groundwork.jobs.supervisor import is_working_here

logger = logging.getLogger(__name__)

Parts = dict[str, str]

_PATIENCE_SECONDS = 3
_REMEMBERED_SECONDS = 3
_STUCK_SECONDS = 30
_NO_BROKER = {"broker": "down", "workers": "unknown"}


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    probes = [_DATABASE] if request.GET.get("only") == "database" else [_DATABASE, _BACKGROUND]
    checks = [probe.latest() for probe in probes]  # they run side by side
    parts: Parts = {}
    for check in checks:
        parts |= check.result()
    return JsonResponse(parts, status=503 if "down" in parts.values() else 200)


@dataclass
class _Check:
    parts: Parts
    started_at: float = field(default_factory=time.monotonic)
    finished: threading.Event = field(default_factory=threading.Event)

    def is_stale(self) -> bool:
        return self.finished.is_set() and time.monotonic() > self.started_at + _REMEMBERED_SECONDS

    def result(self) -> Parts:
        self.finished.wait(max(0, self.started_at + _PATIENCE_SECONDS - time.monotonic()))
        return self.parts


class _Probe:
    """Anybody may ask, so all share one check. It has its own thread, since it may never end."""

    def __init__(self, look: Callable[[], Parts], *, if_silent: Parts) -> None:
        self._look = look
        self._if_silent = if_silent
        self._lock = threading.Lock()
        self._check: _Check | None = None

    def latest(self) -> _Check:
        with self._lock:
            if not self._check or self._check.is_stale():
                self._check = _Check(self._if_silent)
                threading.Thread(target=self._run, args=[self._check], daemon=True).start()
            return self._check

    def _run(self, check: _Check) -> None:
        try:
            check.parts = self._look()
        finally:
            check.finished.set()


def _database() -> Parts:
    try:
        uptime.beat()  # a real write, which the server makes every second anyway
        if connection.vendor == "postgresql":
            _require_room()
            if _is_anybody_stuck():
                logger.error("A query has been waiting for a lock for over %s s", _STUCK_SECONDS)
                return {"database": "down"}
    except Error as error:
        logger.error("The database cannot be written: %s", error)
        return {"database": "down"}
    finally:
        connection.close()
    return {"database": "ok"}


def _require_room() -> None:
    """On a full disk, PostgreSQL still changes rows in place. So ask it for a new megabyte."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "CREATE UNLOGGED TABLE firstplay_health"
            " AS SELECT repeat('x', 1000) FROM generate_series(1, 1000)"
        )
        transaction.set_rollback(True)


def _is_anybody_stuck() -> bool:
    """PostgreSQL locks rows, so our own write may pass while participants' writes wait."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database()"
            " AND wait_event_type = 'Lock' AND query_start < now() - %s * interval '1 second'",
            [_STUCK_SECONDS],
        )
        return cursor.fetchone() is not None


def _background() -> Parts:
    if not settings.REDIS_URL:
        return {"broker": "none", "workers": "ok" if is_working_here() else "down"}
    from kombu.exceptions import OperationalError
    from redis import RedisError

    from firstplay.celery import app

    try:
        with app.connection_for_write(transport_options={"socket_timeout": 2}) as broker:
            broker.ensure_connection(max_retries=0)
            answered = app.control.ping(timeout=2, limit=1, connection=broker)
    except (OperationalError, RedisError, OSError):
        return _NO_BROKER
    return {"broker": "ok", "workers": "ok" if answered else "down"}


_DATABASE = _Probe(_database, if_silent={"database": "down"})
_BACKGROUND = _Probe(_background, if_silent=_NO_BROKER)
