"""What an analysis returns."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from games.display import paragraph
from modeling.statistics.display import listing, results_html

if TYPE_CHECKING:  # it loads statsmodels, which is slow
    from modeling.statistics.clustered import Estimate

# These stand in the place of an agent.
PEOPLE = "people"  # for the participants' figures
ALL = "all"  # for counts of the data
COLUMNS = ["agent", "measure", "value", "low", "high"]


class CannotEstimate(ValueError):
    """The data do not allow this analysis. The message says why."""


@dataclass
class Findings:
    """Numbers, the tables behind them, and remarks. A number that is undefined is never kept."""

    rows: list[tuple[str, str, float, float | None, float | None]] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    undefined: list[tuple[str, str]] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)  # the answer, in sentences
    subject: str = ""  # whose data these are, for a title: "block “matches”"

    def add(
        self, agent: object, measure: str, value: float, spread: np.ndarray | None = None
    ) -> None:
        """`spread` holds replicates, whose middle 95% is the interval."""
        if not math.isfinite(value):
            self.undefined.append((str(agent), measure))
            return
        usable = _usable(spread) if spread is not None else None
        low = high = None
        if usable is not None:
            low, high = np.percentile(usable, [2.5, 97.5]).tolist()
        self.rows.append((str(agent), measure, float(value), low, high))

    def add_interval(
        self, agent: object, measure: str, value: float, low: float, high: float
    ) -> None:
        """A value whose interval is undefined is kept without one."""
        if math.isfinite(value) and math.isfinite(high - low):
            self.rows.append((str(agent), measure, float(value), float(low), float(high)))
        else:
            self.add(agent, measure, value)

    def add_estimate(self, agent: object, measure: str, estimate: "Estimate") -> None:
        self.add_interval(agent, measure, estimate.value, estimate.low, estimate.high)

    def add_mean(self, agent: object, measure: str, replicates: np.ndarray) -> None:
        usable = _usable(replicates)
        self.add(agent, measure, math.nan if usable is None else usable.mean(), replicates)

    def value(self, agent: str, measure: str) -> float:
        return {row[:2]: row[2] for row in self.rows}[agent, measure]

    @property
    def results(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[2:], float))

    def tabulate(self, name: str, *measures: str) -> None:
        """Make a table of some results, if there are any."""
        results = self.results
        chosen = results[results.measure.isin(measures)]
        if len(chosen):
            self.tables[name] = chosen

    def __repr__(self) -> str:
        return f"<Findings: {len(self.rows)} results, tables {list(self.tables)}>"

    def _repr_html_(self) -> str:
        undefined = [f"{measure} of {agent}" for agent, measure in self.undefined]
        return (
            "".join(map(paragraph, self.summary))
            + results_html(self.rows)
            + "".join(map(paragraph, self.notes))
            + listing("Cannot be estimated", undefined)
            + listing("Tables", list(self.tables))
        )


def _usable(replicates: np.ndarray) -> np.ndarray | None:
    """A few undefined replicates are dropped. Dropping many would bias the rest."""
    finite = replicates[np.isfinite(replicates)]
    return finite if len(finite) >= max(1, 0.9 * len(replicates)) else None
