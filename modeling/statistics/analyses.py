"""What all the analyses of one report have found, by their names."""

import re
from dataclasses import dataclass, field

import pandas as pd

from games.display import paragraph, table
from modeling.statistics.departures import Adherence
from modeling.statistics.display import folded
from modeling.statistics.findings import COLUMNS, Findings


@dataclass
class Analyses:
    findings: dict[str, Findings] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason
    judged_in: dict[str, str] = field(default_factory=dict)  # its key in `Data.judgements`
    notes: list[str] = field(default_factory=list)  # on the report as a whole
    agents: list[str] = field(default_factory=list)
    raters: list[str] = field(default_factory=list)
    plans: list[Adherence] = field(default_factory=list)  # one for each study

    @property
    def results(self) -> pd.DataFrame:
        rows = [(name, *row) for name, found in self.findings.items() for row in found.rows]
        return pd.DataFrame(rows, columns=["analysis", *COLUMNS])

    def __repr__(self) -> str:
        return f"<Analyses: findings {list(self.findings)}, skipped {list(self.skipped)}>"

    def _repr_html_(self) -> str:
        parts = [paragraph(note) for note in self.notes]
        for adherence in self.plans:
            parts += map(paragraph, [adherence.sentence, *adherence.departures])
        for name, found in self.findings.items():
            parts.append(folded(name, found._repr_html_()))
        if self.skipped:
            parts.append(table(["skipped", "reason"], self.skipped.items()))
        return "".join(parts)


def base_name(analysis: str) -> str:
    """Less the suffix that says whose judgements it is of: "payoff" for "payoff_after_play"."""
    return re.split("_after_|_in_", analysis)[0]
