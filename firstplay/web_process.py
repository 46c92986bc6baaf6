"""How a web process starts. A child imports this before Django is set up."""

import multiprocessing
from typing import Any

from django.conf import settings

from groundwork.processes import begin_as_child


def load_application(host: str) -> Any:
    if multiprocessing.parent_process():
        begin_as_child()
    settings.ALLOWED_HOSTS.append(host)
    from firstplay.asgi import application

    return application
