"""The report's sections on the time that a move takes."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.report.estimates import Unit, in_words, listed, results_of
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from games.drawing import GRID, INK
from modeling.statistics.findings import PEOPLE, Findings
from modeling.statistics.times import STAGES

_RATIO: Unit = ("{:.3f}", 1)
_SECONDS: Unit = ("{:.1f} s", 1)
_PER_BIT = "time_ratio_per_bit"


def _on_uncertainty(row: Any, legend: Legend) -> str:
    agent = legend.name(row.agent)
    factor = f"each bit of its uncertainty multiplies the time by {in_words(row, _RATIO)}"
    if row.low > 1:
        return f"People are slower where {agent} is less sure: {factor}."
    if row.high < 1:
        return f"People are faster where {agent} is less sure: {factor}."
    return f"Move times show no clear link with {agent}: {factor}."


def _slopes(found: Findings) -> list[Any]:
    return [row for row in found.results.itertuples() if row.measure == _PER_BIT]


def _headline(found: Findings, legend: Legend) -> str:
    return next((_on_uncertainty(row, legend) for row in _slopes(found)), "")


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    results = results_of(found)
    seconds = in_words(results[PEOPLE, "seconds_a_move"], _SECONDS)
    yield f"After the first turns, a typical move takes {seconds}."
    for row in _slopes(found):
        explained = found.value(row.agent, "partial_r2")
        yield (
            f"{_on_uncertainty(row, legend)} That explains {explained:.1%} of the variance in log "
            "time that the person, the match and its progress leave."
        )
    ratios = [
        f"a {stage} move takes {in_words(results[PEOPLE, f'time_ratio_{stage}'], _RATIO)} times"
        for stage in STAGES
        if (PEOPLE, f"time_ratio_{stage}") in results
    ]
    if ratios:
        yield f"In the same match, {listed(ratios)} as long as an early one."


def _draw_uncertainty(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    agents = list(table.groupby("agent", sort=False))
    axes = panels(figure, len(agents), 2.4, sharex=True, sharey=True)
    for axis, (agent, bands) in zip(axes, agents, strict=True):
        colour = legend.colour(agent)
        axis.axhline(1, color=GRID, linestyle="--", linewidth=0.7, zorder=0)
        axis.vlines(bands.entropy, bands.low, bands.high, color=colour, linewidth=0.8)
        axis.plot(bands.entropy, bands.value, marker=legend.marker(agent), color=colour)
        right = math.ceil(table.entropy.max() + 0.1)
        axis.set(title=legend.name(agent), xlim=(0, right), xticks=range(right + 1))
    figure.supxlabel("The agent's uncertainty about the move (entropy, in bits)")
    figure.supylabel("Time for a move\n(1 is the lowest band's)")


def _draw_stages(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 2.2)
    places = range(len(table))
    axis.axhline(1, color=GRID, linestyle="--", linewidth=0.7, zorder=0)
    axis.vlines(places, table.low, table.high, color=INK, linewidth=0.8)
    axis.plot(places, table.value, "o-", color=INK)
    axis.set_xticks(places, table.stage.str.capitalize())
    axis.set(xlabel="Stage of the match", ylabel="Time for a move\n(1 is an early move's)")
    axis.set_xlim(-0.4, len(table) - 0.6)


def _section(title: str) -> Section:
    return Section(
        title,
        "Least squares fits the logarithm of a move's time, with a level for each person in each "
        "match, so slow people and large boards play no part. Each player's first turn is left "
        "out, since it includes taking in the rules. Uncertainty is the entropy of the agent's "
        "probabilities: one bit more is twice as many equally good cells. Its ratio holds fixed "
        "the stage, and the logarithms of the move's number and of the legal moves. The stages are "
        "the thirds of a match, and apart from them the last move, if it wins or fills the board. "
        "The stages' ratios hold nothing else fixed, since within a match the stage cannot be told "
        "from the number of legal moves. Intervals allow for people and pairs, and for games if "
        "there are five. These are associations, and people may also think in their opponent's "
        "turn.",
        {
            "uncertainty": Drawing(
                _draw_uncertainty,
                "Moves in bands of one bit, at each band's mean, with 95% intervals. The last "
                "band holds all higher values. The person, the match and its progress are held "
                "fixed.",
            ),
            "stages": Drawing(
                _draw_stages, "Within one person's moves in one match, with 95% intervals."
            ),
        },
        summarise=_summarise,
        headline=_headline,
        measures={
            "seconds_a_move": "Seconds for a move (geometric mean)",
            "time_ratio_middle": "Time ratio, middle to early",
            "time_ratio_late": "Time ratio, late to early",
            "time_ratio_last": "Time ratio, last to early",
            _PER_BIT: "Time ratio for a bit of uncertainty",
            f"{_PER_BIT}_unadjusted": "The same, with progress not held fixed",
            "partial_r2": "Partial R² of uncertainty",
        },
    )


SECTIONS = {
    "times": _section("Move times"),
    "times_against_model": _section("Move times, against a model"),
}
