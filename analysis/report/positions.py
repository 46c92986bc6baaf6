"""The report's section on positions."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.report import figures
from analysis.report.estimates import (
    PERCENT,
    PLAIN,
    POINTS,
    SIGNED,
    Cell,
    arm_title,
    cell,
    grid,
    in_words,
    listed,
)
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from games.codes import abridged
from games.drawing import GRID, INK
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.moves import GAIN
from modeling.statistics.parts import POOLED
from modeling.statistics.positions import ACCURACIES, ON_BEST, RIGHT

_MOST_BOARDS = 24
_MEASURES = {
    RIGHT: ("Share right", PERCENT),
    ON_BEST: ("Share of clicks on a best move", PERCENT),
    "lead_of_people": ("Participants' lead, in points", POINTS),
    "log_likelihood": ("Log-likelihood", PLAIN),
    GAIN: ("Log-likelihood less chance", SIGNED),
    "payoff": ("Payoff", SIGNED),
    "distance": ("Mean distance from the answers", PLAIN),
    "r": ("r with single answers", PLAIN),
    "r_of_means": ("r with positions' means", PLAIN),
    "answers": ("Answers", ("{:,.0f}", 1)),
    "timed_out": ("Timed out", ("{:,.0f}", 1)),
    "empty": ("Left empty", ("{:,.0f}", 1)),
}


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    overall = found.tables["overall"]
    pooled = overall[(overall.arm == POOLED) & overall.value.notna()]
    start = arm_title(POOLED, overall)

    def each(measure: str, words: str) -> str:
        rows = pooled[(pooled.measure == measure) & (pooled.agent != PEOPLE)].itertuples()
        unit = _MEASURES[measure][1]
        return listed([f"{in_words(row, unit)} {words} {legend.name(row.agent)}" for row in rows])

    for row in pooled[pooled.measure.isin(ACCURACIES) & (pooled.agent == PEOPLE)].itertuples():
        what = "clicks were on a best move" if row.measure == ON_BEST else "answers were right"
        yield (
            f"{start}By the solver, {in_words(row, PERCENT)} of the {what}, against "
            f"{each(row.measure, 'for')}."
        )
    if each(GAIN, "under"):
        yield f"{start}Their log-likelihood differs from chance by {each(GAIN, 'under')}."
    if each("r", "for"):
        yield f"{start}Answers correlate with self-play from there at r = {each('r', 'for')}."
    elif each("distance", "for"):
        yield f"{start}The mean distance from self-play's payoff is {each('distance', 'for')}."


def _tabulate(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    overall = found.tables["overall"]
    for arm, rows in overall.groupby("arm", sort=False):
        yield grid(f"{arm_title(arm, overall)}Over all positions.", _overall_cells(rows, legend))
    by_position = found.tables["by_position"]
    pooled = by_position[by_position.arm == POOLED]
    for measure in _measures_in(pooled):
        caption = f"{arm_title(POOLED, overall)}{_MEASURES[measure][0]}, by position."
        rows = pooled[(pooled.measure == measure) | (pooled.agent == ALL)]
        yield grid(caption, _position_cells(rows, legend))


def _measures_in(by_position: pd.DataFrame) -> list[str]:
    """Those that are shown for each position."""
    return [name for name in (*ACCURACIES, GAIN, "payoff") if name in set(by_position.measure)]


def _overall_cells(rows: pd.DataFrame, legend: Legend) -> Iterator[tuple[str, str, Cell]]:
    for measure, (title, unit) in _MEASURES.items():
        for row in rows[rows.measure == measure].itertuples():
            yield title, legend.name(row.agent), cell(row, unit)


def _position_cells(rows: pd.DataFrame, legend: Legend) -> Iterator[tuple[str, str, Cell]]:
    for row in rows.itertuples():
        title, unit = _MEASURES[row.measure]
        position = f"{row.position}. {abridged(row.game)}".replace(" ", "\N{NO-BREAK SPACE}")
        yield position, title if row.agent == ALL else legend.name(row.agent), cell(row, unit)


def _draw_positions(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A panel for each measure, with the positions along it."""
    pooled = table[table.arm == POOLED]
    measures = _measures_in(pooled)
    axes = figures.panels(figure, len(measures), 2, columns=1)
    figure.set_figwidth(figures.WIDTH)
    agents = list(pooled.agent[pooled.agent != ALL].unique())
    marks = {}
    for axis, measure in zip(axes, measures, strict=True):
        for index, agent in enumerate(agents):
            rows = pooled[(pooled.measure == measure) & (pooled.agent == agent)]
            if len(rows):
                places = rows.position + 0.5 * (index - (len(agents) - 1) / 2) / len(agents)
                colour = legend.colour(agent)
                marker = legend.marker(agent)
                axis.vlines(places, rows.low, rows.high, color=colour, linewidth=0.7)
                (marks[legend.name(agent)],) = axis.plot(places, rows.value, marker, color=colour)
        axis.set(ylabel=_MEASURES[measure][0], xlim=(0.5, pooled.position.max() + 0.5))
        axis.xaxis.set_major_locator(MaxNLocator(25, integer=True, min_n_ticks=1))
        if measure in ACCURACIES:
            axis.set_ylim(-0.04, 1.04)
            axis.yaxis.set_major_formatter(PercentFormatter(1))
        else:
            axis.axhline(0, color=GRID, linestyle="--", linewidth=0.7, zorder=0)
    axes[-1].set_xlabel("Position")
    figure.legend(marks.values(), marks, loc="outside upper center", ncols=4)


def _draw_boards(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """Each position's boards stand next to each other."""
    shown = table[table.position.isin(table.position.unique()[:_MOST_BOARDS])]
    boards = list(shown.groupby(["position", "source"], sort=False))
    axes = figures.panels(figure, len(boards), 1.9, columns=4)
    for axis, ((number, source), cells) in zip(axes, boards, strict=True):
        first = cells.iloc[0]
        _draw_board(axis, cells, darkest=shown.share[shown.position == number].max() or 1)
        mover = "blue" if first.mover == 1 else "red"
        if source == PEOPLE:
            axis.set_title(f"{number}. {abridged(first.game)}\n{mover} to move", loc="left")
        axis.set_xlabel(_payoffs(first, legend) if "judged" in cells else legend.name(source))


def _payoffs(row: Any, legend: Legend) -> str:
    lines = [
        f"{legend.name(PEOPLE)} {row.judged:+.2f}",
        f"{legend.name(row.agent)} {row.predicted:+.2f}",
    ]
    if not pd.isna(row.proved):
        lines.append(f"Solver {row.proved:.0f}")
    return "\n".join(lines)


def _draw_board(axis: Any, cells: pd.DataFrame, darkest: float) -> None:
    figures.draw_board(axis, cells, darkest=darkest)
    for place in cells[cells.best].itertuples():
        corner = (place.column + 0.06, place.row + 0.06)
        axis.add_patch(Rectangle(corner, 0.88, 0.88, fill=False, color=INK, linewidth=1))


SECTION = Section(
    "Positions",
    "An answer is right if it has the best value that the solver proved among the moves on offer, "
    "or if the slider is on the winner's side. An agent's share is its chance of a right answer in "
    "the same positions. A cell scores ln(a p + (1 - a) / L) for L cells on offer, averaged over a "
    "from 0.5 to 0.95. A slider is read as player 1's payoff, from -1 to 1. Intervals allow "
    "for people, and for positions if there are five. What was chosen when time ran out is an "
    "answer. Empty answers are only counted.",
    {
        "by_position": Drawing(
            _draw_positions, "Each position over all participants, with 95% intervals."
        ),
        "boards": Drawing(
            _draw_boards,
            "Cells' shares in percent, with right moves framed; or player 1's payoff. At most "
            f"{_MOST_BOARDS} positions are drawn, and the file has all.",
        ),
    },
    tabulated=False,
    summarise=_summarise,
    tabulate=_tabulate,
    headline=lambda found, legend: next(_summarise(found, legend), ""),
)
