from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User

from firstplay.capacity import web_processes
from firstplay.management.base import FirstplayCommand
from firstplay.server import base_url, listen, serve


class Command(FirstplayCommand):
    help = "Update the database and serve studies and admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--processes",
            type=int,
            help="web processes (default: one a core with PostgreSQL and Redis, otherwise one)",
        )

    def handle(
        self, *args: Any, host: str, port: int, processes: int | None, **options: Any
    ) -> None:
        processes = web_processes(processes)
        with listen(host, port) as listener:
            self.stdout.write(f"Admin: {base_url(host, listener.getsockname()[1])}/admin/")
            if not User.objects.exists():
                self.stdout.write("There is no account yet. Run: firstplay createsuperuser")
            self.stdout.flush()
            serve(listener, host, processes)
