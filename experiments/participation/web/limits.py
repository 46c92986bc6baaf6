"""Limits and errors that all of the participants' endpoints share."""

import logging
from typing import Any, NoReturn

from django.db import OperationalError
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext
from rest_framework import exceptions, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import SimpleRateThrottle

from experiments.blocks.answers import BadFields
from experiments.participation.web.language import language_of
from groundwork.errors import InputError, TooOften
from groundwork.languages.catalogues import speaking

logger = logging.getLogger(__name__)


class PerLinkThrottle(SimpleRateThrottle):
    rate = "1200/min"

    def get_cache_key(self, request: Request, view: views.APIView) -> str:
        return f"throttle:{view.kwargs['token']}"[:100]


class EntryThrottle(SimpleRateThrottle):
    """By address, so that a flood shuts out nobody else; with room for a lecture hall behind one.

    The address is kept for a minute, in memory.
    """

    rate = "900/min"

    def get_cache_key(self, request: Any, view: Any) -> str:
        return f"entry:{request.META.get('REMOTE_ADDR')}"

    def allow_request(self, request: Any, view: Any = None) -> bool:
        if not super().allow_request(request, view):
            raise TooOften(
                gettext("Too many requests come from your network. Please try again in a minute.")
            )
        return True


class Endpoint(views.APIView):
    authentication_classes = []  # a participant is known by the token in the URL, never by a cookie
    permission_classes = []
    schema = None  # they are for our own pages alone
    throttle_classes = [PerLinkThrottle]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with speaking(language_of(request)):
            response = super().dispatch(request, *args, **kwargs)
        add_never_cache_headers(response)
        return response

    def throttled(self, request: Request, wait: float) -> NoReturn:
        """REST framework's own words for the wait cannot be translated."""
        refusal = exceptions.Throttled(wait)
        refusal.detail = exceptions.ErrorDetail(
            gettext("This link has sent too many requests. Please try again in a minute.")
        )
        raise refusal


def status_of(error: InputError) -> int:
    return getattr(error, "status", 400)


def handle_error(error: Exception, context: Any) -> Response | None:
    if isinstance(error, BadFields):
        return Response({"detail": str(error), "fields": error.problems}, status=status_of(error))
    if isinstance(error, InputError):
        return Response({"detail": str(error)}, status=status_of(error))
    if isinstance(error, OperationalError):  # such as a full disk. Browsers keep the answer.
        logger.error("The database failed: %s", " ".join(str(error).split()))
        detail = gettext("Something went wrong on our side")
        return Response({"detail": detail}, status=503)
    return views.exception_handler(error, context)
