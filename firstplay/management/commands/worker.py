import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connection

from firstplay.management.base import FirstplayCommand
from groundwork.errors import InputError
from groundwork.processes import lower_priority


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
        lower_priority()  # web processes on this machine go first
        connection.settings_dict["OPTIONS"].pop("pool", None)  # a pool does not survive a fork
        arguments = ["worker", "--loglevel=WARNING", "--without-gossip", "--without-mingle"]
        app.worker_main(arguments + ([f"--concurrency={concurrency}"] if concurrency else []))
