"""The model's distribution at every stop."""

from django.db import transaction

from experiments.jobs import queue_unqueued
from experiments.models import Study
from experiments.watch.models import Stop
from modeling import parse_agent
from modeling.distributions import find_distributions
from modeling.models import Job

JOB_KIND = "predict_stops"


@transaction.atomic
def queue_stops(study: Study) -> list[Job]:
    """Return the jobs to wait for."""
    study.lock()
    stops = Stop.objects.filter(stimulus__study=study).exclude(distribution__agent=study.agent)
    stimuli = sorted(set(stops.values_list("stimulus", flat=True)))
    return queue_unqueued(study, JOB_KIND, "Move predictions", "stimulus_id", stimuli)


def predict_stops(*, stimulus_id: int) -> None:
    if stops := list(Stop.objects.filter(stimulus=stimulus_id)):  # unless it has been swapped
        agent = parse_agent(stops[0].stimulus.study.agent)
        found = find_distributions([stop.position for stop in stops], agent)
        for stop, distribution in zip(stops, found, strict=True):
            stop.distribution = distribution
        Stop.objects.bulk_update(stops, ["distribution"])
