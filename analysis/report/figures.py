"""Each function draws one table, on a figure as wide as a journal's page."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle, RegularPolygon

from games.drawing import COLOURS, GRID, HEAT, INK

Name = Callable[[str], str]
WIDTH = 7  # inches
# Okabe and Ito's, which stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_FIXED = {"intuitive": PALETTE[0], "expert": PALETTE[1], "random": "#999999", "people": INK}
MARKERS = "osD^v<>"


def colour_of(agent: str, index: int) -> str:
    return _FIXED.get(agent) or PALETTE[2 + index % 4]


def panels(figure: Figure, count: int, height: float, columns: int = 3, **shared: Any) -> Any:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure.set_size_inches(WIDTH if columns > 1 else 0.7 * WIDTH, height * rows)
    axes = figure.subplots(rows, columns, squeeze=False, **shared).ravel()
    for unused in axes[count:]:
        unused.remove()
    return axes[:count]


def scatter(
    figure: Figure, table: pd.DataFrame, name: Name, *, x: str, y: str, labels: tuple[str, str]
) -> None:
    """A dot a game, and a panel an agent."""
    groups = list(table.groupby("agent", sort=False))
    columns = 4 if len(groups) == 4 else 3
    axes = panels(figure, len(groups), 7.4 / columns, columns)
    limits = (-1.08, 1.08)
    ticks = [-1, 0, 1]
    for index, (agent, games) in enumerate(groups):
        axis = axes[index]
        axis.axline((0, 0), slope=1, color=GRID, linewidth=0.6, zorder=0)
        axis.scatter(
            games[x], games[y], s=12, alpha=0.55, color=colour_of(agent, index), linewidth=0
        )
        axis.set(title=name(agent), xlim=limits, ylim=limits, xticks=ticks, yticks=ticks, aspect=1)
    figure.supxlabel(labels[0])
    figure.supylabel(labels[1].format(people=name("people").lower()))


def bars(figure: Figure, table: pd.DataFrame, name: Name, *, label: str) -> None:
    """People's own row is the reference, drawn across the others."""
    agents = table[table.agent != "people"]
    people = table[table.agent == "people"]
    (axis,) = panels(figure, 1, 1 + 0.27 * len(agents))
    colours = [_FIXED.get(agent, PALETTE[4]) for agent in agents.agent]
    axis.barh(agents.agent.map(name), agents.value, 0.65, color=colours)
    axis.hlines(range(len(agents)), agents.low, agents.high, color=INK, linewidth=1)
    for row in people.itertuples():
        axis.axvline(row.value, color=INK, linestyle="--", label=f"{name('people')}: split-half")
        if not math.isnan(row.low):
            axis.axvspan(row.low, row.high, color=INK, alpha=0.1, linewidth=0, zorder=0)
        figure.legend(loc="outside upper right")
    axis.set(xlabel=label, xlim=(0, 1))
    axis.invert_yaxis()


def sweep(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    groups = list(table.groupby("parameter", sort=False))
    axes = panels(figure, len(groups), 2.2, sharey=True)
    for axis, (parameter, fits) in zip(axes, groups, strict=True):
        axis.fill_between(
            fits.weight, fits.low, fits.high, color=PALETTE[0], alpha=0.2, linewidth=0
        )
        axis.plot(fits.weight, fits.value, "o-", color=PALETTE[0])
        axis.set(xlabel=f"Weight of {parameter.removeprefix('w_')}", ylim=(0, 1))
    axes[0].set_ylabel("R²")


def variance(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    columns = {"variance": "Mean variance", "rmse": "RMSE", "wasserstein": "Wasserstein distance"}
    axes = panels(figure, 3, 2.5)
    for axis, (column, label) in zip(axes, columns.items(), strict=True):
        for index, (agent, curve) in enumerate(table.groupby("agent", sort=False)):
            style = {"marker": MARKERS[index], "color": colour_of(agent, index)}
            axis.plot(curve.k, curve[column], label=name(agent), **style)
        axis.set(xscale="log", xlabel="Games imagined, k", ylabel=label, ylim=(0, None))
        axis.set_xticks([1, 2, 4, 6, 10, 20, 50], ["1", "2", "4", "6", "10", "20", "50"])
        axis.minorticks_off()
    axes[0].axhline(table.human_variance.iloc[0], color=INK, linestyle="--", label=name("people"))
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)


def features(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    columns = {
        "balance": "Balance",
        "reward_for_thinking": "Reward for thinking",
        "length": "Length, in pieces",
        "predicted": "Predicted fun",
    }
    axes = panels(figure, 4, 2, columns=4, sharey=True)
    for axis, (column, label) in zip(axes, columns.items(), strict=True):
        axis.scatter(table[column], table.people, s=10, alpha=0.55, color=PALETTE[0], linewidth=0)
        axis.set_xlabel(label)
    middle = table.people.mean()
    axes[-1].axline((middle, middle), slope=1, color=GRID, linewidth=0.6, zorder=0)
    axes[0].set_ylabel(f"Mean fun ({name('people').lower()})")


def likelihoods(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    table = table.set_index("game").sort_values("intuitive")
    (axis,) = panels(figure, 1, 1 + 0.14 * len(table))
    for index, agent in enumerate(table):
        style = {"marker": MARKERS[index % len(MARKERS)], "color": colour_of(agent, index)}
        axis.plot(table[agent], table.index, linestyle="", label=name(agent), **style)
    axis.set(xlabel="Log-likelihood of a move", ylim=(-1, len(table)))
    axis.grid(axis="y", linewidth=0.3)
    figure.legend(loc="outside upper center", ncols=3)


def weights(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    """A stack for each game, or each person."""
    unit = table.columns[0]
    agents = list(table.agent.unique())
    wide = table.pivot(index=unit, columns="agent", values="weight")[agents].sort_values(agents[0])
    height = 1 + 0.14 * len(wide) if unit == "game" else 2.4
    (axis,) = panels(figure, 1, height)
    start = np.zeros(len(wide))
    for index, agent in enumerate(agents):
        style = {"color": colour_of(agent, index), "label": name(agent)}
        if unit == "game":
            axis.barh(wide.index, wide[agent], left=start, **style)
        else:
            axis.stairs(start + wide[agent], baseline=start, fill=True, **style)
        start = start + wide[agent].to_numpy()
    if unit == "game":
        axis.set(xlabel="Weight", xlim=(0, 1), ylim=(-0.7, len(wide) - 0.3))
    else:
        axis.set(
            xlabel=f"{name('people')}, in order", ylabel="Weight", ylim=(0, 1), xlim=(0, len(wide))
        )
    if "low" in table:
        first = table[table.agent == agents[0]].set_index(unit).loc[wide.index]
        axis.hlines(range(len(wide)), first.low, first.high, color=INK, linewidth=0.7)
    figure.legend(loc="outside upper center", ncols=3)


def heat_maps(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    """A column for each board. Each panel is shaded up to its own highest share."""
    sources = list(table.source.unique())
    boards = list(table.board.unique())
    figure.set_size_inches(max(3, WIDTH * len(boards) / 4), 1.75 * len(sources) + 0.3)
    axes = figure.subplots(len(sources), len(boards), squeeze=False)
    shades = LinearSegmentedColormap.from_list("heat", ["white", HEAT])
    for (source, board), cells in table.groupby(["source", "board"]):
        axis = axes[sources.index(source), boards.index(board)]
        shares = cells.pivot(index="row", columns="column", values="share").to_numpy()
        axis.pcolormesh(shares, cmap=shades, vmin=0, edgecolors=GRID, linewidth=0.3)
        for cell in cells.itertuples():
            centre = (cell.column + 0.5, cell.row + 0.5)
            colour = COLOURS.get(cell.piece)
            if cell.piece == 1:
                axis.add_patch(Circle(centre, 0.34, color=colour, linewidth=0))
            elif cell.piece == 2:
                axis.add_patch(RegularPolygon(centre, 4, radius=0.4, color=colour, linewidth=0))
            elif cell.share >= 0.05 and source != "played":
                size = min(8, 50 / max(shares.shape))
                axis.text(*centre, f"{100 * cell.share:.0f}", ha="center", va="center", size=size)
        axis.set(aspect=1, xticks=[], yticks=[], ylim=(len(shares), 0))
        axis.spines[:].set(visible=True, linewidth=0.6)
        axis.set_title(board if source == sources[0] else "")
        axis.set_ylabel(name(source) if board == boards[0] else "")


def boundary(figure: Figure, table: pd.DataFrame, name: Name) -> None:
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
        xlabel="Expected value of continuing", ylabel="The game's mean fun" if with_fun else ""
    )
    figure.legend(loc="outside upper center", ncols=3)


def costs(figure: Figure, table: pd.DataFrame, name: Name) -> None:
    wide = table.pivot(index="agent", columns="measure", values="value").loc[table.agent.unique()]
    axes = panels(figure, wide.shape[1], 0.8 + 0.27 * len(wide), sharey=True)
    for axis, measure in zip(axes, wide, strict=True):
        shown = wide[measure].where(wide[measure] > 0)  # the scale has no place for 0
        axis.plot(shown, wide.index.map(name), "o", color=PALETTE[0], markersize=5)
        label = "Positions evaluated" if measure == "positions" else "CPU seconds"
        axis.set(xscale="log", xlabel=f"{label} in a game", ylim=(len(wide) - 0.5, -0.5))
        axis.grid(axis="y", linewidth=0.3)
