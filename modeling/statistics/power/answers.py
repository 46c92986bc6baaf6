"""What power asks of those who answer, whether they are the model or are like a pilot's people."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
import pandas as pd

from modeling.statistics.compared import ComparedMeasure

Draw = Callable[[np.random.Generator], np.ndarray]  # a value for each row of some trials


class Choices(NamedTuple):
    """A person's moves or clicks in each trial."""

    gain: np.ndarray  # the Intuitive Gamer's mean log-likelihood over chance
    lead: np.ndarray  # that less the rival's
    counts: np.ndarray


class Answers(Protocol):
    """Each method prepares for some trials, or raises `CannotEstimate` with the reason."""

    name: str  # of the pilot study, or empty for the model

    def sliders(self, trials: pd.DataFrame) -> Draw:
        """Columns for a win and a draw, or one for fun. The trials all ask the same."""

    def choices(self, trials: pd.DataFrame) -> Callable[[np.random.Generator], Choices]:
        """The trials are all of one task, which is play or watch."""

    def values(self, measure: ComparedMeasure, trials: pd.DataFrame) -> Draw:
        """With no difference between arms or blocks."""

    def share_excluded(self, *, from_judgements: bool) -> float:
        """Of those who are paid, how many the rules leave out altogether."""
