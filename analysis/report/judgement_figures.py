"""The figures of judged payoffs and fun."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, ScalarFormatter

from analysis.report.figures import WIDTH, panels
from analysis.report.judgement_words import WEIGHTS
from analysis.report.legend import Legend
from games.codes import abridged
from games.drawing import GRID, INK
from modeling.statistics.findings import PEOPLE

MOST_NUMBERED = 20  # with more games than this, only the largest misses get a number
MISSES = 3
_KEY_COLUMNS = 5  # at most
_KEY_LETTER = 0.055  # inches
_KEY_ROW = 0.13  # inches
_PLAIN: dict[str, Any] = {"parse_math": False}  # for researchers' own names
_FEATURES = {
    "balance": "Balance (0 is even)",
    "reward_for_thinking": "Reward for thinking\n(share won against Random)",
    "length": "Length (pieces)",
}
_AROUND = np.exp(1j * np.pi / 4 * np.array([1, 3, 7, 5, 0, 4, 2, 6]))  # where a number may go


def payoffs(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    labels = ("Predicted payoff", f"{legend.people}: mean payoff")
    _predictions(figure, table, legend, labels, (-1.12, 1.12))


def fun(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    labels = ("Predicted fun (0-100)", f"{legend.people}: fun (0-100)")
    _predictions(figure, table, legend, labels, (min(-5, table.model.min() - 5), 105))


def _predictions(
    figure: Figure,
    table: pd.DataFrame,
    legend: Legend,
    labels: tuple[str, str],
    limits: tuple[float, float],
) -> None:
    """A panel a model, and a dot a game."""
    groups = dict(list(table.groupby("agent", sort=False)))
    columns = min(len(groups), 4 if len(groups) in (4, 7, 8) or len(groups) > 9 else 3)
    height = {1: 3.6, 2: 3.3, 3: 2.5, 4: 2.05}[columns]
    axes = panels(figure, len(groups), height, columns)
    marked = {agent: _to_number(games, games.model) for agent, games in groups.items()}
    numbers = _add_key(figure, pd.concat(marked.values()))
    for index, (agent, games) in enumerate(groups.items()):
        axis = axes[index]
        axis.axline((0, 0), slope=1, color=GRID, linewidth=0.6, zorder=0)
        _dots(axis, games, "model", legend.colour(str(agent)))
        axis.set(xlim=limits, ylim=limits)
        lines = legend.name(str(agent)).replace(" (", "\n(").splitlines()
        axis.set_title("\n".join(fill(line, 84 // columns) for line in lines), **_PLAIN)
        axis.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2.5, 5]))
        axis.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2.5, 5]))
        if index + columns >= len(axes):
            axis.set_xlabel(labels[0])
        if index % columns == 0:
            axis.set_ylabel(labels[1])
        _number(axis, marked[agent], "model", numbers)


def features(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    axes = panels(figure, len(_FEATURES), 2.5, sharey=True)
    marked = _to_number(table, table.predicted)
    numbers = _add_key(figure, marked)
    for axis, (column, label) in zip(axes, _FEATURES.items(), strict=True):
        _dots(axis, table, column, legend.colour("intuitive"))
        axis.set(xlabel=label, ylim=(-5, 105), xmargin=0.1)
        _number(axis, marked, column, numbers)
    axes[0].set_ylabel(f"{legend.people}: fun (0-100)")


def _dots(axis: Axes, games: pd.DataFrame, x: str, colour: str) -> None:
    few = len(games) <= MOST_NUMBERED
    alpha = 0.6 if few else 0.25
    axis.vlines(games[x], games.low, games.high, color=colour, alpha=alpha, linewidth=0.6)
    axis.scatter(games[x], games[PEOPLE], s=14 if few else 7, color=colour, alpha=0.8, linewidth=0)


def _to_number(games: pd.DataFrame, predicted: pd.Series) -> pd.DataFrame:
    if len(games) <= MOST_NUMBERED:
        return games
    misses = (games[PEOPLE] - predicted).abs().to_numpy()
    return games.iloc[np.argsort(-misses)[:MISSES]]


def _add_key(figure: Figure, marked: pd.DataFrame) -> dict[str, int]:
    """Number these games from the highest mean down, and list them under the panels."""
    games = marked.sort_values(PEOPLE, ascending=False).game.unique()
    numbers = {game: number for number, game in enumerate(games, 1)}
    labels = [f"{number}: {abridged(game)}" for game, number in numbers.items()]
    widest = _KEY_LETTER * (max(map(len, labels)) + 4)
    usual = round(_KEY_COLUMNS * figure.get_figwidth() / WIDTH - 0.1)
    columns = max(1, min(usual, int(figure.get_figwidth() / widest)))
    figure.legend(
        [Line2D([], [], linestyle="")] * len(games),
        labels,
        loc="outside lower center",
        ncols=columns,
        fontsize=6.5,
        handlelength=0,
        handletextpad=0,
        labelspacing=0.3,
    )
    figure.set_figheight(figure.get_figheight() + _KEY_ROW * (len(games) / columns + 1))
    return numbers


def _number(axis: Axes, games: pd.DataFrame, x: str, numbers: Mapping[str, int]) -> None:
    """Ring these dots, and put each one's number on the side that has the most room."""
    axis.scatter(games[x], games[PEOPLE], s=14, facecolor="none", edgecolor=INK, linewidth=0.5)
    axis.autoscale_view()
    dots = axis.transLimits.transform(games[[x, PEOPLE]].to_numpy()) @ [1, 1j]
    taken = list(dots)
    for index, (game, *point) in enumerate(games[["game", x, PEOPLE]].itertuples(index=False)):
        places = dots[index] + 0.05 * _AROUND
        others = np.delete(taken, index)
        room = np.abs(places[:, None] - others).min(1, initial=0.08)
        taken.append(places[room.argmax()])
        offset = 7 * _AROUND[room.argmax()]
        axis.annotate(
            str(numbers[game]),
            (point[0], point[1]),
            (offset.real, offset.imag),
            textcoords="offset points",
            ha="center",
            va="center",
            size=6,
            in_layout=False,
            bbox={"boxstyle": "round,pad=0.08", "color": "white", "alpha": 0.7, "linewidth": 0},
        )


def fits(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """Each model's R² under the ceiling, and beside it how far it is behind the first."""
    models = table[table.measure == "r2_over_games"]
    first = models.agent.iloc[0]
    differences = table[table.measure == "r2_difference"]
    differences = differences.assign(agent=differences.agent.str.removeprefix(f"{first} - "))
    heights = {agent: index for index, agent in enumerate(models.agent)}
    axes = panels(figure, 2 if len(differences) else 1, 1 + 0.22 * len(models), sharey=True)
    _forest(axes[0], models, heights, legend)
    axes[0].set(xlabel="R² across games", xlim=(-0.02, 1.02), ylim=(len(models) - 0.5, -0.5))
    contrary = set(table.agent[(table.measure == "r") & (table.value < 0)])
    names = [legend.name(agent) + (", r < 0" if agent in contrary else "") for agent in heights]
    axes[0].set_yticks(range(len(models)), [fill(name, 40) for name in names], **_PLAIN)
    for ceiling in table[table.measure == "noise_ceiling"].itertuples():
        axes[0].axvline(ceiling.value, color=INK, linestyle="--", label="Noise ceiling")
        axes[0].axvspan(ceiling.low, ceiling.high, color=INK, alpha=0.1, linewidth=0, zorder=0)
        axes[0].legend(loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
    if len(differences):
        axes[1].axvline(0, color=INK, linewidth=0.6)
        _forest(axes[1], differences, heights, legend)
        axes[1].set_xlabel(f"{legend.name(first)}'s R² less this one's")
        axes[1].tick_params(axis="y", length=0)


def _forest(axis: Axes, rows: pd.DataFrame, heights: Mapping[str, int], legend: Legend) -> None:
    for row in rows[rows.agent.isin(heights)].itertuples():
        agent = str(row.agent)
        colour = legend.colour(agent)
        axis.plot([row.low, row.high], [heights[agent]] * 2, color=colour, linewidth=1.2)
        axis.plot(
            row.value, heights[agent], marker=legend.marker(agent), color=colour, markersize=5
        )
    axis.grid(axis="y")


def sweep(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    groups = list(table.groupby("parameter", sort=False))
    figure.set_size_inches(WIDTH, 3.8)
    axes = figure.subplots(2, len(groups), sharex=True, sharey="row", squeeze=False)
    colour = legend.colour("intuitive")
    for (upper, lower), (parameter, rows) in zip(axes.T, groups, strict=True):
        _curve(upper, rows.weight, rows[["value", "low", "high"]], color=colour, marker="o")
        changes = -rows[["loss", "loss_high", "loss_low"]]
        _curve(lower, rows.weight, changes, color=colour, marker="o")
        lower.axhline(0, color=INK, linewidth=0.6)
        upper.set_title(f"Weight of {WEIGHTS[str(parameter)]}")
        lower.set_xlabel("Weight (1 is intact)")
    axes[0, 0].set(ylabel="R² across games", ylim=(0, 1.02))
    axes[1, 0].set_ylabel("R² less the intact agent's")


def _curve(axis: Axes, x: pd.Series, estimates: pd.DataFrame, **style: Any) -> None:
    value, low, high = estimates.to_numpy().T
    axis.fill_between(x, low, high, color=style["color"], alpha=0.2, linewidth=0)
    axis.plot(x, value, **style)


def matched(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 2.8)
    for agent, rows in table.groupby("agent", sort=False):
        _curve(axis, rows.k, rows[["ratio", "low", "high"]], **_style(str(agent), legend))
    axis.axhline(1, color=INK, linestyle="--", label="Equal variance")
    axis.set(
        yscale="log", ylabel=f"Variance of payoffs:\n{legend.people.lower()} over model (ratio)"
    )
    axis.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.yaxis.set_major_formatter("{x:g}")
    _along_k(axis)
    axis.legend()


def variance(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    columns = {
        "variance": "Mean variance of payoffs",
        "rmse": "RMSE of the variances",
        "wasserstein": "Wasserstein distance",
    }
    axes = panels(figure, 3, 2.5)
    for axis, (column, label) in zip(axes, columns.items(), strict=True):
        for agent, curve in table.groupby("agent", sort=False):
            axis.plot(curve.k, curve[column], **_style(str(agent), legend))
        axis.set(ylabel=label, ylim=(0, None))
        _along_k(axis)
    axes[0].axhline(table.human_variance.iloc[0], color=INK, linestyle="--", label=legend.people)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)


def _style(agent: str, legend: Legend) -> dict[str, str]:
    return {
        "marker": legend.marker(agent),
        "color": legend.colour(agent),
        "label": legend.name(agent),
    }


def _along_k(axis: Axes) -> None:
    axis.set(xscale="log", xlabel="Games imagined, k", xticks=[1, 2, 4, 6, 10, 20, 50])
    axis.xaxis.set_major_formatter(ScalarFormatter())
    axis.minorticks_off()
