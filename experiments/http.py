"""Limits and errors that all of the participants' endpoints share."""

import json
from collections.abc import Mapping
from typing import IO, Any

from django.http import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from rest_framework import views
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import SimpleRateThrottle

from games import InputError

MAX_BODY_BYTES = 256_000


def parse_json(body: bytes, limit: int) -> Any:
    if len(body) > limit:
        raise InputError(f"The request is over the limit of {limit:,} bytes.")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise InputError("The request is not JSON, or is nested too deeply.") from None


class BoundedJSONParser(JSONParser):
    limit = MAX_BODY_BYTES

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        return parse_json(stream.read(self.limit + 1), self.limit)


class PerLinkThrottle(SimpleRateThrottle):
    """Counts by participant or by study, never by address: a classroom may share one."""

    rate = "1200/min"

    def get_cache_key(self, request: Request, view: views.APIView) -> str:
        return f"throttle:{view.kwargs.get('token') or view.kwargs['slug']}"[:100]


class Endpoint(views.APIView):
    authentication_classes = []  # a participant is known by the token in the URL, never by a cookie
    parser_classes = [BoundedJSONParser]
    renderer_classes = [JSONRenderer]
    throttle_classes = [PerLinkThrottle]

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, InputError):
            return Response({"detail": str(exc)}, status=status_of(exc))
        return super().handle_exception(exc)

    def dispatch(self, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(*args, **kwargs)
        add_never_cache_headers(response)
        return response


def status_of(error: InputError) -> int:
    return getattr(error, "status", 400)
