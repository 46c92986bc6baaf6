from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from experiments.predictions import queue_predictions
from experiments.published.ratings import import_ratings
from firstplay.management.base import FirstplayCommand


class Command(FirstplayCommand):
    help = "Import the ratings of Collins et al. (2026) from a clone of their repository."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", metavar="DIR", type=Path, help="the clone's top folder")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        study, created = import_ratings(folder.expanduser())
        self.wait_for(queue_predictions(study))
        people = study.participants.count()
        verb = "Imported" if created else "Already imported"
        self.stdout.write(f"{verb}: {study.slug}, with {people} people.")
        self.stdout.write(
            "Left out: the recorded matches, and the watchers' clicks, whose format is unverified."
        )
