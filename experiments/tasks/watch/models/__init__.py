from experiments.tasks.watch.models.answers import ClickEvent, Suggestion, Viewing
from experiments.tasks.watch.models.stimulus import Stimulus, Stop

__all__ = ["ClickEvent", "Stimulus", "Stop", "Suggestion", "Viewing"]
