"""From studies to a report. The statistics are imported late, since they take seconds to load."""

import io
import json
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.utils import timezone

from analysis.export.folder import write_export
from analysis.models import Report
from analysis.raters.stored import find_rater, named
from experiments.models import Study
from experiments.recruiting.erasure import erased, erasing
from experiments.tasks.play.models import Move
from groundwork.errors import InputError
from groundwork.folders import replacing, zip_folder
from groundwork.jobs.models import Job
from groundwork.jobs.queue import CannotFinish, NotYet, cancel_job, queue_job
from groundwork.jobs.running import require_active
from groundwork.portions import delete_in_portions
from modeling import Agent, BadAgent, parse_agent
from modeling.funness import GAMES_AGAINST_RANDOM
from modeling.simulation import papers_pool_size
from modeling.statistics.kinds import kind_to_analyse, refuse_mixing
from modeling.statistics.plan import MAX_SEED, leading_plan
from modeling.statistics.rivals import MAX_RIVALS, parse_rival

if TYPE_CHECKING:
    from analysis.report.easel import Rendered
    from modeling.statistics.data import Data
    from modeling.statistics.findings import Findings
    from modeling.statistics.raters import Rater
    from modeling.statistics.suite import Analyses

JOB_KIND = "report"
GAMES_FOR_AN_EASEL = 20  # with fewer, the analyses are over before its process has started


@dataclass(frozen=True)
class Options:
    agents: Sequence[str] = ()
    seed: int = 0
    simulated: bool = False
    outliers: str | None = None  # each study's plan decides
    raters: Sequence[str] = ()  # the names of stored ones

    def __post_init__(self) -> None:
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed must be from 0 to {MAX_SEED:,}.")
        if len(self.rivals) > MAX_RIVALS:
            raise InputError(f"A report compares at most {MAX_RIVALS} agents.")
        if len(self.raters) > MAX_RIVALS:
            raise InputError(f"A report compares at most {MAX_RIVALS} raters.")

    def find_raters(self) -> list["Rater"]:
        found = {str(rater): rater for rater in map(find_rater, self.raters)}
        return list(found.values())

    @property
    def rivals(self) -> list[Agent]:
        return [parse_rival(spec) for spec in self.agents]

    def rivals_for(self, data: "Data") -> list[Agent]:
        """If the data have no moves to fit to, `fitted` means the newest stored fit, if any."""
        with suppress(BadAgent):
            if data.moves.empty and data.model_moves.empty:
                return [parse_agent(spec) for spec in self.agents]
        return self.rivals


def as_planned(
    studies: Sequence[Study], agents: Sequence[str], seed: int | None, **others: Any
) -> Options:
    """The plan gives what the researcher has left open."""
    plan = leading_plan(study.plan for study in studies)
    return Options(agents or plan.agents, plan.seed if seed is None else seed, **others)


def planned_raters(studies: Sequence[Study]) -> list[str]:
    """Those that are stored. The report lists the others as departures from the plan."""
    plan = leading_plan(study.plan for study in studies)
    return [rater.name for rater in map(named, plan.raters) if rater]


def rough_minutes(studies: Sequence[Study], agent: Agent) -> float:
    """On one core, if none of the agent's predictions is stored."""
    games = {game for study in studies for game in study.all_games}
    all_rules = [game.rules for game in games]
    # A game against Random is short, and the agent makes half of its moves.
    simulations_a_game = papers_pool_size(agent) + GAMES_AGAINST_RANDOM / 2
    simulating = simulations_a_game * sum(map(agent.effort, all_rules))
    move_efforts = [4 * agent.effort(rules) / rules.cells for rules in all_rules]
    seconds_a_move = sum(move_efforts) / max(1, len(move_efforts))
    moves = Move.objects.filter(match__pair__study__in=studies).count()
    return (simulating + moves * seconds_a_move) / 60


def check_pooling(studies: Sequence[Study], simulated: bool) -> None:
    """As reading them would, but at once."""
    kinds = {}
    for study in studies:
        present = set(study.participants.order_by().values_list("kind", flat=True).distinct())
        kind = kind_to_analyse(present, simulated)
        if kind in present:
            kinds[study.slug] = kind
    refuse_mixing(kinds)


def read_studies(studies: Sequence[Study], options: Options) -> "Data":
    """By way of their exports, so that a notebook sees the very same tables."""
    from modeling.statistics.data import read_export
    from modeling.statistics.source import FILES

    with tempfile.TemporaryDirectory() as temporary:
        folders = [Path(temporary, study.slug) for study in studies]
        for study, folder in zip(studies, folders, strict=True):
            write_export(study, folder, only=FILES)
        return read_export(*folders, simulated=options.simulated, outliers=options.outliers)


def queue_missing(data: "Data", options: Options) -> list[Job]:
    from analysis.report.predictions import StoredPredictions

    return StoredPredictions(options.seed).queue_missing(data, options.rivals_for(data))


def write_files(data: "Data", options: Options, folder: Path) -> None:
    from analysis.report.writing import write_report
    from modeling.solver import REPORT_POSITIONS
    from modeling.statistics.needs import line_up

    rivals = options.rivals_for(data)
    analyses, rendered = _analyse(data, rivals, options.find_raters(), options.seed)
    _, agents = line_up(rivals)
    distances = dict.fromkeys(source.outliers for source in data.sources)
    described = {
        "Made": f"{timezone.now():%Y-%m-%d %H:%M} UTC",
        "Seed": f"{options.seed}, for simulations and resampling alike",
        "Agents": "; ".join(
            f"{agent} (version {agent.version}, pools of {papers_pool_size(agent)})"
            for agent in agents
        ),
        "Outliers among outcome judgements": f"By the distance in {' or '.join(distances)}",
        "Solver": f"{REPORT_POSITIONS:,} positions a game",
    }
    with replacing(folder) as draft:
        write_report(data, analyses, described, draft, rendered)
        _remove_old_figures(folder / "figures")


def _analyse(
    data: "Data", rivals: Sequence[Agent], raters: Sequence["Rater"], seed: int
) -> tuple["Analyses", "Rendered | None"]:
    """With the figures too, where another core can draw them meanwhile."""
    from analysis.report.easel import open_easel
    from analysis.report.predictions import StoredPredictions
    from analysis.report.writing import legend_for, sketches_of
    from modeling.statistics.needs import all_games, line_up
    from modeling.statistics.suite import analyse

    predictions = StoredPredictions(seed)
    if settings.THREADS == 1 or len(all_games(data)) < GAMES_FOR_AN_EASEL:
        return analyse(data, predictions, rivals, raters=raters), None
    legend = legend_for(data, line_up(rivals)[1], raters)
    with open_easel() as easel:

        def draw(key: str, found: "Findings") -> None:
            for name, sketch in sketches_of(data, legend, key, found).items():
                easel.begin(name, sketch)

        analyses = analyse(data, predictions, rivals, raters=raters, on_found=draw)
        return analyses, easel.finish()


def _remove_old_figures(folder: Path) -> None:
    """A figure of an analysis that is now skipped must not pass for new. Other files stay."""
    from analysis.report.sections import SECTIONS
    from modeling.statistics.suite import base_name

    for path in folder.glob("*-*.*"):
        analysis = path.name.partition("-")[0]
        if base_name(analysis) in SECTIONS:
            path.unlink()


@transaction.atomic
def queue_report(study: Study, others: Sequence[Study], options: Options) -> Report:
    """Asking again for one that is being made gives that one."""
    study.lock()
    written = json.loads(json.dumps(asdict(options)))
    for report in study.reports.filter(jobs__kind=JOB_KIND, jobs__status=Job.Status.ACTIVE):
        if report.options == written and set(report.others.all()) == set(others):
            return report
    report = Report.objects.create(study=study, options=written)
    report.others.set(others)
    report.jobs.add(queue_job(JOB_KIND, f"Report on {study.slug}", [{"report_id": report.pk}]))
    return report


def prediction_jobs(job: Job) -> QuerySet[Job]:
    """Those that a report's job has queued."""
    return jobs_beside([job]).exclude(kind=JOB_KIND)


def jobs_beside(jobs: Sequence[Job]) -> QuerySet[Job]:
    """All jobs of the reports that these belong to."""
    links = Report.jobs.through.objects
    reports = links.filter(job__in=jobs).values("report")
    return Job.objects.filter(pk__in=links.filter(report__in=reports).values("job")).order_by("pk")


@receiver(pre_delete, sender=Report)
def _cancel_jobs(instance: Report, **_: Any) -> None:
    """A report goes with its study, and when somebody in it is erased."""
    for job in instance.jobs.all():
        cancel_job(job)


@receiver([erasing, erased])
def _delete_reports(study: Study, **_: Any) -> None:
    delete_in_portions(Report.objects.filter(Q(study=study) | Q(others=study)), 1)


def make_report(*, report_id: int) -> None:
    """Queue the missing predictions, and come back when they are there."""
    report = Report.objects.filter(pk=report_id).first()
    if not report:
        return
    predictions = report.jobs.exclude(kind=JOB_KIND)
    stopped = predictions.filter(status__in=[Job.Status.FAILED, Job.Status.CANCELLED]).first()
    if stopped:
        raise CannotFinish(f"It needs job {stopped.pk} ({stopped}), which is {stopped.status}.")
    if predictions.filter(status=Job.Status.ACTIVE).exists():
        raise NotYet
    options = Options(**report.options)
    try:
        options.find_raters()  # one may have been deleted since
        data = read_studies([report.study, *report.others.order_by("pk")], options)
    except InputError as error:
        raise CannotFinish(str(error)) from None
    # Predictions are queued only once, since a running study always needs more of them.
    # Those that are then still missing are computed as they are read.
    jobs = [] if predictions.exists() else queue_missing(data, options)
    if jobs:
        report.jobs.add(*jobs)
        require_active()
        raise NotYet
    archive = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        write_files(data, options, Path(folder))
        zip_folder(Path(folder), archive)
    Report.objects.filter(pk=report_id).update(archive=archive.getvalue())
