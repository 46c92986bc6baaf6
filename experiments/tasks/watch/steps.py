"""The steps of a trial, and where in its match a step is."""

import math

from experiments.models import Step, Trial
from experiments.tasks.watch.models import Stimulus, Stop
from experiments.tasks.watch.settings import WatchSettings


def trial_steps(trial: Trial, settings: WatchSettings) -> list[Step]:
    """A `watch` step's wait lasts as long as its animation, so that nobody can skip ahead."""
    stimulus = trial.viewing.stimulus
    waits = [("read", settings.read_seconds)]
    for start, end in stretches(stimulus):
        waits.append(("watch", math.ceil((end - start) * settings.move_seconds)))
        if end < len(stimulus.cells):
            waits.append(("suggest", settings.suggest_seconds))
    if trial.condition:
        waits.append(("rate", 0))
    return [Step(name=name, trial=trial, wait_seconds=seconds) for name, seconds in waits]


def stimulus_at(step: Step) -> Stimulus:
    assert step.trial
    return step.trial.viewing.stimulus


def index_of(step: Step) -> int:
    """How many steps of the same name its trial has had."""
    return Step.objects.filter(trial=step.trial_id, name=step.name, number__lt=step.number).count()


def stop_at(step: Step) -> Stop:
    return stimulus_at(step).stops.all()[index_of(step)]


def stretches(stimulus: Stimulus) -> list[tuple[int, int]]:
    """For each stretch of the animation, the pieces on the board before it and after it."""
    ends = [stop.move - 1 for stop in stimulus.stops.all()]
    return list(zip([0, *ends], [*ends, len(stimulus.cells)], strict=True))
