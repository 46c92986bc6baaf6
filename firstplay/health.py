"""Whether the database, the broker and the workers answer."""

from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from groundwork.jobs.worker import is_working_here

_REMEMBERED_SECONDS = 3  # anybody may ask, and that must not flood the workers


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database()}
    if request.GET.get("only") != "database":
        parts |= cache.get_or_set("health", _background, _REMEMBERED_SECONDS) or {}
    return JsonResponse(parts, status=503 if "down" in parts.values() else 200)


def _database() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return "down"
    return "ok"


def _background() -> dict[str, str]:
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
        return {"broker": "down", "workers": "unknown"}
    return {"broker": "ok", "workers": "ok" if answered else "down"}
