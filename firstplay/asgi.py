import os

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator, WebsocketDenier
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

from firstplay.guards import limiting_bodies
from firstplay.logs import logging_requests

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "firstplay.settings")


def _build() -> ProtocolTypeRouter:
    pages = get_asgi_application()  # loads the models, which the imports below need

    from experiments.tasks.play.sockets.clockwork import Clockwork
    from experiments.tasks.play.sockets.consumer import PlayConsumer
    from experiments.tasks.play.sockets.hub import Hub

    hub = Hub()
    sockets = URLRouter(
        [
            path("api/p/<slug:token>/live/", PlayConsumer.as_asgi(hub=hub)),
            re_path("", WebsocketDenier.as_asgi()),
        ]
    )
    return ProtocolTypeRouter(
        {
            "http": logging_requests(limiting_bodies(pages)),
            "websocket": AllowedHostsOriginValidator(sockets),
            "lifespan": Clockwork(hub),
        }
    )


application = _build()
