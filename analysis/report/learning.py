"""The report's sections on learning."""

import math
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any, NamedTuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.report import figures
from analysis.report.estimates import (
    PERCENT,
    PLAIN,
    POINTS,
    SIGNED,
    Cell,
    Unit,
    arm_title,
    cell,
    grid,
    in_words,
    listed,
)
from analysis.report.legend import MARKERS, PALETTE, Legend
from analysis.report.names import number
from analysis.report.section import Drawing, Section
from games.drawing import GRID, INK
from modeling.statistics.findings import Findings
from modeling.statistics.moves import GAIN
from modeling.statistics.parts import POOLED

_SIGNIFICANT = 0.05
_MOST_QUOTED = 3  # of trends that are not clear
_MOST_ARMS_DRAWN = len(PALETTE)


class _Wording(NamedTuple):
    title: str
    axis: str
    level: Unit = PERCENT
    change: Unit = POINTS
    change_in: str = " points"


_MEASURES = {
    "wins": _Wording("Wins", "Share of matches"),
    "losses": _Wording("Losses", "Share of matches"),
    "first_player_wins": _Wording("Wins of the first player", "Share of matches"),
    "draws": _Wording("Draws", "Share of matches"),
    "rung": _Wording("Rung of the ladder", "Mean rung", PLAIN, SIGNED, " rungs"),
    GAIN: _Wording("Likelihood under {agent}", "Nats above chance", PLAIN, SIGNED, ""),
    "missed_wins": _Wording("Missed wins", "Share of chances"),
    "missed_blocks": _Wording("Missed blocks", "Share of chances"),
    "seconds": _Wording("Time for a move", "Seconds", ("{:.1f} s", 1), ("{:+.1f}%", 100), ""),
}


def _title(row: Any, legend: Legend) -> str:
    return _MEASURES[row.measure].title.format(agent=legend.name(row.agent))


def _noun(row: Any, legend: Legend) -> str:
    title = _title(row, legend)
    return title[0].lower() + title[1:]


def _changes(rows: pd.DataFrame, legend: Legend) -> str:
    words = []
    for row in rows.itertuples():
        wording = _MEASURES[row.measure]
        value, interval = cell(row, wording.change)
        words.append(f"{_noun(row, legend)} by {value}{wording.change_in} {interval}".strip())
    return listed(words)


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    trends = found.tables["trends"]
    pooled = trends[trends.arm == POOLED]
    tested = pooled.dropna(subset=["p_holm"])
    clear = tested[tested.p_holm < _SIGNIFICANT]
    rounds = found.tables["rounds"]["round"]
    span = f"{arm_title(POOLED, trends)}From round {rounds.min()} to round {rounds.max()}"
    if tested.empty:
        yield f"{span}, the data are too few, or vary too little, to test for a trend."
    elif clear.empty:
        yield (
            f"{span}, no measure shows a clear trend, of {len(tested)} tested. Each round changes "
            f"{_changes(tested.head(_MOST_QUOTED), legend)}."
        )
    else:
        yield (
            f"{span}, there is a clear trend in {len(clear)} of {len(tested)} measures tested. "
            f"Each round changes {_changes(clear, legend)}."
        )
    if pooled.steered.any():
        yield from _on_the_ladder(found.tables["rounds"])
    differences = found.tables.get("differences", pd.DataFrame())
    if len(differences):
        yield from _between_arms(differences, legend)


def _on_the_ladder(rounds: pd.DataFrame) -> Iterator[str]:
    pooled = rounds[rounds.arm == POOLED]
    rungs = list(pooled[pooled.measure == "rung"].itertuples())
    wins = list(pooled[pooled.measure == "wins"].itertuples())
    if len(rungs) > 1 and len(wins) > 1:
        yield (
            f"The mean rung went from {cell(rungs[0], PLAIN)[0]} to {in_words(rungs[-1], PLAIN)}, "
            f"and wins from {cell(wins[0], PERCENT)[0]} to {in_words(wins[-1], PERCENT)}. People "
            "climb from the first rung even if they learn nothing, so neither is tested."
        )


def _between_arms(differences: pd.DataFrame, legend: Legend) -> Iterator[str]:
    clear = differences[differences.p_holm < _SIGNIFICANT]
    reference = differences.reference.iloc[0]
    if clear.empty and differences.p_holm.notna().any():
        yield f"No arm's trends differ clearly from those of {reference}."
    for arm, rows in clear.groupby("arm", sort=False):
        yield f"Compared with {reference}, each round in {arm} changes {_changes(rows, legend)}."


def _tabulate(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    rounds = found.tables["rounds"]
    trends = found.tables["trends"]
    for arm, means in rounds.groupby("arm", sort=False):
        caption = (
            f"{arm_title(arm, rounds)}Means by round. A share's trend is in points. Trends allow "
            "for the seat, so they can differ from the change in the means."
        )
        cells = [*_mean_cells(means, legend), *_trend_cells(trends[trends.arm == arm], legend)]
        yield grid(caption, cells)
    differences = found.tables.get("differences", pd.DataFrame(columns=["arm"]))
    if len(differences):
        for arm, rows in differences.dropna(subset="value").groupby("arm", sort=False):
            caption = f"The trends of {arm}, less those of {rows.reference.iloc[0]}."
            yield grid(caption, _trend_cells(rows, legend))


def _mean_cells(means: pd.DataFrame, legend: Legend) -> Iterator[tuple[str, str, Cell]]:
    for round_number, people in means.groupby("round").participants.max().items():
        yield legend.name("people"), f"Round {round_number}", (f"{people:,}", "")
    for row in means.itertuples():
        yield _title(row, legend), f"Round {row.round}", cell(row, _MEASURES[row.measure].level)


def _trend_cells(trends: pd.DataFrame, legend: Legend) -> Iterator[tuple[str, str, Cell]]:
    for row in trends.itertuples():
        yield _title(row, legend), "Change a round", cell(row, _MEASURES[row.measure].change)
        if not math.isnan(row.p_holm):
            yield _title(row, legend), "p (Holm)", (number(row.p_holm, "p_"), "")


def _draw(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A panel for each measure, and a line for each arm."""
    arms = [arm for arm in table.arm.unique() if arm != POOLED]
    drawn = arms if 0 < len(arms) <= _MOST_ARMS_DRAWN else [POOLED]
    measures = list(table.groupby(["measure", "agent"], sort=False))
    columns = 4 if len(measures) in (4, 7, 8) else 3
    axes = figures.panels(figure, len(measures), 1.9, columns)
    lines = {}
    for index, ((measure, _), means) in enumerate(measures):
        axis = axes[index]
        for place, arm in enumerate(drawn):
            own = means[means.arm == arm]
            rounds = own["round"] + 0.4 * (place - (len(drawn) - 1) / 2) / len(drawn)
            colour = PALETTE[place] if arm else INK
            axis.vlines(rounds, own.low, own.high, color=colour, linewidth=0.7)
            (line,) = axis.plot(rounds, own.value, marker=MARKERS[place], color=colour)
            lines[arm or "All arms pooled"] = line
        title = _title(means.iloc[0], legend).replace(" under ", " under\n")
        axis.set_title(f"({ascii_lowercase[index]}) {title}", loc="left")
        axis.set(xlabel="Round", xlim=(table["round"].min() - 0.4, table["round"].max() + 0.4))
        axis.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        _scale(axis, measure)
    if arms:
        figure.legend(lines.values(), lines, loc="outside upper center", ncols=3)


def _scale(axis: Any, measure: str) -> None:
    axis.set_ylabel(_MEASURES[measure].axis)
    if _MEASURES[measure].level == PERCENT:
        axis.set_ylim(-0.03, 1.03)
        axis.yaxis.set_major_formatter(PercentFormatter(1))
    elif measure == GAIN:
        axis.axhline(0, color=GRID, linestyle="--", linewidth=0.7, zorder=0)
    elif measure == "seconds":
        axis.set_ylim(0, None)


def _section(title: str, own_method: str) -> Section:
    return Section(
        title,
        "A trend compares each person with themselves in the same game and seat, so it does not "
        f"arise from weaker players leaving. {own_method} Likelihood is a move's log-likelihood "
        "less that of a guess. A missed win is a turn that could have won and did not. A missed "
        "block let the opponent win at once, where another move would not have. Intervals allow "
        "for people and pairs, and for games if there are five. A trend is clear if p is under "
        "0.05 after Holm's correction.",
        {
            "rounds": Drawing(
                _draw,
                "Means by round with 95% intervals, of those who stayed to the last round. In a "
                "person's wins and losses, both seats weigh the same. The dashed line is chance.",
            )
        },
        tabulated=False,
        summarise=_summarise,
        tabulate=_tabulate,
        headline=lambda found, legend: next(_summarise(found, legend)),
    )


SECTIONS = {
    "learning": _section(
        "Learning, in play between participants",
        "One player's win is the other's loss, so outcomes are the first player's wins and draws.",
    ),
    "learning_against_model": _section(
        "Learning, against a model",
        "On a ladder, the trends of moves and times also hold the opponent fixed, and the means by "
        "round do not.",
    ),
}
