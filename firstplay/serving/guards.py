"""The limit on a request's size, and HTTPS behind a proxy."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from groundwork.uploads.sheets import MAX_UPLOAD_BYTES

_MEGABYTE = 1_000_000


def limiting_bodies(application: Any) -> Any:
    """Django would first spool a body of any size to disk."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        received = 0

        async def refuse() -> None:
            refusal = _too_large(scope["path"], limit)
            headers = [(name.encode(), value.encode()) for name, value in refusal.items()]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": refusal.content})

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse()
            return {"type": "http.disconnect"}

        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            await refuse()
        else:
            await application(scope, counted, send)

    return limited


def _too_large(path: str, limit: int) -> HttpResponse:
    if path.startswith("/api/"):
        return JsonResponse({"detail": f"The request is over the limit of {limit} bytes."})
    limits = {
        "file_megabytes": MAX_UPLOAD_BYTES // _MEGABYTE,
        "request_megabytes": limit // _MEGABYTE,
    }
    page = render_to_string("413.html", limits)
    return HttpResponse(page, headers={"Content-Security-Policy": "default-src 'self'"})


def assume_https(get_response: Callable[[HttpRequest], HttpResponse]) -> Any:
    """Behind a proxy that does not say how it was reached, redirecting to HTTPS would never end."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware
