"""The steps of a trial, and where in its match a step is."""

import math
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from experiments.models import Step, Study, Trial
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.settings import WatchSettings
from groundwork.queries import prepared


@dataclass(frozen=True)
class Place:
    """Where in its match a step is."""

    stimulus: Stimulus
    index: int  # how many steps of the same name its trial has had

    @property
    def stop(self) -> Stop:
        return self.stimulus.stops.all()[self.index]


def place_of(step: Step) -> Place:
    assert step.trial_id
    so_far = _stimulus_of_each(step.trial_id, step.name, step.number)
    return Place(_stimulus(step.participant.study, so_far[0]), len(so_far) - 1)


@prepared
def _stimulus_of_each(trial_id: int, name: str, up_to: int) -> QuerySet[Any, int]:
    steps = Step.objects.filter(trial=trial_id, name=name, number__lte=up_to)
    return steps.order_by().values_list("trial__viewing__stimulus", flat=True)


def _stimulus(study: Study, pk: int) -> Stimulus:
    def read() -> Stimulus:
        return Stimulus.objects.select_related("game").prefetch_related("stops").get(pk=pk)

    return study.recall(("stimulus", pk), read)


def trial_steps(study: Study, trial: Trial, settings: WatchSettings) -> list[Step]:
    """A `watch` step's wait lasts as long as its animation, so that nobody can skip ahead."""
    stimulus = _stimulus(study, trial.viewing.stimulus_id)
    waits = [("read", settings.read_seconds)]
    for start, end in stretches(stimulus):
        waits.append(("watch", math.ceil((end - start) * settings.move_seconds)))
        if end < len(stimulus.cells):
            waits.append(("suggest", settings.suggest_seconds))
    if trial.condition:
        waits.append(("rate", 0))
    return [Step(name=name, trial=trial, wait_seconds=seconds) for name, seconds in waits]


def stretches(stimulus: Stimulus) -> list[tuple[int, int]]:
    """For each stretch of the animation, the pieces on the board before it and after it."""
    ends = [stop.move - 1 for stop in stimulus.stops.all()]
    return list(zip([0, *ends], [*ends, len(stimulus.cells)], strict=True))
