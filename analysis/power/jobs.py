"""A forecast as a job. The statistics are imported late, since they take seconds to load."""

import hashlib
import json
from dataclasses import asdict

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from analysis.models import Forecast
from analysis.power.request import Request
from experiments.design.files import describe
from experiments.models import Study
from groundwork.errors import InputError, Refused
from groundwork.jobs.models import Job
from groundwork.jobs.queue import CannotFinish, queue_job

JOB_KIND = "power"
KEPT = 5  # forecasts of a study


def design_digest(study: Study) -> str:
    written = json.dumps(describe(study), cls=DjangoJSONEncoder, sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()


@transaction.atomic
def queue_forecast(study: Study, request: Request, pilot: Study | None) -> None:
    """Pressing the button twice makes one."""
    study.lock()
    options = json.loads(json.dumps(asdict(request)))
    running = study.forecasts.filter(job__status=Job.Status.ACTIVE, results__isnull=True).first()
    if running and (running.options, running.pilot) == (options, pilot):
        return
    if running:
        raise Refused(
            "Another simulation of this study is running. Wait for it, or cancel its job."
        )
    forecast = study.forecasts.create(options=options, pilot=pilot)
    forecast.job = queue_job(JOB_KIND, f"Power of {study.slug}", [{"forecast_id": forecast.pk}])
    forecast.save(update_fields=["job"])
    study.jobs.add(forecast.job)


def make_forecast(*, forecast_id: int) -> None:
    from analysis.power.figures import figures_of
    from analysis.power.forecasting import Forecaster, read_pilot
    from analysis.power.wording import costs_table, general_notes, section_of, source_of_noise

    forecast = Forecast.objects.filter(pk=forecast_id).first()
    if not forecast:
        return
    study = forecast.study
    digest = design_digest(study)  # first, so that an edit during the work counts as a change
    try:
        pilot = read_pilot(forecast.pilot) if forecast.pilot else None
        forecaster = Forecaster(study, Request(**forecast.options), pilot)
        outlooks = forecaster.outlooks()
    except InputError as error:
        raise CannotFinish(str(error)) from None
    results = {
        "sections": [
            section_of(outlook, forecaster) | {"figures": figures_of(outlook)}
            for outlook in outlooks
        ],
        "noise": source_of_noise(outlooks),
        "costs": None if outlooks else costs_table(forecaster),
        "left_out": forecaster.left_out,
        "notes": general_notes(forecaster),
    }
    Forecast.objects.filter(pk=forecast_id).update(results=results, design=digest)
    newest = list(study.forecasts.filter(results__isnull=False).values_list("pk", flat=True)[:KEPT])
    study.forecasts.filter(pk__lt=min(newest, default=0)).delete()
