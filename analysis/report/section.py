"""The form of a report's section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analysis.report.figures import Name
from modeling.statistics.findings import Findings


class Drawing(NamedTuple):
    draw: Callable[..., None]
    caption: str


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    drawings: dict[str, Drawing]  # by table
    listed: dict[str, str] = field(default_factory=dict)  # tables to print, with their captions
    tabulated: bool = True  # False if the listed tables show the results better
    # For a section that words its own sentences and tables, with the report's names of agents.
    summarise: Callable[[Findings, Name], Iterable[str]] = lambda *_: ()
    tabulate: Callable[[Findings, Name], Iterable[dict[str, Any]]] = lambda *_: ()
