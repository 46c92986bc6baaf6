"""Where in its match a step is."""

from experiments.models import Step
from experiments.tasks.watch.models import Stimulus, Stop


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
