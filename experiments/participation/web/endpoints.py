"""The endpoints that a participant's browser talks to."""

from collections.abc import Callable
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from experiments.blocks.task import Json
from experiments.models import Study
from experiments.participation import entry, flow
from experiments.participation.web.limits import Endpoint, EntryThrottle


def entry_endpoint(action: Callable[[Study, Any, Any], Json]) -> Callable[..., Any]:
    """The view for one thing that a visitor does on the entry page."""

    class Enter(Endpoint):
        throttle_classes = [EntryThrottle]

        def post(self, request: Request, slug: str) -> Response:
            return Response(action(entry.find_study(slug), request.query_params, request.data))

    return Enter.as_view()


class State(Endpoint):
    def get(self, request: Request, token: str) -> Response:
        return Response(flow.resume(token))


class FinishStep(Endpoint):
    def post(self, request: Request, token: str, number: int) -> Response:
        return Response(flow.finish_step(token, number, request.data))


def token_endpoint(action: Callable[[str, Any], Json | None]) -> Callable[..., Any]:
    """The view for something that a browser sends during a step, such as a batch of events."""

    class Act(Endpoint):
        def post(self, request: Request, token: str) -> Response:
            return Response(action(token, request.data) or {})

    return Act.as_view()


class Withdraw(Endpoint):
    def post(self, request: Request, token: str) -> Response:
        return Response(flow.withdraw(token))
