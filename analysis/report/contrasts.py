"""The report's section on contrasts, and its two figures."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter, LogLocator, MaxNLocator

from analysis.report.figures import WIDTH, panels
from analysis.report.legend import MARKERS, PALETTE, Legend
from analysis.report.section import Drawing, Section
from games.drawing import INK
from modeling.statistics.findings import ALL, Findings

_MOST_PANELS = 12
_MOST_CONTRASTS = 36
_PLAIN: dict[str, Any] = {"parse_math": False}  # for researchers' own names


def means(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A panel a measure, with the blocks along it and a series for each arm or place."""
    groups = list(table.group.unique())
    measures = list(table.groupby(["study", "measure"], sort=False))[:_MOST_PANELS]
    columns = 2 if len(measures) == 4 else 3
    axes = panels(figure, len(measures), 2.05, columns)
    figure.set_figheight(figure.get_figheight() + 0.4 + 0.15 * (len(groups) // 4))
    marks = {}
    for axis, ((study, measure), rows) in zip(axes, measures, strict=True):
        blocks = list(rows.block.unique())
        present = list(rows.group.unique())
        for group, series in rows.groupby("group", sort=False):
            index = groups.index(group)
            shift = 0.6 * ((present.index(group) + 0.5) / len(present) - 0.5)
            marks[group] = axis.errorbar(
                series.block.map(blocks.index) + shift,
                series["mean"],
                [series["mean"] - series.low, series.high - series["mean"]],
                color=PALETTE[index % len(PALETTE)],
                marker=MARKERS[index % len(MARKERS)],
                markersize=4,
                linestyle="",
            )
        axis.set_title(fill(f"{study}: {measure}" if study else measure, 34), **_PLAIN)
        axis.set_xticks(range(len(blocks)), blocks, rotation=30 if len(blocks) > 3 else 0, **_PLAIN)
        axis.set_xlim(-0.5, len(blocks) - 0.5)
        axis.set(xlabel="Block", ylabel=f"Mean ({rows.units.iloc[0]})")
        axis.yaxis.set_major_locator(MaxNLocator(5))
    if len(marks) > 1:
        box = figure.legend(marks.values(), marks.keys(), loc="outside upper center", ncols=4)
        for text in box.get_texts():
            text.set(**_PLAIN)


def differences(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A forest plot for each measure, on its own scale. What was planned or found comes first."""
    measures = [rows for _, rows in table.groupby("measure", sort=False)]
    measures.sort(key=lambda rows: (not rows.planned.any(), not rows.reported.any()))
    planned_first = pd.concat(measures[:_MOST_PANELS]).sort_values(
        "planned", ascending=False, kind="stable"
    )
    shown = planned_first.head(_MOST_CONTRASTS)
    measures = [rows for _, rows in shown.groupby("measure", sort=False)]
    figure.set_size_inches(WIDTH, 0.2 + 0.65 * len(measures) + 0.17 * len(shown))
    heights = [len(rows) for rows in measures]
    axes = figure.subplots(len(measures), height_ratios=heights, squeeze=False).ravel()
    for axis, rows in zip(axes, measures, strict=True):
        _forest(axis, rows)


def _forest(axis: Axes, rows: pd.DataFrame) -> None:
    is_ratio = rows.scale.iloc[0] == "ratio"
    heights = np.arange(len(rows))
    colours = np.where(rows.reported, PALETTE[0], "#666666").tolist()
    faces = np.where(rows.reported, PALETTE[0], "white")
    axis.axvline(1 if is_ratio else 0, color=INK, linewidth=0.6, linestyle="--")
    axis.hlines(heights, rows.low, rows.high, colors=colours)
    axis.scatter(rows.estimate, heights, s=18, c=faces, edgecolors=colours, zorder=3)
    labels = rows.contrast.where(~rows.planned, "Planned: " + rows.contrast)
    axis.set_yticks(heights, labels, **_PLAIN)
    for label, is_planned in zip(axis.get_yticklabels(), rows.planned, strict=True):
        label.set_fontweight("bold" if is_planned else "normal")
    axis.tick_params(axis="y", length=0)
    axis.spines.left.set_visible(False)
    axis.set_ylim(len(rows) - 0.4, -0.6)
    axis.set_xlabel("Ratio" if is_ratio else f"Difference ({rows.units.iloc[0]})", labelpad=1)
    axis.set_title(rows.measure.iloc[0], loc="left", pad=3, **_PLAIN)
    # No difference is in the middle, so that the panels' dashed lines align.
    ends = rows[["low", "high"]].to_numpy()
    if not is_ratio:
        reach = 1.05 * np.abs(ends).max()
        axis.set_xlim(-reach, reach)
        return
    reach = np.exp(1.05 * np.abs(np.log(ends)).max())
    axis.set(xscale="log", xlim=(1 / reach, reach))
    axis.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if reach > 2 else MaxNLocator(6))
    axis.xaxis.set_major_formatter(FormatStrFormatter("%g"))
    axis.minorticks_off()


def headline(found: Findings, legend: Legend) -> str:
    """Of the planned contrasts, if there are any."""
    table = found.tables["differences"]
    counts = {measure: value for agent, measure, value, *_ in found.rows if agent == ALL}
    if "planned_contrasts" in counts:
        family = "planned"
        count = int(counts["planned_contrasts"])
        table = table[table.planned]
    else:
        family = "exploratory"
        count = len(table)
    reported = table[table.reported].sort_values("p_holm")
    verb = "shows" if len(reported) <= 1 else "show"
    if count == 1:
        sentence = (
            f"The one {family} contrast shows {'a' if len(reported) else 'no clear'} difference."
        )
    else:
        sentence = (
            f"Of {count:,} {family} contrasts, {len(reported) or 'none'} {verb} a difference "
            "after Holm's correction."
        )
    if reported.empty:
        return sentence
    first = reported.iloc[0]
    lead = "It" if len(reported) == 1 else "The clearest"
    size = found.tables["listing"]["estimate [95%]"][first.name]
    return f"{sentence} {lead} is in “{first.measure}”, for {first.contrast}: {size}."


SECTION = Section(
    "Contrasts",
    "Each contrast compares means within games, of a value for each person, block and game. Its "
    "interval is a t interval with errors clustered by person, or by pair for partners, and from "
    "five games on also by game. With fewer, it holds for those games alone. Blocks are compared "
    "in the people who had both. Outliers stay in, since trimming would invent differences. The "
    "model is the Intuitive Gamer, and times are geometric means. Intervals are not corrected for "
    "the number of contrasts; p is, among the planned ones and among the exploratory ones apart.",
    {
        "means": Drawing(
            means,
            "Plain means by block, with 95% intervals over people or pairs, for up to "
            f"{_MOST_PANELS} measures.",
        ),
        "differences": Drawing(
            differences,
            f"Up to {_MOST_CONTRASTS} contrasts, with 95% intervals. A filled dot is a difference "
            "after Holm's correction. One that is not marked as planned is exploratory.",
        ),
    },
    listed={
        "listing": "Every contrast. “A vs B” is A less B, or for a time A over B. A star marks a "
        "difference."
    },
    tabulated=False,
    headline=headline,
)
