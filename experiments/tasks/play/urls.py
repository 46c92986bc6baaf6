"""Live play over HTTP, for browsers whose sockets are blocked."""

from django.urls import path
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response

from experiments.participation.web.limits import Endpoint
from experiments.participation.web.parsers import BoundedJSONParser
from experiments.tasks.play import presence
from experiments.tasks.play.actions import MAX_MESSAGE_BYTES, find_player, perform
from experiments.tasks.play.snapshots import live_snapshot


class MessageParser(BoundedJSONParser):
    limit = MAX_MESSAGE_BYTES


class Live(Endpoint):
    parser_classes = [MessageParser]

    def get(self, request: Request, token: str) -> Response:
        player = find_player(token)
        fresh = timezone.now() - presence.SEEN_EVERY
        if not (player.connected and player.seen_at and player.seen_at > fresh):
            presence.mark_seen([player.pk])
        return Response(live_snapshot(player.pk))

    def post(self, request: Request, token: str) -> Response:
        player = find_player(token)
        perform(player.pk, request.data)
        return Response(live_snapshot(player.pk))


urlpatterns = [path("api/p/<slug:token>/live/", Live.as_view())]
