"""A log that says what happened, and holds no token, recruiter id or address."""

import logging
import re
import time
from collections.abc import Awaitable, Callable
from typing import Any

logger = logging.getLogger("firstplay.requests")

_SLOW_SECONDS = 2
_SECRETS = {
    re.compile(r"(/p/)[^/\s'\"]+"): r"\1TOKEN",
    re.compile(r"(/)\?[^\s'\"]+"): r"\1?QUERY",
    re.compile(r"\b[0-9a-f]{64}\b"): "TOKEN",
    re.compile(r"(DETAIL: ).*"): r"\1left out",  # where PostgreSQL quotes a row
}

Send = Callable[[Any], Awaitable[None]]


class Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for pattern, replacement in _SECRETS.items():
            text = pattern.sub(replacement, text)
        return text


def logging_requests(application: Any) -> Any:
    """Refused and slow requests are logged at INFO, and the others at DEBUG."""

    async def logged(scope: Any, receive: Any, send: Send) -> None:
        start = time.monotonic()

        async def note(message: Any) -> None:
            if message["type"] == "http.response.start":
                status = message["status"]
                seconds = time.monotonic() - start
                level = logging.INFO if status >= 400 or seconds > _SLOW_SECONDS else logging.DEBUG
                logger.log(
                    level, "%s %.200r %d in %.2f s", scope["method"], scope["path"], status, seconds
                )
            await send(message)

        await application(scope, receive, note)

    return logged
