from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from servestatic import ServeStaticASGI

# By their names in ASGI and in ServeStatic. Safari plays a task's audio or video only by ranges.
_CONDITIONS = {b"if-none-match": "HTTP_IF_NONE_MATCH", b"range": "HTTP_RANGE"}


def serving_static_files(application: Any) -> Any:
    """A newcomer fetches some thirty small files, so they are sent without a thread or Django."""
    index = ServeStaticASGI(
        application,
        autorefresh=settings.DEBUG,
        max_age=0,  # names carry no hash, so browsers must ask again after an upgrade
        add_headers_function=_forbid_sniffing,
    )
    for folder in reversed(list(_folders())):  # as in Django, the first one to have a name counts
        index.add_files(folder, settings.STATIC_URL)
    find = index.find_file if settings.DEBUG else index.files.get

    async def serve(scope: Any, receive: Any, send: Any) -> None:
        file = find(scope["path"])
        if not file:
            await application(scope, receive, send)
            return
        conditions = {
            _CONDITIONS[name]: value.decode("latin-1")
            for name, value in scope["headers"]
            if name in _CONDITIONS
        }
        response = file.get_response(scope["method"], conditions)
        content = b""
        if response.file:
            with response.file:
                content = response.file.read()
        headers = [(name.encode(), value.encode()) for name, value in response.headers]
        await send({"type": "http.response.start", "status": response.status, "headers": headers})
        await send({"type": "http.response.body", "body": content})

    return serve


def _folders() -> Iterator[str]:
    for finder in finders.get_finders():
        storages: dict[str, Any] = finder.storages  # type: ignore[attr-defined]
        yield from (storage.location for storage in storages.values())


def _forbid_sniffing(headers: Any, path: str, url: str) -> None:
    headers["X-Content-Type-Options"] = "nosniff"
