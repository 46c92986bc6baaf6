"""The report's sections on how likely each agent makes people's moves."""

import math
from collections.abc import Iterator
from functools import partial

from analysis.report import figures
from analysis.report.estimates import SIGNED, in_words
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Papers, Section
from analysis.report.standings import (
    by_game,
    rows_of,
    standings,
    verdicts,
)
from modeling.statistics.findings import Findings
from modeling.statistics.moves import DIFFERENCE, GAIN

MEASURES = {GAIN: "Log-likelihood over chance", DIFFERENCE: "Difference in log-likelihood"}
_PAPERS = Papers(
    "The scores are pooled over moves, or are means of games with an interval that resamples "
    "games alone. Stages are thirds of a match. The one-sided paired t-tests ask whether the "
    "Intuitive Gamer scores higher; the one by move treats moves as independent, and overstates "
    "the evidence. The tuned figures are the best of a grid on these same moves.",
    r"log_likelihood(_by_game|_early|_middle|_late)?|top\d|tuned_.*|[tp]_by_.*",
)


def against_chance(found: Findings, legend: Legend, choice: str) -> Iterator[str]:
    """A sentence for each agent. `choice` is "move" or "click"."""
    for agent, row in rows_of(found, GAIN).items():
        name = legend.name(agent)
        score = f"{in_words(row, SIGNED)} nats a {choice}"
        if math.isnan(row.low):
            yield f"{name} scores {score} against chance. These data give no interval."
        elif row.low <= 0 <= row.high:
            yield f"{name} cannot be told from chance at predicting {choice}s: {score}."
        else:
            how = "better" if row.low > 0 else "worse"
            yield f"{name} predicts {choice}s {how} than chance: {score}."


def gains(choice: str) -> Drawing:
    labels = {
        GAIN: f"Log-likelihood over chance (nats a {choice})",
        DIFFERENCE: f"Paired difference (nats a {choice})",
    }
    return Drawing(partial(standings, labels=labels), "Means over games, with 95% intervals.")


def _summarise(found: Findings, legend: Legend) -> Iterator[str]:
    yield " ".join(against_chance(found, legend, "move"))
    yield from verdicts(found, DIFFERENCE, legend, SIGNED, "log-likelihood")


def _headline(found: Findings, legend: Legend) -> str:
    return next(against_chance(found, legend, "move"), "")


def _section(title: str, about: str, clusters: str) -> Section:
    return Section(
        title,
        f"{about}A move scores ln(a p + (1 - a) / L) nats, where p is the agent's chance of it and "
        "L the number of legal moves, averaged over a from 0.5 to 0.95. Chance scores ln(1 / L). "
        f"Each game counts equally. Errors are clustered by {clusters} and, from five games on, "
        "by game, so an interval speaks of other people in other games like these.",
        {
            "gains": gains("move"),
            "games": Drawing(
                partial(by_game, label="Log-likelihood over chance (nats a move)"),
                f"Each game, with a 95% interval where it has three {clusters}s.",
            ),
            "heat_maps": Drawing(
                figures.heat_maps, "First moves in percent, in the games played most."
            ),
        },
        summarise=_summarise,
        headline=_headline,
        measures=MEASURES,
        papers=_PAPERS,
    )


SECTIONS = {
    "moves": _section("Moves", "", "pair"),
    "moves_against_model": _section(
        "Moves against a model",
        "These are participants' own moves in matches against a model. ",
        "participant",
    ),
}
