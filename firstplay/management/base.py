import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from rich.console import Console
from rich.progress import Progress

from experiments.models import Study
from firstplay.database import prepare_database
from games import CATALOGUE, InputError, Rules, parse_code
from games.errors import quoted
from modeling.jobs.worker import advance
from modeling.models import Job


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
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:  # as with `| head`; keep Python from flushing again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def progress(self) -> Progress:
        console = Console(stderr=True)
        return Progress(
            console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        )

    def wait_for(self, jobs: Iterable[Job]) -> None:
        """Return when the jobs are done. Without a broker, this process does the work."""
        for job in jobs:
            if settings.REDIS_URL:
                self.note(f"Waiting for the workers: {job.title}")
            with self.progress() as progress:
                bar = progress.add_task(job.title, total=job.chunks.count())
                while job.status == Job.Status.ACTIVE:
                    if not advance(job):
                        time.sleep(0.5)
                    job.refresh_from_db()
                    progress.update(bar, completed=job.chunks.filter(done=True).count())
            if job.status != Job.Status.DONE:
                raise CommandError(f"Job {job.pk} ({job.title}): {job.status}. {job.error}")


def find_study(slug: str) -> Study:
    if study := Study.objects.filter(slug=slug).first():
        return study
    known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)) or "none"
    raise InputError(f"There is no study {quoted(slug)}. Studies: {known}.")


def add_agent_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--agent",
        metavar="SPEC",
        default="intuitive",
        help="such as random or intuitive:temperature=2,w_block=0 (default: intuitive)",
    )


def add_game_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("codes", metavar="CODE", nargs="*", help="a game, such as '4x9, 4'")
    parser.add_argument("--all", action="store_true", help="the paper's 121 games")


def chosen_games(options: dict[str, Any]) -> list[Rules]:
    if bool(options["codes"]) == options["all"]:
        raise InputError("Give either game codes, such as '4x9, 4', or --all.")
    return [parse_code(code) for code in options["codes"] or CATALOGUE]
