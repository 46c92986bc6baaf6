"""The report's section on the cost of thinking."""

import pandas as pd
from matplotlib.figure import Figure

from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section


def costs(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    wide = table.pivot(index="agent", columns="measure", values="value").loc[table.agent.unique()]
    axes = panels(figure, wide.shape[1], 0.8 + 0.27 * len(wide), sharey=True)
    for axis, measure in zip(axes, wide, strict=True):
        for place, (agent, cost) in enumerate(wide[measure].items()):
            if cost > 0:  # the scale has no place for 0
                colour = legend.colour(agent)
                axis.plot(cost, place, marker=legend.marker(agent), color=colour, markersize=5)
        axis.set_yticks(range(len(wide)), wide.index.map(legend.name))
        label = "Positions evaluated" if measure == "positions" else "CPU seconds"
        axis.set(xscale="log", xlabel=f"{label} in a game", ylim=(len(wide) - 0.5, -0.5))
        axis.grid(axis="y")


SECTIONS = {
    "cost": Section(
        "The cost of thinking",
        "These are the positions evaluated and the CPU time in one game of self-play, by both "
        "players. They are means over the games that were played, or else over all games.",
        {"agents": Drawing(costs, "Random evaluates no position.")},
    ),
}
