"""The report's section on the games that people try on a scratchpad."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis.report.estimates import PERCENT, PLAIN, SIGNED, Unit, in_words, listed, results_of
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from games.drawing import GRID, INK
from modeling.reasoning import DEFAULT_K
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.moves import GAIN

_ONE_DECIMAL: Unit = ("{:.1f}", 1)
_SMALL_SHARE: Unit = ("{:.1f}%", 100)
_FATES = {
    "share_finished": "Played to the end",
    "share_played_on": "Played past the end",
    "share_left_unfinished": "Left unfinished",
    "share_out_of_turn": "Broke the order of turns",
}


def _headline(found: Findings, legend: Legend) -> str:
    results = results_of(found)
    who = "people" if legend.people == "People" else "simulated participants"
    return (
        f"Before a judgement, {who} begin {in_words(results[PEOPLE, 'games_begun'], PLAIN)} "
        f"games on average, and finish {in_words(results[PEOPLE, 'games_finished'], PLAIN)}."
    )


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    results = results_of(found)

    def of_people(measure: str, unit: Unit) -> str:
        return in_words(results[PEOPLE, measure], unit)

    yield _headline(found, legend)
    yield (
        f"The scratchpad is used for {of_people('share_used', PERCENT)} of judgements, and "
        f"{of_people('share_reaching_k', _SMALL_SHARE)} follow {DEFAULT_K} attempts or more, "
        "which is the paper's k. Games that are only imagined leave no trace here."
    )
    yield (
        f"An attempt has {of_people('pieces', _ONE_DECIMAL)} pieces on average, and "
        f"{of_people('share_ended', PERCENT)} reach the end of a legal game."
    )
    gains = [
        f"{in_words(row, SIGNED)} under {legend.name(agent)}"
        for (agent, measure), row in results.items()
        if measure == GAIN
    ]
    scored = found.value(ALL, "scratchpads_scored")
    yield (
        f"In the {found.value(ALL, 'moves_scored'):,.0f} legal moves of {scored:,.0f} scratchpads, "
        f"the log-likelihood of a move, less that of a guess, is {listed(gains)}."
    )


def _draw_counts(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 2.4)
    for kind, shift, colour in (("begun", -0.19, GRID), ("finished", 0.19, "white")):
        bars = table[table.kind == kind]
        places = bars.games + shift
        style = {"color": colour, "edgecolor": INK, "linewidth": 0.5}
        axis.bar(places, bars.value, 0.38, label=kind.capitalize(), **style)
        axis.vlines(places, bars.low, bars.high, color=INK, linewidth=0.9)
    counts = np.arange(DEFAULT_K + 1)
    axis.set_xticks(counts, [*map(str, counts[:-1]), f"{DEFAULT_K}+"])
    axis.set(xlabel="Games on the scratchpad", ylabel="Share of judgements")
    axis.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside upper center", ncols=2)


def _draw_fates(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 1.6)
    axis.barh(table.measure.map(_FATES), table.value, 0.65, color=GRID)
    axis.hlines(range(len(table)), table.low, table.high, color=INK, linewidth=0.9)
    axis.set(xlabel="Share of attempts", xlim=(0, 1))
    axis.xaxis.set_major_formatter(PercentFormatter(1))
    axis.invert_yaxis()


def _draw_likelihoods(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    (axis,) = panels(figure, 1, 0.8 + 0.27 * len(table))
    axis.axvline(0, color=GRID, linestyle="--", linewidth=0.7, zorder=0)
    for place, row in enumerate(table.itertuples()):
        colour = legend.colour(row.agent)
        axis.hlines(place, row.low, row.high, color=colour)
        axis.plot(row.value, place, marker=legend.marker(row.agent), color=colour, markersize=5)
    axis.set_yticks(range(len(table)), table.agent.map(legend.name))
    axis.set(xlabel="Log-likelihood of a move above chance (nats)", ylim=(len(table) - 0.5, -0.5))


SECTIONS = {
    "scratchpad": Section(
        "Games on the scratchpad",
        "An attempt lasts until the board is empty again, by clearing or by undoing. If undoing "
        "gave it several branches, the one that got furthest counts. The scratchpad enforces no "
        "rules, so each attempt is replayed under them: the first colour is the first player, and "
        "its moves are legal up to the end of the game or a piece out of turn. A judgement with "
        "an unused scratchpad counts as no games. Somebody may play several games without "
        "clearing, so the pieces are also counted in games of the Intuitive Gamer's self-play. "
        "Moves are scored as those of matches are, in a fixed random sample of the scratchpads "
        "if there are many. Intervals allow for people, and for games if there are five.",
        {
            "counts": Drawing(
                _draw_counts, "How many games come before a judgement, with 95% intervals."
            ),
            "fates": Drawing(_draw_fates, "How attempts end, with 95% intervals."),
            "likelihoods": Drawing(
                _draw_likelihoods,
                "The scored moves under each agent, with 95% intervals. The dashed line is a "
                "guess among the legal moves.",
            ),
        },
        summarise=_summarise,
        headline=_headline,
        measures={
            "share_used": "Share of judgements with a piece on the scratchpad",
            "games_begun": "Games begun, for a judgement",
            "games_finished": "Games finished, for a judgement",
            "games_worth": "Pieces for a judgement, in games of self-play",
            "share_reaching_k": f"Share of judgements with {DEFAULT_K} games begun or more",
            "pieces": "Pieces in an attempt",
            "relative_length": "Pieces in an attempt, in games of self-play",
            "share_ended": "Share of attempts that reach an end",
            **{measure: f"Share of attempts: {fate.lower()}" for measure, fate in _FATES.items()},
        },
    )
}
