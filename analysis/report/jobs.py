"""A report as a job, which first waits for the jobs that make its predictions."""

import io
import json
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from analysis.models import Report
from analysis.report.making import Options, queue_missing, read_studies, write_files
from experiments.models import Study
from experiments.recruiting.erasure import erased, erasing
from groundwork.errors import InputError
from groundwork.folders import zip_folder
from groundwork.jobs.models import Job
from groundwork.jobs.queue import CannotFinish, NotYet, cancel_job, queue_job
from groundwork.jobs.running import require_active
from groundwork.portions import delete_in_portions

JOB_KIND = "report"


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
