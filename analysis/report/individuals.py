"""The report's sections on how people differ in the Intuitive Gamer's parameters."""

import math
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from analysis.report.estimates import (
    NATS,
    PERCENT,
    PLAIN,
    SIGNED_NATS,
    by_sign,
    cell,
    grid,
    in_words,
    listed,
    results_of,
)
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from games.drawing import GRID
from modeling.statistics.findings import ALL, Findings
from modeling.statistics.individuals import AGENT, FOLDS

_RELIABLE = 0.7  # the usual least for telling people apart
_MOSTLY_GUESSES = 0.8
_PARAMETERS = {
    "w_centre": "Centre weight",
    "w_connect": "Connect weight",
    "w_block": "Block weight",
    "lapse": "Lapse rate",
}
_COLUMNS = {
    "group": ("Group", PLAIN),
    "typical": ("Typical person", PLAIN),
    "spread": ("Spread (log or logit)", PLAIN),
    "reliability": ("Reliability", PLAIN),
    "recovery_r": ("Recovery: r", PLAIN),
    "recovery_coverage": ("Recovery: intervals that cover", PERCENT),
}
_SCORES = {
    "held_out_log_likelihood_group": ("Knowing only the group", NATS),
    "held_out_log_likelihood_own": ("Knowing the person too", NATS),
    "held_out_gain": ("Gain", SIGNED_NATS),
}


def _headline(found: Findings, legend: Legend) -> str:
    gain = results_of(found)[AGENT, "held_out_gain"]
    verdict = by_sign(gain, "helps", "makes it harder", "does not clearly help")
    return (
        f"Knowing a participant's other moves {verdict} to predict their held-out ones: the "
        f"log-likelihood of a move changes by {in_words(gain, SIGNED_NATS)}."
    )


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    yield _headline(found, legend)
    yield _about_the_group(found)
    results = results_of(found)
    reliabilities = {
        words.lower(): results[AGENT, f"reliability_{name}"] for name, words in _PARAMETERS.items()
    }
    parts = [f"{in_words(row, PLAIN)} for the {words}" for words, row in reliabilities.items()]
    yield (
        f"With a median of {found.value(ALL, 'median_moves_a_person'):.0f} moves each, the "
        f"estimates' reliability across a participant's games is {listed(parts)}."
    )
    unreliable = [words for words, row in reliabilities.items() if row.low < _RELIABLE]
    if unreliable:
        yield (
            f"Ranking participants takes a reliability of {_RELIABLE}, which is not shown for the "
            f"{listed(unreliable)}."
        )


def _about_the_group(found: Findings) -> str:
    results = results_of(found)
    lapse = results[AGENT, "group_lapse"]
    if lapse.value > _MOSTLY_GUESSES:
        return (
            f"The group's lapse rate is {in_words(lapse, PLAIN)}. So most moves are fitted as "
            "guesses, and say little about the weights."
        )
    group = [
        f"a {words.lower()} of {in_words(results[AGENT, f'group_{name}'], PLAIN)}"
        for name, words in _PARAMETERS.items()
    ]
    return f"The group is fitted best by {listed(group)}. The paper's weights are all 1."


def _tabulate(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    results = results_of(found)
    yield grid(
        "The log-likelihood of a held-out move.",
        (
            (legend.name(AGENT), words, cell(results[AGENT, measure], unit))
            for measure, (words, unit) in _SCORES.items()
        ),
    )
    yield grid(
        "The group has one set of parameters for all moves. The typical person is the median.",
        (
            (words, column, cell(results[AGENT, f"{measure}_{name}"], unit))
            for name, words in _PARAMETERS.items()
            for measure, (column, unit) in _COLUMNS.items()
        ),
    )


def _by_parameter(figure: Figure, table: pd.DataFrame) -> Iterator[tuple[Any, pd.DataFrame]]:
    axes = panels(figure, len(_PARAMETERS), 2.1, columns=4)
    for index, (name, words) in enumerate(_PARAMETERS.items()):
        axes[index].set_title(f"({ascii_lowercase[index]}) {words}", loc="left")
        yield axes[index], table[table.parameter == name]


def _label_log_scale(axis: Axis, least: float, most: float) -> None:
    """Plain numbers, and few enough for a narrow panel."""
    decades = math.log10(most / least)
    steps = (1,) if decades > 2.2 else (1, 3) if decades > 1.4 else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps, numticks=5 if decades > 2.2 else 10))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def _draw_people(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    colour = legend.colour(AGENT)
    for axis, rows in _by_parameter(figure, table):
        rows = rows.sort_values("value")
        ranks = np.arange(1, len(rows) + 1)
        width = min(1, 80 / len(rows))
        axis.vlines(ranks, rows.low, rows.high, color=colour, alpha=0.35, linewidth=width)
        axis.plot(ranks, rows.value, ".", color=colour, markersize=2 + 2 * width)
        axis.set(yscale="log", xticks=[1, len(rows)])
        _label_log_scale(axis.yaxis, rows.low.min(), rows.high.max())
    figure.supxlabel(f"{legend.people}, in the order of each panel's estimate")
    figure.supylabel("Estimate (log scale)")


def _draw_recovery(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    for axis, rows in _by_parameter(figure, table):
        both = rows[["true", "fitted"]].to_numpy()
        limits = (both.min() / 1.2, both.max() * 1.2)
        axis.plot(limits, limits, color=GRID, linewidth=0.6, zorder=0)
        axis.scatter(rows.true, rows.fitted, s=6, alpha=0.5, color=legend.colour(AGENT), lw=0)
        axis.set(xscale="log", yscale="log", xlim=limits, ylim=limits, aspect=1)
        _label_log_scale(axis.xaxis, *limits)
        _label_log_scale(axis.yaxis, *limits)
    figure.supxlabel("A simulated person's true value (log scale)")
    figure.supylabel("Fitted value")


def _section(title: str) -> Section:
    return Section(
        title,
        "Each person gets the Intuitive Gamer's three weights, and a lapse rate at which they "
        "guess. The temperature only divides the weights, so it cannot be told apart from them and "
        "stays at 1. People's log weights and logit lapses are taken to be normal and independent, "
        "with a mean and spread that are fitted too (empirical Bayes, by importance sampling), "
        "so somebody with few moves stays near the mean. The spread also holds differences between "
        "their games and opponents, and its prior keeps it above 0 even if all are alike. "
        f"Each person's games are dealt into {FOLDS} folds, or their matches if they had one game, "
        "and each fold is scored by a fit without it, averaged "
        "over that person's posterior or over the fitted normal. Reliability is the correlation "
        "of fits to two halves of each person's games, stepped up to all of them. The recovery "
        "check draws people from the fitted normal, has them move in the same positions, and fits "
        "them again. It assumes the model and the spread, so it is a best case. The intervals of "
        "the gain and of the group allow for people and pairs, and for games if there are five.",
        {
            "people": Drawing(_draw_people, "Each person's estimate, with its 95% interval."),
            "recovery": Drawing(
                _draw_recovery,
                "The recovery check, with a dot for each simulated person. Dots on the line are "
                "recovered exactly. A flat cloud means that the moves say little.",
            ),
        },
        tabulated=False,
        summarise=_summarise,
        tabulate=_tabulate,
        headline=_headline,
    )


SECTIONS = {
    "individuals": _section("Individual differences"),
    "individuals_against_model": _section("Individual differences, against a model"),
}
