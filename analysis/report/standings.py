"""Agents side by side, each with an estimate and its interval: in words, and as figures."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from analysis.report.estimates import Unit, by_sign, in_words, listed
from analysis.report.figures import WIDTH, panels
from analysis.report.legend import Legend
from games.codes import abridged
from games.drawing import GRID, INK
from modeling.statistics.findings import ALL, PEOPLE, Findings

_MOST_NAMED = 130  # games on one axis
_PLACES = ("is ahead of", "is behind", "cannot be told apart from")


def rows_of(found: Findings, measure: str) -> dict[str, Any]:
    """By agent."""
    results = found.results
    return {row.agent: row for row in results[results.measure == measure].itertuples()}


def count_of(found: Findings, measure: str, noun: str) -> str:
    """Such as "41 games"."""
    count = found.value(ALL, measure)
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def in_sentence(agent: str, legend: Legend) -> str:
    """An agent's name, for the middle of a sentence."""
    if agent != PEOPLE:
        return legend.name(agent)
    return "people" if legend.people == "People" else "simulated participants"


def each_in_words(rows: Mapping[str, Any], legend: Legend, unit: Unit) -> str:
    parts = [f"{in_words(row, unit)} for {in_sentence(name, legend)}" for name, row in rows.items()]
    return listed(parts)


def verdicts(found: Findings, measure: str, legend: Legend, unit: Unit, what: str) -> Iterator[str]:
    """The paired differences that have an interval, grouped by sign. `what` names the measure."""
    rivals: dict[str, list[str]] = {place: [] for place in _PLACES}
    for pair, row in rows_of(found, measure).items():
        first, second = (in_sentence(name, legend) for name in pair.split(" - ", 1))
        if not math.isnan(row.low):
            rivals[by_sign(row, *_PLACES)].append(f"{second} ({in_words(row, unit)})")
    for place, named in rivals.items():
        if named:
            yield f"In {what}, {first} {place} {listed(named)}."


def _draw_point(axis: Axes, row: Any, place: float, legend: Legend) -> None:
    """With its interval. A difference has no agent's colour."""
    is_difference = " - " in row.agent
    colour = INK if is_difference else legend.colour(row.agent)
    marker = "|" if is_difference else legend.marker(row.agent)
    axis.hlines(place, row.low, row.high, color=colour, linewidth=1.2)
    axis.plot(row.value, place, marker=marker, color=colour, markersize=5, clip_on=False)


def standings(
    figure: Figure,
    table: pd.DataFrame,
    legend: Legend,
    *,
    labels: Mapping[str, str],
    limits: tuple[float, float] | None = None,
) -> None:
    """A panel for each measure that has a label, and a line for each agent."""
    groups = [(table[table.measure == measure], label) for measure, label in labels.items()]
    groups = [(rows, label) for rows, label in groups if len(rows)]
    height = 0.8 + 0.25 * max(len(rows) for rows, _ in groups)
    axes = panels(figure, len(groups), height)
    for axis, (rows, label) in zip(axes, groups, strict=True):
        for place, row in enumerate(rows.itertuples()):
            _draw_point(axis, row, place, legend)
        names = [legend.name(agent).replace(" less ", "\nless ") for agent in rows.agent]
        axis.set_yticks(range(len(rows)), names)
        axis.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
        if limits:
            axis.set_xlim(limits)
        else:
            axis.axvline(0, color=GRID, linewidth=0.8, zorder=0)
            axis.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))


def by_game(
    figure: Figure,
    table: pd.DataFrame,
    legend: Legend,
    *,
    label: str,
    limits: tuple[float, float] | None = None,
) -> None:
    """A panel an agent, and a line a game, in the order of the first agent's values."""
    groups = list(table.groupby("agent", sort=False))
    games = groups[0][1].sort_values("value").game
    places = np.arange(len(games))
    height = 0.9 + 0.135 * min(len(games), _MOST_NAMED)
    axes = panels(figure, len(groups), height, columns=4, sharex=True, sharey=True)
    figure.set_figwidth(WIDTH)
    for axis, (agent, rows) in zip(axes, groups, strict=True):
        rows = rows.set_index("game").loc[games]
        colour = legend.colour(agent)
        axis.hlines(places, rows.low, rows.high, color=colour, linewidth=0.8)
        axis.plot(rows.value, places, legend.marker(agent), color=colour, clip_on=False)
        axis.set(title=legend.name(agent), ylim=(-0.7, len(games) - 0.3))
        axis.grid(axis="y")
        if limits:
            axis.set_xlim(limits)
        else:
            axis.axvline(0, color=INK, linewidth=0.6, zorder=0)
    if len(games) <= _MOST_NAMED:
        axes[0].set_yticks(places, [abridged(game) for game in games])
    else:
        axes[0].set(yticks=[], ylabel="Games, in order")
    figure.supxlabel(label)
