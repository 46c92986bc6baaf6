from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from experiments.design.files import import_design
from experiments.design.lifecycle import open_study
from experiments.models import Study
from firstplay.management.base import FirstplayCommand
from groundwork.errors import InputError


class Command(FirstplayCommand):
    help = "Make a draft study from a design file. It has no owner, so superusers see it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="such as design.yaml")
        parser.add_argument(
            "--open", action="store_true", help="wait for what the study needs, and open it"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with file.expanduser().open("rb") as opened:
                study = import_design(opened, str(file), owner=None)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        self.stdout.write(f"Imported {study.slug}, as a draft.")
        if options["open"]:
            self.open(study)

    def open(self, study: Study) -> None:
        self.wait_for(study.jobs.order_by("pk"))  # such as self-play, without which it cannot run
        open_study(study)
        self.wait_for(study.jobs.order_by("pk"))
        self.stdout.write(f"Opened it at {settings.PUBLIC_URL}{study.entry_path}")
