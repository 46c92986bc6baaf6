import gc
import os
import sys

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator, WebsocketDenier
from django.urls import get_resolver, path, re_path

from firstplay.logs import logging_requests
from firstplay.serving.guards import limiting_bodies
from firstplay.serving.static_files import serving_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "firstplay.settings")


def _build() -> ProtocolTypeRouter:
    django.setup(set_prefix=False)  # loads the models, which the imports below need

    from experiments.tasks.play.sockets.clockwork import Clockwork
    from experiments.tasks.play.sockets.consumer import PlayConsumer
    from experiments.tasks.play.sockets.hub import Hub
    from firstplay.serving.handler import Handler

    hub = Hub()
    sockets = URLRouter(
        [
            path("api/p/<slug:token>/live/", PlayConsumer.as_asgi(hub=hub)),
            re_path("", WebsocketDenier.as_asgi()),
        ]
    )
    return ProtocolTypeRouter(
        {
            "http": logging_requests(serving_static_files(limiting_bodies(Handler()))),
            "websocket": AllowedHostsOriginValidator(sockets),
            "lifespan": Clockwork(hub),
        }
    )


def _tune_the_interpreter() -> None:
    # A thread gives the interpreter up at every query, and by default gets it back from a
    # researcher's long page only after 5 ms.
    sys.setswitchinterval(0.0002)
    # Searching all loaded code for garbage would stop every thread for a tenth of a second.
    get_resolver().url_patterns  # noqa: B018 (it imports the views)
    gc.freeze()
    gc.set_threshold(10_000)


application = _build()
_tune_the_interpreter()
