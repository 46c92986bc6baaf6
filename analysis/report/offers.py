"""The report's section on when a player accepts a draw."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.report.estimates import PERCENT, PLAIN, in_words
from analysis.report.figures import panels
from analysis.report.legend import PALETTE, Legend
from analysis.report.section import Drawing, Papers, Section
from analysis.report.standings import (
    count_of,
    rows_of,
)
from games.drawing import INK
from modeling.statistics.findings import PEOPLE, Findings

_STEP = 0.1  # of payoff, which runs from -0.5 to 0.5


def acceptance(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 2.8)
    colour = legend.colour("intuitive")
    axis.vlines(table.payoff, 100 * table.low, 100 * table.high, color=colour, linewidth=1.2)
    axis.plot(table.payoff, 100 * table.value, "o", color=colour, markersize=5, clip_on=False)
    for row in table.itertuples():
        point = (row.payoff, 100 * row.value)
        axis.annotate(f"n = {row.offers}", point, (5, 2), textcoords="offset points", size=7)
    axis.set(
        xlabel="The receiver's expected payoff from playing on (bonus of 0.5)",
        ylabel="Offers accepted (%)",
        xlim=(-0.55, 0.6),
        ylim=(0, 105),
    )


def boundary(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 3.2)
    with_fun = table.fun.notna().all()
    height = table.fun if with_fun else table.fate
    for fate, marker, colour in (("accepted", "o", PALETTE[0]), ("declined", "x", PALETTE[5])):
        chosen = table.fate == fate
        style = {"marker": marker, "color": colour, "label": fate.capitalize()}
        axis.scatter(table.value_of_continuing[chosen], height[chosen], s=16, alpha=0.6, **style)
    line: dict[str, Any] = {"color": INK, "linestyle": "--", "label": "Even chances"}
    if with_fun:
        ends = table.sort_values("fun").iloc[[0, -1]]
        axis.plot(ends.boundary, ends.fun, **line)
    else:
        axis.axvline(table.boundary.iloc[0], **line)
    axis.set(
        xlabel="Expected value of continuing (payoff, at a bonus of 0.5)",
        ylabel="The game's mean fun (0 to 100)" if with_fun else "",
    )
    figure.legend(loc="outside upper center", ncols=3)


def _by_payoff(found: Findings, legend: Legend) -> Iterator[str]:
    """Random's self-play is in the table alone, since nobody is thought to imagine it."""
    for agent, row in rows_of(found, "log_odds_payoff").items():
        if agent == "random":
            continue
        odds = {name: math.exp(_STEP * getattr(row, name)) for name in ("value", "low", "high")}
        size = (
            f"{_STEP} more payoff in {legend.name(agent)}'s self-play multiplies the odds of "
            f"accepting by {in_words(row._replace(**odds), PLAIN)}"
        )
        if math.isnan(row.low):
            yield f"In too few data for an interval, {size}."
        elif row.low <= 0 <= row.high:
            yield f"No effect of the prospects of playing on is shown: {size}."
        else:
            how = "less" if row.high < 0 else "more"
            yield f"A draw is accepted {how} often when playing on promises more: {size}."


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    share = in_words(rows_of(found, "share_accepted")[PEOPLE], PERCENT)
    yield f"Of {count_of(found, 'offers', 'answered offer')}, {share} were accepted."
    yield from _by_payoff(found, legend)
    for measure, what in (("length", "the moves that are left"), ("fun", "the game's fun")):
        row = rows_of(found, f"log_odds_{measure}").get("intuitive")
        if row is None or math.isnan(row.low):
            continue
        if row.low <= 0 <= row.high:
            yield f"No effect of {what} is shown."
        else:
            yield f"Acceptance {'rises' if row.low > 0 else 'falls'} with {what}."


SECTION = Section(
    "Draw offers",
    "Acceptance is regressed logistically on the receiver's expected payoff from playing on, at a "
    "bonus of 0.5, on the moves left, both as means of 40 simulated games, and on the game's "
    "zero-shot fun. Errors are clustered by pair and, from five games on, by game. An offer that "
    "lapsed is no answer; one row shows the slope of payoff if it counts as declined.",
    {
        "acceptance": Drawing(
            acceptance,
            "Answered offers, grouped by the Intuitive Gamer's self-play from their position, "
            "with 95% intervals.",
        ),
        "boundary": Drawing(boundary, "Each offer, with the Intuitive Gamer as the simulator."),
    },
    summarise=_summarise,
    headline=lambda found, legend: next(_by_payoff(found, legend), ""),
    measures={
        "log_odds_payoff": "Log odds per unit of payoff",
        "log_odds_length": "Log odds per move left",
        "log_odds_fun": "Log odds per point of fun",
        "log_odds_payoff_with_lapsed": "Log odds per unit of payoff, with lapsed as declined",
        "offers": "Answered offers",
    },
    papers=Papers(
        "The payoff and the moves left come from 6 of the 40 games. The intervals span 300 such "
        "draws, and so cover simulation noise alone. The standard errors treat offers as "
        "independent.",
        "(b|se)_.*",
        ("boundary",),
    ),
)
