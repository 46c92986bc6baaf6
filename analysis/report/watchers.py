"""The report's section on where watchers say that a player should move."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from analysis.report import figures
from analysis.report.estimates import PLAIN, SIGNED
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.moves import MEASURES, against_chance, gains
from analysis.report.section import Drawing, Papers, Section
from analysis.report.standings import (
    each_in_words,
    rows_of,
    standings,
    verdicts,
)
from games.drawing import INK
from modeling.statistics.clicks import DISTANCE, PLAYED
from modeling.statistics.findings import PEOPLE, Findings
from modeling.statistics.moves import DIFFERENCE, STAGES


def closeness(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    label = "Total variation distance from the mean clicks (0 to 1)"
    standings(figure, table, legend, labels={DISTANCE: label}, limits=(0, 1))
    for ceiling in table.value[table.measure == "noise_ceiling"]:
        words = "Noise ceiling: a perfect model"
        figure.axes[0].axvline(ceiling, color=INK, linestyle="--", label=words)
        figure.legend(loc="outside upper right")


def played(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 2.8)
    groups = list(table.groupby("agent", sort=False))
    for index, (agent, rows) in enumerate(groups):
        places = rows.measure.map(PLAYED.index) + 0.5 * ((index + 0.5) / len(groups) - 0.5)
        colour = legend.colour(agent)
        name = f"{legend.name(agent)} watching" if agent == PEOPLE else legend.name(agent)
        axis.vlines(places, rows.low, rows.high, color=colour, linewidth=1.2)
        axis.plot(places, rows.value, legend.marker(agent), color=colour, markersize=5, label=name)
    axis.set_xticks(range(len(STAGES)), [stage.capitalize() for stage in STAGES])
    axis.set(xlabel="Stage of the match", ylabel="Move played: log-likelihood (nats)")
    figure.legend(loc="outside upper center", ncols=4 if len(groups) <= 4 else 3)


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    yield " ".join(against_chance(found, legend, "click"))
    yield from verdicts(found, DIFFERENCE, legend, SIGNED, "log-likelihood")
    distances = each_in_words(rows_of(found, DISTANCE), legend, PLAIN)
    sentence = f"The distance from the mean clicks is {distances}."
    for row in rows_of(found, "noise_ceiling").values():
        sentence += f" With this many watchers, a perfect model's would be about {row.value:.2f}."
    yield sentence


def _headline(found: Findings, legend: Legend) -> str:
    return next(against_chance(found, legend, "click"), "")


SECTION = Section(
    "Watchers",
    "A click is scored as a move is: ln(a p + (1 - a) / L) nats for L legal moves, averaged over a "
    "from 0.5 to 0.95, against ln(1 / L) for chance. The distance is the total variation between a "
    "board's mean clicks and a p + (1 - a) / L, at each agent's likeliest a. The noise ceiling "
    "estimates the distance of a model that knew the mean of all such watchers. Each game counts "
    "equally. Errors are clustered by watcher and, from five games on, by game; for the move "
    "really played, by match and by game.",
    {
        "gains": gains("click"),
        "closeness": Drawing(closeness, "Lower is closer. Lines are 95% intervals."),
        "played": Drawing(
            played,
            "The move really played, scored under the watchers' mean clicks and under each agent, "
            "with 95% intervals. Random is chance.",
        ),
        "heat_maps": Drawing(figures.heat_maps, "Shares in percent, on the boards watched most."),
    },
    summarise=_summarise,
    headline=_headline,
    measures={
        **MEASURES,
        "distance_difference": "Difference in distance",
        "noise_ceiling": "Noise ceiling of the distance",
        "noise_ceiling_smoothed": "TVD of a perfect model, smoothed alike",
        **{name: f"Move played, {stage}" for stage, name in zip(STAGES, PLAYED, strict=True)},
    },
    papers=Papers(
        "A board's mean clicks are compared with a p + (1 - a) / L, averaged over a from 0.5 to "
        "0.95, by total variation distance (TVD) and Jensen-Shannon divergence (JSD). Intervals "
        "and the one-sided paired t-tests treat boards as independent. The watchers' own TVD is "
        "split-half: between random halves of them. That is no ceiling, since a good model comes "
        "closer, so a perfect model's TVD stands beside it.",
        r"([tp]_)?(tvd|jsd).*|played_log_likelihood|noise_ceiling_smoothed",
    ),
)
