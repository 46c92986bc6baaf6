"""Two small figures for each aim, which stand side by side or, on a phone, one above the other."""

import base64
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from analysis.power.forecasting import Outlook
from analysis.power.wording import WANTED, interval_of, names_of
from analysis.report.legend import PALETTE
from analysis.report.rendering import Sketch, render
from games.drawing import INK
from modeling.statistics.power.aims import Contrast
from modeling.statistics.power.prospects import Prospect

_Figures = Callable[[Prospect], tuple[float, float, float]]  # a value and its two ends
_BESIDE = 1.07  # how far the mark for twice the games stands from that for the design


def figures_of(outlook: Outlook) -> list[dict[str, str]]:
    if not any(prospect.has_interval for prospect in outlook.prospects):
        return []
    drawings = {
        "The chance by the number of people, with the simulation's error.": _chances,
        "The expected estimate and its 95% interval, by the number of people.": _intervals,
    }
    figures = []
    for caption, draw in drawings.items():
        svg = render(Sketch(partial(draw, outlook=outlook), simulated=True))[".svg"]
        figures.append({"caption": caption, "svg": base64.b64encode(svg).decode()})
    return figures


def _chances(figure: Figure, outlook: Outlook) -> None:
    axis = _by_people(figure, outlook, lambda at: (at.chance, at.chance_low, at.chance_high))
    axis.axhline(WANTED, color=INK, linewidth=0.6, linestyle="--")
    axis.yaxis.set_major_formatter(PercentFormatter(1))
    is_contrast = isinstance(outlook.aim, Contrast)
    label = "Chance of finding it" if is_contrast else "Chance of telling apart"
    axis.set(ylim=(-0.03, 1.03), ylabel=label)


def _intervals(figure: Figure, outlook: Outlook) -> None:
    aim = outlook.aim
    axis = _by_people(figure, outlook, partial(interval_of, aim))
    axis.set_ylabel(names_of(aim).measure)
    if isinstance(aim, Contrast):
        axis.axhline(int(aim.question.measure.is_time), color=INK, linewidth=0.6, linestyle="--")


def _by_people(figure: Figure, outlook: Outlook, figures: _Figures) -> Axes:
    figure.set_size_inches(3.2, 2.6)
    axis = figure.subplots()

    def add(prospects: list[Prospect], shift: float, **style: Any) -> None:
        shown = [prospect for prospect in prospects if prospect.has_interval]
        value, low, high = np.transpose(list(map(figures, shown)))
        people = [shift * prospect.people for prospect in shown]
        bars = np.maximum([value - low, high - value], 0)
        axis.errorbar(people, value, bars, markersize=4, capsize=2, **style)

    add(outlook.prospects, 1, color=PALETTE[0], marker="o", label="This design")
    more_games = outlook.with_twice_the_games
    if more_games and more_games.has_interval:
        add([more_games], _BESIDE, color=PALETTE[5], marker="s", label="Twice the games")
        figure.legend(loc="outside upper center", ncols=2)
    sizes = [prospect.people for prospect in outlook.prospects]
    axis.set(xscale="log", xlim=(sizes[0] / 1.3, sizes[-1] * 1.3), xlabel="People")
    axis.set_xticks(sizes, [f"{people:,}" for people in sizes])
    axis.xaxis.set_minor_locator(NullLocator())
    return axis
