"""One request to an OpenAI-compatible chat API. Only this module reads the key."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, IncompleteRead
from typing import Any
from urllib.parse import urlsplit
from urllib.request import HTTPErrorProcessor, Request, build_opener

from django.conf import settings

from groundwork.errors import InputError, quoted

MAX_REPLY_BYTES = 1_000_000
_VISIBLE_ASCII = re.compile(r"[!-~]*")
_TELLING_PART = 12  # characters of a key


class Rejected(Exception):
    """The same request would fail again."""


class Unavailable(Exception):
    """The same request may succeed later. The server may have said after how many seconds."""

    def __init__(self, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class _AnyStatus(HTTPErrorProcessor):
    """So no redirect is followed, which would take the key to an address that nobody chose."""

    def http_response(self, request: Any, response: Any) -> Any:
        return response

    https_response = http_response


def address() -> str:
    """Where requests go. No message quotes a variable, in case the key was put in the wrong one."""
    if not settings.CHAT_URL:
        raise InputError(
            "Set FIRSTPLAY_CHAT_URL to the address of an OpenAI-compatible API, and "
            "FIRSTPLAY_CHAT_KEY to its key if it needs one."
        )
    if not _is_plain_address(settings.CHAT_URL):
        raise InputError(
            "FIRSTPLAY_CHAT_URL must look like https://models.example.org/v1, with no password "
            "and no query. A key goes in FIRSTPLAY_CHAT_KEY."
        )
    if not _VISIBLE_ASCII.fullmatch(settings.CHAT_KEY):
        raise InputError("FIRSTPLAY_CHAT_KEY holds a space, a line break or a non-ASCII character.")
    base: str = settings.CHAT_URL.rstrip("/").removesuffix("/chat/completions")
    return f"{base}/chat/completions"


def _is_plain_address(url: str) -> bool:
    if not _VISIBLE_ASCII.fullmatch(url) or re.search("[@?#]", url):
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def send(prompt: str, request: Mapping[str, Any], timeout: float) -> str:
    """Return the body of the response. Pass it through `without_key` before keeping any of it."""
    payload = {**request, "messages": [{"role": "user", "content": prompt}]}
    headers = {"Content-Type": "application/json", "User-Agent": "Firstplay"}
    if settings.CHAT_KEY:
        headers["Authorization"] = f"Bearer {settings.CHAT_KEY}"
    post = Request(address(), json.dumps(payload).encode(), headers)
    deadline = time.monotonic() + timeout
    try:
        with build_opener(_AnyStatus).open(post, timeout=timeout) as response:
            body = _read(response, deadline)
    except TimeoutError:
        raise Unavailable(f"The server did not answer within {timeout:g} s.") from None
    except (OSError, HTTPException, UnicodeError) as error:
        cause = without_key(str(getattr(error, "reason", error)))
        raise Unavailable(f"The connection failed: {quoted(cause, 200)}.") from None
    if response.status != 200:
        raise _failure(response.status, response.headers.get("Retry-After", ""), body)
    return body


def _read(response: Any, deadline: float) -> str:
    """In pieces, since a socket's time-out starts again with each byte."""
    body = bytearray()
    while piece := response.read1():
        body += piece
        if len(body) > MAX_REPLY_BYTES:
            return body[:MAX_REPLY_BYTES].decode(errors="replace")
        if time.monotonic() > deadline:
            raise TimeoutError
    if response.length:  # what is left of its Content-Length
        raise IncompleteRead(bytes(body), response.length)
    return body.decode(errors="replace")


def _failure(status: int, retry_after: str, body: str) -> Exception:
    if 300 <= status < 400:
        return Rejected(
            f"The server redirects (status {status}), and redirects are not followed. "
            "Set FIRSTPLAY_CHAT_URL to the final address."
        )
    if status in (401, 403):  # their messages often hold the ends of the key
        return Rejected(
            f"The server refuses access (status {status}). Check FIRSTPLAY_CHAT_KEY, and that "
            "it may use this model."
        )
    cause = f"The server answers with status {status}: {quoted(_message_in(body), 300)}."
    if status in (408, 429) or status >= 500:
        return Unavailable(cause, _seconds_in(retry_after))
    return Rejected(cause)


def _message_in(body: str) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        body = str(json.loads(body)["error"]["message"])
    return without_key(body)


def _seconds_in(retry_after: str) -> float | None:
    """The header holds a number of seconds, or a date."""
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    date = parsedate_tz(retry_after)
    with suppress(ValueError, OverflowError):
        if date:
            return max(0, mktime_tz(date) - time.time())
    return None


def holds_key(text: str) -> bool:
    """A short key does not count, since a model may well have that word in its name."""
    return len(settings.CHAT_KEY) >= _TELLING_PART and settings.CHAT_KEY in text


def without_key(text: str) -> str:
    """A server may repeat the key: whole, cut short, or with some characters escaped."""
    key = settings.CHAT_KEY
    if not key:
        return text
    if len(key) < _TELLING_PART:  # a local server's is often a word, or even one letter
        return re.sub(rf"(?<![^\W_]){re.escape(key)}(?![^\W_])", "[key]", text)
    starts = range(len(key) - _TELLING_PART + 1)
    parts = [key[start : start + _TELLING_PART] for start in starts]

    def hide(word: re.Match[str]) -> str:
        return "[key]" if any(part in word[0] for part in parts) else word[0]

    return re.sub(rf"[\w%\\{re.escape(key)}]{{{_TELLING_PART},}}", hide, text)
