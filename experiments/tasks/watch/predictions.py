"""The model's distribution at every stop."""

from collections.abc import Sequence

from django.db import transaction

from experiments.models import Study
from experiments.predictions.queueing import queue_unqueued, storing_for
from experiments.tasks.watch.models import Stop
from games import parse_code
from groundwork.jobs.models import Job
from groundwork.jobs.queue import NotYet
from modeling import parse_agent
from modeling.distributions import distribution_ids, run_of
from modeling.simulation import batch_size

JOB_KIND = "predict_stops"
_MOST_STIMULI_A_CHUNK = 30
_LARGE_GAME = parse_code("25x25, 5")


@transaction.atomic
def queue_stops(study: Study) -> list[Job]:
    """Return the jobs to wait for."""
    study.lock()
    agent = parse_agent(study.agent)
    run = run_of(agent, study.model_seed)
    done = Stop.objects.filter(distribution__agent=study.agent, distribution__seed=run)
    stops = Stop.objects.filter(stimulus__block__study=study).exclude(pk__in=done)
    stimuli = sorted(set(stops.values_list("stimulus", flat=True)))
    # A stimulus's three stops take no longer than a game on the largest board.
    size = min(_MOST_STIMULI_A_CHUNK, batch_size(_LARGE_GAME, agent, agent))
    title = "Move predictions"
    return queue_unqueued(study, JOB_KIND, title, "stimulus_id", stimuli, per_chunk=size)


def predict_stops(*, stimulus_id: int, others: Sequence[int] = ()) -> None:
    """The others are further stimuli of its study."""
    wanted = Stop.objects.filter(stimulus__in=[stimulus_id, *others])
    stops = list(wanted.select_related("stimulus__game"))
    if not stops:  # the stimuli have been removed
        return
    study = stops[0].stimulus.study
    positions = [stop.position for stop in stops]
    found = distribution_ids(positions, parse_agent(study.agent), seed=study.model_seed)
    for stop, distribution_id in zip(stops, found, strict=True):
        stop.distribution_id = distribution_id
    with storing_for(study):
        if Stop.objects.bulk_update(stops, ["distribution"]) < len(stops):
            raise NotYet  # a stimulus has been swapped meanwhile, and has other stops
