"""Requests to Prolific, and what a failure says about whether it acted."""

import time
from collections.abc import Iterator
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx
from django.conf import settings
from rest_framework.serializers import Serializer

from experiments.prolific import answers
from groundwork.errors import InputError, quoted

Json = dict[str, Any]

TIME_OUT_SECONDS = 20
PAUSES_WHEN_THROTTLED = (1, 2, 4)  # seconds
_REFUSALS = (400, 401, 403, 404, 405, 422, 429)
_A_PAGE = 100
_MOST_PAGES = 1000


class ProlificError(InputError):
    pass


class NotDone(ProlificError):
    """Prolific has refused the request, or never got it."""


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
        seen = 0
        for number in range(1, _MOST_PAGES + 1):
            if path == "submissions/":
                place = {"page": number, "page_size": _A_PAGE}
            else:
                place = {"offset": seen, "limit": _A_PAGE}
            page = self.get(path, answers.Page, **query, **place)
            yield from (_checked(row, shape) for row in page["results"])
            seen += len(page["results"])
            if not page["results"] or not answers.has_next(page):
                return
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
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.NOT_FOUND):
            return "the token is no longer valid, or its account has no such study or workspace."
        try:
            body = response.json()
            detail = body.get("error", body)["detail"]
        except (ValueError, AttributeError, LookupError, TypeError):
            return "it gives no reason."
        return f"{quoted(str(detail).replace(self._token, '[token]'), 400)}."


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
