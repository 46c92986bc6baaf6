"""What stands between the network and Django."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

_TOO_LARGE = b'{"detail": "The request is over the limit of %d bytes."}'


def limiting_bodies(application: Any) -> Any:
    """Django would first spool a body of any size to disk."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        limit, received = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, 0

        async def refuse() -> None:
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": _TOO_LARGE % limit})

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


def assume_https(get_response: Callable[[HttpRequest], HttpResponse]) -> Any:
    """Behind a proxy that does not say how it was reached, redirecting to HTTPS would never end."""

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware
