"""The report's sections on moves, watchers' clicks and draw offers."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.report import figures
from analysis.report.figures import panels
from analysis.report.legend import PALETTE, Legend
from analysis.report.section import Drawing, Section
from games.drawing import INK


def weights(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A stack for each game, or each person."""
    unit = table.columns[0]
    agents = list(table.agent.unique())
    wide = table.pivot(index=unit, columns="agent", values="weight")[agents].sort_values(agents[0])
    height = 1 + 0.14 * len(wide) if unit == "game" else 2.4
    (axis,) = panels(figure, 1, height)
    start = np.zeros(len(wide))
    for agent in agents:
        style = {"color": legend.colour(agent), "label": legend.name(agent)}
        if unit == "game":
            axis.barh(wide.index, wide[agent], left=start, **style)
        else:
            axis.stairs(start + wide[agent], baseline=start, fill=True, **style)
        start = start + wide[agent].to_numpy()
    if unit == "game":
        axis.set(xlabel="Weight", xlim=(0, 1), ylim=(-0.7, len(wide) - 0.3))
    else:
        axis.set(
            xlabel=f"{legend.name('people')}, in order",
            ylabel="Weight",
            ylim=(0, 1),
            xlim=(0, len(wide)),
        )
    if "low" in table:
        first = table[table.agent == agents[0]].set_index(unit).loc[wide.index]
        axis.hlines(range(len(wide)), first.low, first.high, color=INK, linewidth=0.7)
    figure.legend(loc="outside upper center", ncols=3)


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
        xlabel="Expected value of continuing", ylabel="The game's mean fun" if with_fun else ""
    )
    figure.legend(loc="outside upper center", ncols=3)


_BY_PERSON = Drawing(weights, "Each participant's weights.")

_MOVES = {
    "likelihoods": Drawing(figures.likelihoods, "The mean score in each game."),
    "heat_maps": Drawing(figures.heat_maps, "First moves in percent, in the games played most."),
}


SECTIONS = {
    "moves": Section(
        "Moves",
        "A move scores ln(a p + (1 - a) / L) for L empty cells, averaged over a from 0.5 to 0.95, "
        "and stages are thirds of a match. The one-sided paired t-tests ask whether the Intuitive "
        "Gamer scores higher, and the tuned figures are the best of a grid on these same moves.",
        _MOVES,
    ),
    "moves_against_model": Section(
        "Moves against a model",
        "These are participants' own moves in matches against a model. A move scores "
        "ln(a p + (1 - a) / L) for L empty cells, averaged over a from 0.5 to 0.95, and chance is "
        "ln(1 / L). The interval of the score over chance allows for people, and for games if "
        "there are five. The t-tests ask whether the Intuitive Gamer scores higher.",
        _MOVES,
    ),
    "admixture": Section(
        "Admixture of moves",
        "Weights on the agents are fitted by maximum likelihood at six temperatures from 0.5 to "
        "3, and averaged. They are fitted for each game and for each player's own moves, and the "
        "table's intervals resample games or players.",
        {
            "games": Drawing(
                weights,
                "By game. A line spans 95% of the first weight's 40 refits.",
            ),
            "people": _BY_PERSON,
        },
    ),
    "watchers": Section(
        "Watchers",
        "A board's mean clicks are compared with a p + (1 - a) / L, for a from 0.5 to 0.95, by "
        "total variation distance (TVD) and Jensen-Shannon divergence (JSD), with one-sided "
        "paired t-tests against the Intuitive Gamer. The watchers' own TVD is between random "
        "halves of them, and the move really played is scored as moves are.",
        {
            "distances": Drawing(
                partial(figures.bars, label="Total variation distance"),
                "Lower is closer.",
            ),
            "heat_maps": Drawing(
                figures.heat_maps, "Shares in percent, on the boards watched most."
            ),
        },
    ),
    "watcher_admixture": Section(
        "Admixture of clicks",
        "Weights on the agents minimise the Jensen-Shannon divergence, for each game and each "
        "watcher. With few clicks that favours agents with peaked distributions, so the weights "
        "with the highest likelihood stand beside them.",
        {
            "games": Drawing(weights, "By game, for the least divergence."),
            "people": _BY_PERSON,
        },
    ),
    "draw_offers": Section(
        "Draw offers",
        "Acceptance is regressed logistically on the receiver's expected payoff at a bonus of 0.5 "
        "and the moves left, both from 6 of 40 simulated games, and on the game's zero-shot fun. "
        "The intervals span 300 such draws and so cover simulation noise alone: judge "
        "significance by the standard errors.",
        {"boundary": Drawing(boundary, "Each offer, with the Intuitive Gamer as the simulator.")},
    ),
}
