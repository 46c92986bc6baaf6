from experiments.watch.models.answers import ClickEvent, Suggestion, Viewing
from experiments.watch.models.stimulus import Stimulus, Stop
from experiments.watch.models.study import WatchStudy

__all__ = ["ClickEvent", "Stimulus", "Stop", "Suggestion", "Viewing", "WatchStudy"]
