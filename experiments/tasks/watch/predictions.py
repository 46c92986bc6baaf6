"""The model's distribution at every stop."""

from django.db import transaction

from experiments.models import Study
from experiments.predictions.queueing import queue_unqueued, storing_for
from experiments.tasks.watch.models import Stop
from groundwork.jobs.models import Job
from groundwork.jobs.queue import NotYet
from modeling import parse_agent
from modeling.distributions import find_distributions, run_of

JOB_KIND = "predict_stops"


@transaction.atomic
def queue_stops(study: Study) -> list[Job]:
    """Return the jobs to wait for."""
    study.lock()
    run = run_of(parse_agent(study.agent), study.model_seed)
    done = Stop.objects.filter(distribution__agent=study.agent, distribution__seed=run)
    stops = Stop.objects.filter(stimulus__block__study=study).exclude(pk__in=done)
    stimuli = sorted(set(stops.values_list("stimulus", flat=True)))
    return queue_unqueued(study, JOB_KIND, "Move predictions", "stimulus_id", stimuli)


def predict_stops(*, stimulus_id: int) -> None:
    stops = list(Stop.objects.filter(stimulus=stimulus_id))
    if not stops:  # the stimulus has been removed
        return
    study = stops[0].stimulus.study
    positions = [stop.position for stop in stops]
    found = find_distributions(positions, parse_agent(study.agent), seed=study.model_seed)
    for stop, distribution in zip(stops, found, strict=True):
        stop.distribution = distribution
    with storing_for(study):
        if not Stop.objects.bulk_update(stops, ["distribution"]):
            raise NotYet  # the stimulus has been swapped meanwhile, and has other stops
