"""The report's section on who took part."""

from collections.abc import Iterator
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analysis.report.estimates import grid
from analysis.report.figures import WIDTH
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from games.drawing import INK
from modeling.statistics.findings import Findings
from modeling.statistics.sample import ANALYSED

_LINE = 0.14  # inches
_MOST_ARMS_DRAWN = 8


def _status(status: str) -> str:
    return status.replace("_", " ")


def _counts(flow: pd.DataFrame, column: str) -> pd.Series:
    return flow.groupby(column).participants.sum().sort_values(ascending=False, kind="stable")


def _boxes(flow: pd.DataFrame) -> list[list[str]]:
    """The lines of the three boxes: who took part, who was left out, and who is analysed."""
    left_out = flow[flow.fate != ANALYSED]
    analysed = flow[flow.fate == ANALYSED]
    arms = _counts(analysed[analysed.arm != ""], "arm").sort_index()
    parts = {
        "Took part": (flow, _counts(flow, "status").rename(_status)),
        "Left out": (left_out, _counts(left_out, "fate")),
        "Analysed": (analysed, arms if len(arms) <= _MOST_ARMS_DRAWN else {}),
    }
    boxes = []
    for title, (rows, counts) in parts.items():
        lines = [f"{title}: {rows.participants.sum():,}"]
        for words, count in counts.items():
            lines += fill(f"{words}: {count:,}", 34, subsequent_indent="  ").splitlines()
        boxes.append(lines)
    return boxes


def _draw_flow(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A row of boxes for each study."""
    studies = {study: _boxes(flow) for study, flow in table.groupby("study", sort=False)}
    heights = [0.5 + _LINE * max(map(len, boxes)) for boxes in studies.values()]
    figure.set_size_inches(WIDTH, sum(heights))
    axes = figure.subplots(len(studies), height_ratios=heights, squeeze=False).ravel()
    for axis, (study, boxes) in zip(axes, studies.items(), strict=True):
        axis.set_title(study, loc="left", weight="bold")
        axis.set(xlim=(0, 2.85), ylim=(0, 1))
        axis.set_axis_off()
        for place, lines in enumerate(boxes):
            _draw_box(axis, place, lines)


def _draw_box(axis: Axes, left: int, lines: list[str]) -> None:
    right = left + 0.85
    axis.fill([left, right, right, left], [0, 0, 1, 1], fill=False, color=INK, clip_on=False)
    words: dict[str, Any] = {"textcoords": "offset points", "va": "top", "parse_math": False}
    axis.annotate(lines[0], (left, 1), (5, -5), weight="bold", **words)
    axis.annotate("\n".join(lines[1:]), (left, 1), (5, -16), size=7, **words)
    if left:
        arrow = {"arrowstyle": "->", "color": INK}
        axis.annotate("", (left, 0.5), (left - 0.15, 0.5), arrowprops=arrow)


def _tabulate(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    """Dropping out can differ between arms, which biases a contrast."""
    for study, flow in found.tables["flow"].groupby("study", sort=False):
        if flow.arm.nunique() > 1:
            yield grid(f"The flow of {study}, by arm.", _cells_by_arm(flow))


def _cells_by_arm(flow: pd.DataFrame) -> Iterator[tuple[str, str, tuple[str, str]]]:
    for arm, rows in flow.groupby("arm"):
        counts = {"Took part": rows.participants.sum()}
        for status in _counts(flow, "status").index:
            counts[_status(status).capitalize()] = rows.participants[rows.status == status].sum()
        counts["Analysed"] = rows.participants[rows.fate == ANALYSED].sum()
        for title, count in counts.items():
            yield arm or "No arm yet", title, (f"{count:,}", "")


SECTION = Section(
    "Participants",
    "Taking part begins with consent. Somebody is analysed if they are not excluded and gave at "
    "least one answer or move, also if they then dropped out. One analysis may use fewer, and its "
    "section says how many.",
    {"flow": Drawing(_draw_flow, "The flow of participants, up to the analysis.")},
    measures={"consented": "Took part"},
    listed={"traits": "Those who are analysed, by the recruiter's data and their own answers."},
    tabulate=_tabulate,
)
