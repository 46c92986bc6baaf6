from experiments.tasks.watch.models.answers import ClickEvent, Suggestion, Viewing
from experiments.tasks.watch.models.stimulus import Stimulus, Stop
from experiments.tasks.watch.models.study import WatchStudy

__all__ = ["ClickEvent", "Stimulus", "Stop", "Suggestion", "Viewing", "WatchStudy"]
