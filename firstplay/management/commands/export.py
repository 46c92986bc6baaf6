from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.export.folder import WORKBOOK, write_export, write_recruiter_ids
from analysis.export.tables import table_names
from experiments.models import Participant, Study
from experiments.predictions.self_play import queue_predictions
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.folders import replacing

_IDS = "recruiter_ids.csv"


class Command(FirstplayCommand):
    help = "Write a study's data and predictions as CSV files, with a codebook."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="the study's short name")
        parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the folder")
        parser.add_argument(
            "--excel", action="store_true", help="add a workbook, and byte-order marks"
        )
        parser.add_argument("--recruiter-ids", action="store_true", help="add recruiter_ids.csv")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        study = find_study(options["study"])
        self.wait_for(queue_predictions(study))
        folder = out.expanduser()
        with self.noting_replaced(folder, "*"):
            counts = write_export(study, folder, excel=options["excel"])
            if options["recruiter_ids"]:
                counts[_IDS] = _write_ids(study, folder)
        for name, rows in counts.items():
            self.stdout.write(f"{out / name}: {rows:,} rows")
        written = {*counts, WORKBOOK} if options["excel"] else set(counts)
        for name in sorted(_files_of_any_export() - written):
            if (folder / name).exists():
                self.note(f"{out / name} was there before, and is no part of this export.")
        others = study.participants.exclude(kind=Participant.Kind.HUMAN).count()
        if others:
            self.note(f"Previews and simulated participants: {others}. See participant_kind.")


def _write_ids(study: Study, folder: Path) -> int:
    with replacing(folder) as draft, (draft / _IDS).open("w", encoding="utf-8", newline="") as file:
        return write_recruiter_ids(study, file)


def _files_of_any_export() -> set[str]:
    tables = {f"{name}.csv" for name in table_names()}
    return tables | {WORKBOOK, _IDS}
