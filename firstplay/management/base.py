import csv
import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from django.db.models import Q
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from firstplay.database import describe_failure, prepare_database
from groundwork.errors import InputError
from groundwork.jobs.models import Job
from groundwork.jobs.queue import cancel_job
from groundwork.jobs.worker import advance, helping

_MOST_NAMED = 5


class FirstplayCommand(BaseCommand):
    """Bad input ends in one line on standard error. Data alone goes to standard output."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    uses_database = True

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.print_usage = lambda file=None: None  # type: ignore[method-assign]  # errors only
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_database:
                prepare_database()
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(str(error)) from error
        except OperationalError as error:
            raise CommandError(describe_failure(error)) from error
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:  # as with `| head`; keep Python from flushing again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    @contextmanager
    def noting_replaced(self, folder: Path, *patterns: str) -> Iterator[None]:
        """Afterwards, name the files of those patterns that the block has replaced or removed."""
        paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
        before = {path: _version_of(path) for path in paths if path.is_file()}
        yield
        lost = [path for path, version in before.items() if _version_of(path) != version]
        if lost:
            # The files at the top matter most, and a report has over a hundred figures.
            lost.sort(key=lambda path: len(path.parts))
            names = ", ".join(path.relative_to(folder).as_posix() for path in lost[:_MOST_NAMED])
            if len(lost) > _MOST_NAMED:
                names += f" and {len(lost) - _MOST_NAMED} more"
            self.note(f"Replaced what was in {folder} before: {names}.")

    def progress(self) -> Progress:
        console = Console(stderr=True)
        return Progress(
            console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )

    def print_rows(self, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
        writer = csv.DictWriter(self.stdout, columns, lineterminator="\n", extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)

    def print_table(self, title: str, table: Table) -> None:
        console = Console(width=160, markup=False)
        with console.capture() as captured:
            console.print(table)
        self.stdout.write(f"{title}\n{captured.get()}")

    def finish_or_cancel(self, jobs: Sequence[Job]) -> None:
        """For jobs that only this command wants: after Ctrl-C, no server is to carry them on."""
        try:
            self.wait_for(jobs)
        finally:
            for job in jobs:
                cancel_job(job)

    def wait_for(self, jobs: Iterable[Job]) -> None:
        """Return when the jobs are done. Without a broker, this process does the work."""
        for job in jobs:
            if settings.REDIS_URL:
                self.note(f"Waiting for the workers: {job.title}")
            only = Q(pk=job.pk)
            with self.progress() as progress, helping(only):
                bar = progress.add_task(job.title, total=job.chunks.count())
                while job.status == Job.Status.ACTIVE:
                    if not advance(only):
                        time.sleep(0.2)
                    job.refresh_from_db()
                    progress.update(bar, completed=job.chunks.filter(done=True).count())
            if job.status != Job.Status.DONE:
                raise CommandError(f"Job {job.pk} ({job.title}): {job.status}. {job.error}")


def _version_of(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
