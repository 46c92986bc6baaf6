"""The report's sections on the mixture of agents behind moves, and behind watchers' clicks."""

import math
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.report.estimates import PLAIN
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Papers, Section
from analysis.report.standings import by_game, each_in_words, rows_of, standings
from games.codes import abridged
from games.drawing import INK
from modeling.statistics.admixture import WEIGHT
from modeling.statistics.findings import Findings


def stacks(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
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
            axis.barh(range(len(wide)), wide[agent], left=start, **style)
        else:
            axis.stairs(start + wide[agent], baseline=start, fill=True, **style)
        start = start + wide[agent].to_numpy()
    if unit == "game":
        axis.set_yticks(range(len(wide)), [abridged(game) for game in wide.index])
        axis.set(xlabel="Weight in the mixture", xlim=(0, 1), ylim=(-0.7, len(wide) - 0.3))
    else:
        axis.set(
            xlabel=f"Participants, in order of their weight on {legend.name(agents[0])}",
            ylabel="Weight in the mixture",
            ylim=(0, 1),
            xlim=(0, len(wide)),
        )
    if "low" in table:
        first = table[table.agent == agents[0]].set_index(unit).loc[wide.index]
        axis.hlines(range(len(wide)), first.low, first.high, color=INK, linewidth=0.7)
    figure.legend(loc="outside upper center", ncols=3)


def _headline(found: Findings, legend: Legend) -> str:
    rows = rows_of(found, WEIGHT)
    sentence = f"The likeliest mixture has the weights {each_in_words(rows, legend, PLAIN)}."
    if any(math.isnan(row.low) for row in rows.values()):
        sentence += " They may be arbitrary, since the data are too few or two agents are alike."
    return sentence


def _section(title: str, choice: str, cluster: str, papers: Papers, by_games: str) -> Section:
    label = "Weight in the mixture"
    return Section(
        title,
        f"Each {choice} is taken to come from one of the agents, and a weight is that agent's "
        "share. One set of weights is fitted by maximum likelihood, with the agents as they are "
        f"and each game counting equally. Errors are clustered by {cluster} and, from five games "
        "on, by game. Random also takes whatever no other agent explains.",
        {
            "mixture": Drawing(
                partial(standings, labels={WEIGHT: label}, limits=(0, 1)),
                "All games together, with 95% intervals.",
            ),
            "mixtures": Drawing(
                partial(by_game, label=label, limits=(0, 1)),
                f"Each game's own fit, with 95% intervals where it has three {cluster}s.",
            ),
            "games": Drawing(stacks, by_games),
            "people": Drawing(stacks, "Each participant's weights, which rest on few choices."),
        },
        summarise=lambda found, legend: [_headline(found, legend)],
        headline=_headline,
        measures={WEIGHT: label},
        papers=papers,
    )


_PAPERS_TABLES = ("games", "people")
SECTIONS = {
    "admixture": _section(
        "Admixture of moves",
        "move",
        "pair",
        Papers(
            "Weights are fitted at six temperatures from 0.5 to 3 and averaged, which biases them. "
            "They are fitted for each game and for each player's own moves, and the intervals "
            "resample games or players.",
            "weight.*",
            _PAPERS_TABLES,
        ),
        "By game. A line spans 95% of 40 refits of the first weight, and is too short to be a "
        "95% interval.",
    ),
    "watcher_admixture": _section(
        "Admixture of clicks",
        "click",
        "watcher",
        Papers(
            "Weights minimise the Jensen-Shannon divergence, for each game and each watcher, and "
            "the intervals resample those. With few clicks that favours agents with peaked "
            "distributions, so the likeliest weights of the same groups stand beside them.",
            "(likeliest_)?weight.*",
            _PAPERS_TABLES,
        ),
        "By game, for the least divergence.",
    ),
}
