import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from firstplay.management.base import FirstplayCommand
from groundwork.errors import InputError


class Command(FirstplayCommand):
    help = "Run jobs as a Celery worker. Needs REDIS_URL."
    uses_database = False  # the web process migrates

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, help="processes (default: one a core, up to 24)"
        )
        parser.add_argument("--ping", action="store_true", help="check this machine's worker")

    def handle(self, *args: Any, concurrency: int | None, ping: bool, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise InputError("REDIS_URL is not set. Without it, `serve` runs jobs by itself.")
        from firstplay.celery import app

        if ping:
            if not app.control.ping([f"celery@{socket.gethostname()}"], timeout=3):
                raise CommandError("No worker on this machine answered.")
            return
        connection.settings_dict["OPTIONS"].pop("pool", None)  # a pool does not survive a fork
        # We use none of these, and with them a worker may not recover from a restart of Redis.
        unused = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        arguments = ["worker", "--loglevel=WARNING", *unused]
        app.worker_main(arguments + ([f"--concurrency={concurrency}"] if concurrency else []))
