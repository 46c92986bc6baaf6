"""The answer to a request for which the server has no room."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import add_never_cache_headers

from experiments.participation.web.pages import please_wait

MUST_WAIT = "firstplay.must_wait"  # a key of the ASGI scope
_RETRY_SECONDS = 5


def ask_to_wait(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        if MUST_WAIT not in getattr(request, "scope", ()):
            return get_response(request)
        response = _refusal(request)
        response["Retry-After"] = _RETRY_SECONDS
        add_never_cache_headers(response)
        # It is routine, and a line for each would bury the errors in the log.
        response._has_been_logged = True  # type: ignore[attr-defined]
        return response

    return middleware


def _refusal(request: HttpRequest) -> HttpResponse:
    if request.path.startswith(("/s/", "/p/")):
        return please_wait(request)
    detail = "The server is busy, and has not acted on this. Please try again in a few seconds."
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail, "busy": True}, status=503)
    return HttpResponse(detail, content_type="text/plain", status=503)
