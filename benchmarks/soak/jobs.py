"""A researcher's model runs, exports and reports, and the same again without kills."""

import io
import re
import time
import zipfile
from datetime import timedelta
from typing import Any

from django.utils import timezone

from analysis.export.archives import queue_export
from analysis.models import Export, Report
from analysis.report.jobs import queue_report
from analysis.report.making import Options
from experiments.design.lifecycle import open_study
from experiments.design.presets import rating_study
from experiments.participation.simulated import queue_participants
from games.models import Game
from groundwork.errors import Refused
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import retry_job
from modeling.models import Batch, Run
from modeling.runs import queue_run, results_of

# Each is solved at once, so that no result depends on the solver's time.
_SMALL_GAMES = ("3x3, 3 L", "2x5, 3", "3x4, 3", "4x4, 3", "3x3, 3 HV", "2x6, 3")
_RUN_GAMES = ("4x9, 4", "5x5, 4 L", "7x7, 4", "6x6, 4")
_REPORT = Options(seed=1000, simulated=True)  # no other pools have this seed, or a higher one
_TIMINGS = re.compile(rb"^.*,seconds,.*$", re.MULTILINE)
_LOST_WORKER = "the worker was lost"


class Desk:
    """Exports and reports are of a study that has ended, so that all must be alike."""

    def __init__(self) -> None:
        games = [Game.of(code) for code in _SMALL_GAMES]
        self._study = rating_study(
            "outcome", games=games, slug="ended", title="Ended", games_per_person=4, pool_size=20
        )
        open_study(self._study)
        queue_participants(self._study, 12)
        self.retries = 0
        self._runs: list[Run] = []
        self._exported: dict[int, dict[str, bytes]] = {}

    def queue_run(self) -> None:
        seed = _REPORT.seed + 1 + len(self._runs)
        run = Run.objects.create(agents="expert\nintuitive", pool_size=60, seed=seed)
        run.games.set(map(Game.of, _RUN_GAMES))
        queue_run(run)
        self._runs.append(run)

    def queue_export(self) -> None:
        self._read_exports()  # only the last few are kept
        try:
            queue_export(self._study, excel=False)
        except Refused as refusal:
            print(f"  {refusal}")

    def queue_report(self) -> None:
        queue_report(self._study, [], _REPORT)

    def retry_lost_jobs(self) -> None:
        """A chunk that loses its worker three times fails its job, which admin offers to retry."""
        for job in Job.objects.filter(status=Job.Status.FAILED, error__contains=_LOST_WORKER):
            self.retries += retry_job(job)
        waiting_for_those = Job.objects.filter(
            status=Job.Status.FAILED, error__startswith="It needs job"
        )
        for job in waiting_for_those:
            retry_job(job)

    def wait(self, *, at_most: float) -> None:
        """Until no job is active, or no chunk has been finished for `at_most` seconds."""
        since = timezone.now()
        while True:
            self.retry_lost_jobs()
            recently = timezone.now() - timedelta(seconds=at_most)
            is_moving = since > recently or Chunk.objects.filter(finished_at__gt=recently).exists()
            if not is_moving or not Job.objects.filter(status=Job.Status.ACTIVE).exists():
                return
            time.sleep(0.5)

    def compare_with_a_calm_day(self, *, at_most: float) -> dict[str, list[bool]]:
        """Do all again from nothing. For each kind, whether each result is the same."""
        self._read_exports()
        exports = list(self._exported.values())
        reports = [_results_of_report(report) for report in Report.objects.all()]
        runs = [_results_of_run(run) for run in self._runs]

        Batch.objects.filter(pool__seed__gte=_REPORT.seed).delete()
        export = queue_export(self._study, excel=False)
        report = queue_report(self._study, [], _REPORT)
        for run in self._runs:
            queue_run(run)
        self.wait(at_most=at_most)
        report.refresh_from_db()
        calm_export = _tables_of_export(export)
        calm_report = _results_of_report(report)
        return {
            "Model runs": [
                rows == _results_of_run(run) for run, rows in zip(self._runs, runs, strict=True)
            ],
            "Exports": [bool(tables) and tables == calm_export for tables in exports],
            "Reports": [bool(tables) and tables == calm_report for tables in reports],
        }

    def _read_exports(self) -> None:
        for export in self._study.exports.exclude(finished_at=None).exclude(pk__in=self._exported):
            self._exported[export.pk] = _tables_of_export(export)


def _results_of_run(run: Run) -> list[dict[str, Any]]:
    return [row | {"seconds_per_game": None} for row in results_of(run)]


def _tables_of_export(export: Export) -> dict[str, bytes]:
    return _tables_in(b"".join(piece.data for piece in export.pieces.order_by("pk")))


def _results_of_report(report: Report) -> dict[str, bytes]:
    """Without the rows that say how long an agent took."""
    tables = _tables_in(bytes(report.archive or b""))
    return {name: _TIMINGS.sub(b"", table) for name, table in tables.items()}


def _tables_in(archive: bytes) -> dict[str, bytes]:
    if not archive:
        return {}
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        return {name: files.read(name) for name in files.namelist() if name.endswith(".csv")}
