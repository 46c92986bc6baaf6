import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from firstplay.backup import restore_backup
from firstplay.database import prepare_database
from firstplay.management.base import FirstplayCommand


class Command(FirstplayCommand):
    help = "Fill the database from a backup of either kind of database. Stop the server first."
    uses_database = False  # the backup says which tables there are

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="from the backup command")
        parser.add_argument("--replace", action="store_true", help="delete all data that are there")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        manifest = restore_backup(file.expanduser(), replace=replace)
        if not os.environ.get("FIRSTPLAY_SECRET_KEY"):
            (settings.HOME / "secret-key").write_text(manifest["secret_key"])
        elif manifest["secret_key"] != settings.SECRET_KEY:
            self.note(
                "FIRSTPLAY_SECRET_KEY differs from secret_key in the backup's backup.json. "
                "Until it is the same, people who were erased are not barred."
            )
        prepare_database()
        rows = sum(manifest["rows"].values())
        self.stdout.write(f"Restored {rows:,} rows, as of {manifest['made_at'][:19]} UTC.")
        self.note(
            "If the study ran on after that: erase again whoever was erased since, and check "
            "which bonuses were paid since, as the batches no longer show it."
        )
