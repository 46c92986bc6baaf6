from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from experiments.models import Study
from experiments.predictions.self_play import queue_predictions
from experiments.recruiting.links import preview_path
from firstplay import demo
from firstplay.management.base import FirstplayCommand
from firstplay.server import base_url, listen, serve

HOST = "127.0.0.1"


class Command(FirstplayCommand):
    help = "Set up a researcher and the demo studies, then serve them. Running it again is safe."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument("--no-serve", action="store_true", help="set up, then stop")

    def handle(self, *args: Any, port: int, no_serve: bool, **options: Any) -> None:
        if no_serve:
            self.set_up(base_url(HOST, port), wait=True)
            return
        with listen(HOST, port) as listener:
            self.set_up(base_url(HOST, listener.getsockname()[1]), wait=False)
            self.note("Serving. Press Ctrl-C to stop.")
            serve(listener, HOST)

    def fill(self, study: Study) -> None:
        self.wait_for(study.jobs.order_by("pk"))
        self.wait_for(study.jobs.order_by("pk"))  # with those that the first ones have queued
        self.wait_for(queue_predictions(study))  # of the matches that have just been played

    def set_up(self, url: str, *, wait: bool) -> None:
        researcher, password = demo.ensure_researcher()
        created = demo.create_missing_studies(researcher)
        if wait:
            for study in created:
                self.fill(study)
        lines = {
            "Admin": f"{url}/admin/",
            "Username": researcher.username,
            "Password": password or "(the one you chose; to reset it: firstplay changepassword)",
            "Data folder": settings.HOME,
        }
        for study in Study.objects.filter(slug__in=demo.STUDIES):
            lines[study.slug] = url + study.entry_path
            lines[f"{study.slug} with no waits"] = url + preview_path(study, "")
        for label, value in lines.items():
            self.stdout.write(f"{label + ':':<27} {value}")
        self.stdout.flush()
        if created and not wait:
            self.note(
                "Simulated participants and predictions follow within a minute or so, and "
                "demo-watch opens once its matches are played. Each Overview shows the progress."
            )
