"""The form of a report's section."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analysis.report.legend import Legend
from modeling.statistics.findings import Findings


class Drawing(NamedTuple):
    draw: Callable[..., None]  # given a figure, a `table` and a `legend`
    caption: str


class Papers(NamedTuple):
    """The paper's own estimators, which the report shows under that name, after ours."""

    method: str
    measures: str  # a regular expression that matches the whole of each one's name
    tables: tuple[str, ...] = ()  # those of the section's drawings and listings that show them


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    drawings: dict[str, Drawing]  # by table
    listed: dict[str, str] = field(default_factory=dict)  # tables to print, with their captions
    tabulated: bool = True  # False if the listed tables show our results better
    # For a section that words its own sentences and tables.
    summarise: Callable[[Findings, Legend], Iterable[str]] = lambda *_: ()
    tabulate: Callable[[Findings, Legend], Iterable[dict[str, Any]]] = lambda *_: ()
    # One short sentence for the report's opening, which makes sense there alone; or none.
    headline: Callable[[Findings, Legend], str] = lambda *_: ""
    measures: dict[str, str] = field(default_factory=dict)  # words, if `measure_name` has none
    papers: Papers | None = None
