import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from firstplay.backup import write_backup
from firstplay.management.base import FirstplayCommand


class Command(FirstplayCommand):
    help = "Write all data to one file, as of one moment. It is safe during a study."
    uses_database = False  # it must not migrate: this may be the backup before an upgrade

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="such as backup.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        path = file.expanduser()
        existed = os.path.lexists(path)
        rows = write_backup(path)
        if existed:
            self.note(f"Replaced the earlier {file}.")
        self.stdout.write(f"Wrote {rows:,} rows to {file}. It holds recruiter ids and secrets.")
