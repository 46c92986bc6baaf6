from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.export import write_export
from experiments.models import Participant
from experiments.predictions import queue_predictions
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study


class Command(FirstplayCommand):
    help = "Write a study's data and predictions as CSV files, with a codebook."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="the study's short name")
        parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        study = find_study(options["study"])
        self.wait_for(queue_predictions(study))
        for name, rows in write_export(study, out.expanduser()).items():
            self.stdout.write(f"{out / name}: {rows:,} rows")
        if others := study.participants.exclude(kind=Participant.Kind.HUMAN).count():
            self.note(f"Previews and simulated participants: {others}. See participant_kind.")
