"""The report's sections on perfect play and real matches."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from analysis.report.estimates import PERCENT, PLAIN, SIGNED, listed
from analysis.report.figures import panels
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Papers, Section
from analysis.report.standings import (
    count_of,
    each_in_words,
    in_sentence,
    rows_of,
    standings,
    verdicts,
)
from games.codes import abridged
from games.drawing import GRID
from modeling.solver import REPORT_POSITIONS
from modeling.statistics.findings import PEOPLE, Findings
from modeling.statistics.truth import ACCURACY, BY_PAPERS_RULE, R2

_NAMED = 3  # games in a panel
_LIMITS = (-1.15, 1.15)
_MEASURES = {
    ACCURACY: "Accuracy, on proved values",
    BY_PAPERS_RULE: "Accuracy, on values by the paper's rule",
    R2: "R² over games",
    "r": "Correlation r",
    "deviation_over_games": "Mean absolute error in payoff",
    "accuracy_difference": "Difference in accuracy",
    "r2_difference": "Difference in R²",
    "games_by_papers_rule": "Games with a value by the paper's rule",
}
_PAPERS = Papers(
    "People and each agent are scored on all the games that they have, which may differ, and "
    "with no interval.",
    "r2|mean_absolute_deviation|games|accuracy",
)
_POINTER: dict[str, Any] = {
    "textcoords": "offset points",
    "size": 7,
    "ha": "center",
    "va": "center",
    "arrowprops": {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 1},
    "bbox": {"pad": 0, "visible": False},
}
_KEY: dict[str, Any] = {
    "xycoords": "axes fraction",
    "textcoords": "offset points",
    "size": 6.5,
    "va": "top",
}


def scatter(figure: Figure, table: pd.DataFrame, legend: Legend, *, label: str) -> None:
    """A panel a predictor, and a dot a game. The worst misses are lettered, and named below."""
    groups = list(table.groupby("agent", sort=False))
    columns = 4 if len(groups) == 4 else 3
    axes = panels(figure, len(groups), 7 / columns + 0.65, columns, sharey=True)
    for axis, (agent, games) in zip(axes, groups, strict=True):
        colour = legend.colour(agent)
        axis.axline((0, 0), slope=1, color=GRID, linewidth=0.6, zorder=0)
        if "standard_error" in games:
            ends = games.truth - games.standard_error, games.truth + games.standard_error
            axis.vlines(games.predicted, *ends, color=colour, linewidth=0.5, alpha=0.5)
        axis.scatter(games.predicted, games.truth, s=12, alpha=0.6, color=colour, linewidth=0)
        worst = games.loc[(games.predicted - games.truth).abs().nlargest(_NAMED).index]
        key = []
        for rank, row in enumerate(worst.sort_values("predicted").itertuples()):
            letter = chr(ord("a") + rank)
            outwards = 1 if row.truth > row.predicted else -1  # most dots lie near the diagonal
            if abs(row.truth) > 0.8:  # there is no room at the edge
                outwards = -1 if row.truth > 0 else 1
            offset = (7 * (rank - 1), 12 * outwards)  # apart, even if the dots coincide
            axis.annotate(letter, (row.predicted, row.truth), offset, **_POINTER)
            key.append(f"{letter}: {abridged(row.game)}")
        axis.set(title=legend.name(agent), xlim=_LIMITS, ylim=_LIMITS, xlabel="Predicted payoff")
        axis.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        axis.annotate("\n".join(key), (0, 0), (0, -30), **_KEY)
    for axis in axes[::columns]:
        axis.set_ylabel(label)


def _leading(rows: dict[str, Any]) -> dict[str, Any]:
    """People's and the first agent's, for a headline."""
    return dict(list(rows.items())[: 2 if PEOPLE in rows else 1])


def _accuracies(found: Findings, legend: Legend, rows: dict[str, Any]) -> str:
    games = count_of(found, "games", "proved game")
    shares = each_in_words(rows, legend, PERCENT)
    return f"Of {games}, the share whose result is called rightly is {shares}."


def _summarise_values(found: Findings, legend: Legend) -> Iterator[str]:
    yield _accuracies(found, legend, rows_of(found, ACCURACY))
    yield from verdicts(found, "accuracy_difference", legend, SIGNED, "accuracy")
    by_rule = rows_of(found, BY_PAPERS_RULE)
    if by_rule:
        games = count_of(found, "games_by_papers_rule", "game")
        shares = each_in_words(by_rule, legend, PERCENT)
        yield f"Of the {games} that have a value by the paper's rule, it is {shares}."


def _fits(found: Findings, legend: Legend, rows: dict[str, Any]) -> str:
    games = count_of(found, "games", "game")
    if not rows:
        return f"The outcomes or the predictions of these {games} do not vary, so there is no R²."
    sentence = f"Across {games}, R² with the mean outcome is {each_in_words(rows, legend, PLAIN)}."
    for name, row in rows_of(found, "r").items():
        if name in rows and row.value < 0:
            sentence += f" For {in_sentence(name, legend)}, the correlation is negative."
    unclear = [in_sentence(name, legend) for name, row in rows.items() if row.low == 0]
    if unclear:
        sentence += f" For {listed(unclear)}, that does not establish a relation."
    return sentence


def _summarise_matches(found: Findings, legend: Legend) -> Iterator[str]:
    yield _fits(found, legend, rows_of(found, R2))
    yield from verdicts(found, "r2_difference", legend, SIGNED, "R²")


SECTIONS = {
    "optimal": Section(
        "Against perfect play",
        f"The values are those that the solver proves within {REPORT_POSITIONS:,} positions a "
        "game, which are the same on every machine. Zero-shot judgements and all models are scored "
        "on the same games. A mean payoff beyond ±0.5 calls a win, and any other a draw. The "
        "intervals are over games like those that can be proved. The paper's rule proves nothing: "
        "it gives a game a value if 50 games of MCTS average within 0.01 of one. Its values are "
        "the paper's own, and for other games ours, if MCTS is among the agents.",
        {
            "accuracy": Drawing(
                partial(
                    standings,
                    labels={
                        ACCURACY: "Share right,\non proved values",
                        BY_PAPERS_RULE: "Share right,\nby the paper's rule",
                    },
                    limits=(0, 1),
                ),
                "The share of games whose result is called rightly, with 95% intervals.",
            ),
            "games": Drawing(
                partial(scatter, label="Proved value"),
                "Player 1's payoff, a dot a game. Letters mark the three worst misses.",
            ),
        },
        summarise=_summarise_values,
        headline=lambda found, legend: _accuracies(
            found, legend, _leading(rows_of(found, ACCURACY))
        ),
        measures=_MEASURES,
        papers=_PAPERS,
    ),
    "real_play": Section(
        "Against real matches",
        "Each game's mean outcome in finished matches is compared with zero-shot judgements and "
        "with each model, all on the same games. Abandoned matches, and those of an excluded "
        "player, are left out. The intervals are over games like these, played by as many pairs: "
        "few matches make a mean noisy, and lower every R².",
        {
            "r2": Drawing(
                partial(standings, labels={R2: "R² with the mean outcome"}, limits=(0, 1)),
                "Across games, with 95% intervals.",
            ),
            "games": Drawing(
                partial(scatter, label="Mean outcome"),
                "Player 1's payoff, a dot a game, with one standard error either way. Letters mark "
                "the three worst misses.",
            ),
        },
        summarise=_summarise_matches,
        headline=lambda found, legend: _fits(found, legend, _leading(rows_of(found, R2))),
        measures=_MEASURES,
        papers=_PAPERS,
    ),
}
