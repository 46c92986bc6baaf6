"""Requests to Prolific, and what a failure says about whether it acted."""

import time
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx
from django.conf import settings
from rest_framework.serializers import Serializer

from experiments.blocks.task import Json
from experiments.prolific import answers
from groundwork.errors import InputError

TIME_OUT_SECONDS = 20
IN_FLIGHT = timedelta(minutes=1)  # longer than a request can take
PAUSES_WHEN_THROTTLED = (1, 2, 4)  # seconds
_REFUSALS = (400, 401, 403, 405, 422, 429)
_A_PAGE = 100
_MOST_PAGES = 1000


class ProlificError(InputError):
    pass


class NotDone(ProlificError):
    """Prolific has refused the request, or never got it."""


class NotFound(NotDone):
    """There is no such thing, or the token's account may not see it."""


class Unknown(ProlificError):
    """Prolific may have acted on the request."""


class Prolific:
    """Its methods take a `shape` from answers.py, and return what that reads of the answer."""

    def __init__(self, token: str) -> None:
        self._token = token

    def get(self, path: str, shape: type[Serializer], **query: Any) -> Json:
        return _read(self.send("GET", path, params=query), shape)

    def post(self, path: str, shape: type[Serializer], body: Json) -> Json:
        return _read(self.send("POST", path, json=body), shape)

    def patch(self, path: str, shape: type[Serializer], body: Json) -> Json:
        return _read(self.send("PATCH", path, json=body), shape)

    def each(self, path: str, shape: type[Serializer], **query: Any) -> Iterator[Json]:
        """We count the pages ourselves, so that the token follows no address in an answer."""
        seen: set[str] = set()
        may_have_ended = False
        for number in range(1, _MOST_PAGES + 1):
            if path == "submissions/":
                place = {"page": number, "page_size": _A_PAGE}
            else:
                place = {"offset": len(seen), "limit": _A_PAGE}
            try:
                page = self.get(path, answers.Page, **query, **place)
            except NotFound:
                if may_have_ended:  # a page too far
                    return
                raise
            # A newcomer can push a row on to the next page, where it then comes again.
            rows = [_checked(row, shape) for row in page["results"]]
            new_rows = [row for row in rows if row["id"] not in seen]
            yield from new_rows
            seen.update(row["id"] for row in new_rows)
            if not new_rows or answers.is_the_last(page):
                return
            may_have_ended = page["_links"] is None
        raise Unknown(f"Prolific's list goes on for more than {_MOST_PAGES:,} pages.")

    def send(self, method: str, path: str, **options: Any) -> httpx.Response:
        """Try again if Prolific asks us to slow down, which means that it has not acted."""
        response = self._request(method, path, options)
        for seconds in PAUSES_WHEN_THROTTLED:
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                break
            time.sleep(seconds)
            response = self._request(method, path, options)
        return self._if_successful(response)

    def send_once(self, method: str, path: str) -> None:
        self._if_successful(self._request(method, path, {}))

    def _request(self, method: str, path: str, options: Json) -> httpx.Response:
        try:
            return httpx.request(
                method,
                f"{settings.PROLIFIC_URL}/{path}",
                headers={"Authorization": f"Token {self._token}"},
                timeout=TIME_OUT_SECONDS,
                verify=_certificates(),
                **options,
            )
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise NotDone("Prolific cannot be reached.") from None
        except httpx.HTTPError:
            raise Unknown("Prolific's answer did not arrive.") from None

    def _if_successful(self, response: httpx.Response) -> httpx.Response:
        status = response.status_code
        if status == httpx.codes.NOT_FOUND:
            raise NotFound("Prolific has no such study or workspace for this token's account.")
        if status in _REFUSALS:
            raise NotDone(f"Prolific refuses (status {status}): {self._reason_in(response)}")
        if not response.is_success:
            raise Unknown(f"Prolific answers with status {status}.")
        if "html" in response.headers.get("Content-Type", ""):
            raise Unknown("A web page came back in place of Prolific's answer.")
        return response

    def _reason_in(self, response: httpx.Response) -> str:
        if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
            return "it has had too many requests. Try again in a minute."
        if response.status_code == httpx.codes.UNAUTHORIZED:
            return "the token is not valid, or its account has no access."
        try:
            body = response.json()
            detail = body.get("error", body)["detail"]
        except (ValueError, AttributeError, LookupError, TypeError):
            return "it gives no reason."
        reason = _in_words(detail).replace(self._token, "[token]")
        return f"“{''.join(filter(str.isprintable, reason))[:400]}”"


def _in_words(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{name}: {_in_words(fault)}" for name, fault in detail.items())
    return " ".join(map(_in_words, detail)) if isinstance(detail, list) else str(detail)


@cache  # loading them takes longer than a request
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


def _read(response: httpx.Response, shape: type[Serializer]) -> Json:
    try:
        body = response.json()
    except ValueError:
        raise Unknown("Prolific's answer is not JSON.") from None
    return _checked(body, shape)


def _checked(body: Any, shape: type[Serializer]) -> Json:
    read = shape(data=body)
    if not read.is_valid():
        raise Unknown(f"Prolific's answer is not as documented, in: {', '.join(read.errors)}.")
    return dict(read.validated_data)
