"""Drawings that several sections share. Each draws one table, as wide as a journal's page."""

import math
from typing import Any

import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle, RegularPolygon

from analysis.report.legend import Legend
from games.codes import abridged
from games.drawing import BLOCKED, COLOURS, GRID, HEAT, INK

WIDTH = 7  # inches
_SHADES = LinearSegmentedColormap.from_list("heat", ["white", HEAT])


def panels(figure: Figure, count: int, height: float, columns: int = 3, **shared: Any) -> Any:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure.set_size_inches(WIDTH if columns > 1 else 0.7 * WIDTH, height * rows)
    axes = figure.subplots(rows, columns, squeeze=False, **shared).ravel()
    for unused in axes[count:]:
        unused.remove()
    return axes[:count]


def bars(figure: Figure, table: pd.DataFrame, legend: Legend, *, label: str) -> None:
    """People's own row is the reference, drawn across the others."""
    agents = table[table.agent != "people"]
    people = table[table.agent == "people"]
    (axis,) = panels(figure, 1, 1 + 0.27 * len(agents))
    colours = [legend.colour(agent) for agent in agents.agent]
    axis.barh(agents.agent.map(legend.name), agents.value, 0.65, color=colours, alpha=0.6)
    axis.hlines(range(len(agents)), agents.low, agents.high, color=INK, linewidth=1)
    for row in people.itertuples():
        axis.axvline(
            row.value, color=INK, linestyle="--", label=f"{legend.name('people')}: split-half"
        )
        if not math.isnan(row.low):
            axis.axvspan(row.low, row.high, color=INK, alpha=0.1, linewidth=0, zorder=0)
        figure.legend(loc="outside upper right")
    axis.set(xlabel=label, xlim=(0, 1))
    axis.invert_yaxis()


def heat_maps(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A column for each board. Each panel is shaded up to its own highest share."""
    sources = list(table.source.unique())
    boards = list(table.board.unique())
    figure.set_size_inches(max(3, WIDTH * len(boards) / 4), 1.75 * len(sources) + 0.3)
    axes = figure.subplots(len(sources), len(boards), squeeze=False)
    for (source, board), cells in table.groupby(["source", "board"]):
        axis = axes[sources.index(source), boards.index(board)]
        draw_board(axis, cells, with_numbers=source != "played")
        axis.set_title(abridged(board) if source == sources[0] else "")
        axis.set_ylabel(legend.name(source) if board == boards[0] else "")


def draw_board(
    axis: Any, cells: pd.DataFrame, *, darkest: float | None = None, with_numbers: bool = True
) -> None:
    """`darkest` is the share that gets the full shade; by default, the highest."""
    shares = cells.pivot(index="row", columns="column", values="share").to_numpy()
    axis.pcolormesh(shares, cmap=_SHADES, vmin=0, vmax=darkest, edgecolors=GRID, linewidth=0.3)
    for cell in cells.itertuples():
        centre = (cell.column + 0.5, cell.row + 0.5)
        if cell.blocked:
            axis.add_patch(Rectangle((cell.column, cell.row), 1, 1, color=BLOCKED, linewidth=0))
        elif cell.piece == 1:
            axis.add_patch(Circle(centre, 0.34, color=COLOURS[1], linewidth=0))
        elif cell.piece == 2:
            axis.add_patch(RegularPolygon(centre, 4, radius=0.4, color=COLOURS[2], linewidth=0))
        elif cell.share >= 0.05 and with_numbers:
            size = min(8, 50 / max(shares.shape))
            axis.text(*centre, f"{100 * cell.share:.0f}", ha="center", va="center", size=size)
    axis.set(aspect=1, xticks=[], yticks=[], ylim=(len(shares), 0))
    axis.spines[:].set(visible=True, linewidth=0.6)
