"""The report's sections on the fitted player and the flexible one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from analysis.report.estimates import (
    NATS,
    PERCENT,
    SIGNED_NATS,
    Unit,
    by_sign,
    cell,
    grid,
    in_words,
    listed,
    results_of,
)
from analysis.report.figures import WIDTH
from analysis.report.legend import Legend
from analysis.report.section import Drawing, Section
from analysis.report.standings import rows_of
from games.codes import abridged
from modeling.statistics.clustered import FEWEST_ITEMS
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.flexible import OPENING_MOVES

_FAMILIES = {"": "All games", "_usual": "Not misère", "_misere": "Misère"}
_HELD_OUT = "held_out_log_likelihood"
_INTERVALS = (
    "Intervals allow for other players and other games, by leaving out one at a time, and take the "
    f"fits as given. For fewer than {FEWEST_ITEMS} games, as often in misère, they hold for those "
    "games alone. The candidate features were chosen with the published matches in view, so only "
    "other games are a wholly fresh test."
)

Rows = Mapping[tuple[str, str], Any]


def _verdict(gain: Any) -> str:
    """To go between "predicts moves" and a rival."""
    return by_sign(gain, "better than", "worse than", "not clearly better or worse than")


def _whose_moves(found: Findings, legend: Legend) -> str:
    moves = found.subject or "moves"
    return moves if legend.people == Legend.people else f"{legend.people.lower()} {moves}"


def _by_family(
    caption: str, lines: Iterable[tuple[str, str, str, Unit]], rows: Rows
) -> dict[str, Any]:
    """A table with a row for each line, which is a title, an agent, a measure and its unit."""
    cells = []
    for title, agent, measure, unit in lines:
        for suffix, family in _FAMILIES.items():
            if (agent, measure + suffix) in rows:
                cells.append((title, family, cell(rows[agent, measure + suffix], unit)))
    return grid(caption, cells)


def _fitted_headline(found: Findings, legend: Legend) -> str:
    gain = results_of(found)["fitted", "like_for_like_gain"]
    return (
        f"In games that it never saw, the fitted player predicts {_whose_moves(found, legend)} "
        f"{_verdict(gain)} the Intuitive Gamer: {in_words(gain, SIGNED_NATS)} "
        "in log-likelihood a move."
    )


def _fitted_summary(found: Findings, legend: Legend) -> Iterator[str]:
    rows = results_of(found)
    yield _fitted_headline(found, legend)
    yield (
        f"It scores {rows['fitted', _HELD_OUT].value:.3f} a move, the Intuitive Gamer with the "
        f"same freedom {rows['intuitive', 'like_for_like_log_likelihood'].value:.3f}, and chance "
        f"{rows['random', _HELD_OUT].value:.3f}. It is ahead in "
        f"{rows['fitted', 'like_for_like_games_won'].value:.0f} of "
        f"{rows[ALL, 'games'].value:.0f} games."
    )


def _fitted_tables(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    lines = [
        ("Fitted", "fitted", _HELD_OUT, NATS),
        ("Intuitive Gamer, like for like", "intuitive", "like_for_like_log_likelihood", NATS),
        ("Fitted's gain over it", "fitted", "like_for_like_gain", SIGNED_NATS),
        ("Intuitive Gamer, one setting", "intuitive", _HELD_OUT, NATS),
        ("Fitted's gain over one setting", "fitted", "gain_over_intuitive", SIGNED_NATS),
        ("Chance", "random", _HELD_OUT, NATS),
    ]
    yield _by_family("The held-out log-likelihood of a move.", lines, results_of(found))


def _flexible_headline(found: Findings, legend: Legend) -> str:
    rows = results_of(found)
    moves = _whose_moves(found, legend)
    shares = rows_of(found, "share_of_the_way")
    if not shares:
        gain = rows["flexible", "gain_over_chance"]
        return (
            f"In games that it never saw, the flexible player predicts {moves} {_verdict(gain)} "
            f"chance: {in_words(gain, SIGNED_NATS)} in log-likelihood a move."
        )
    parts = [f"{legend.name(agent)} {in_words(row, PERCENT)}" for agent, row in shares.items()]
    return (
        f"In predicting {moves}, agents come this share of the way from chance to the flexible "
        f"player: {listed(parts)}."
    )


def _flexible_summary(found: Findings, legend: Legend) -> Iterator[str]:
    rows = results_of(found)
    yield _flexible_headline(found, legend)
    yield (
        f"On held-out games it scores {rows['flexible', _HELD_OUT].value:.3f} a move, and chance "
        f"{rows['random', _HELD_OUT].value:.3f}."
    )
    if not rows_of(found, "share_of_the_way"):
        yield "No share of the way to it is given, since it does not clearly beat chance."
    leads = rows_of(found, "behind_flexible")
    level = [legend.name(agent) for agent, lead in leads.items() if not lead.low > 0]
    if level:
        yield (
            f"It does not clearly beat {listed(level)}, so these moves may be too few for it to "
            "show how much can be explained."
        )
    if ("flexible", "gain_over_chance_misere") in rows:
        yield from _misere_summary(found, legend)


def _misere_summary(found: Findings, legend: Legend) -> Iterator[str]:
    rows = results_of(found)
    gain = rows["flexible", "gain_over_chance_misere"]
    count = rows[ALL, "misere_games"].value
    games = "the one misère game" if count == 1 else f"the {count:.0f} misère games"
    if gain.value == 0:
        yield f"In {games} it plays at random, since the other folds have too few such moves."
        return
    yield f"In {games} it predicts moves {_verdict(gain)} chance: {in_words(gain, SIGNED_NATS)}."
    opening = rows.get(("flexible", "gain_over_chance_misere_opening"))
    later = rows.get(("flexible", "gain_over_chance_misere_later"))
    if opening and later:
        yield (
            f"That is {in_words(opening, SIGNED_NATS)} on a match's first {OPENING_MOVES} moves, "
            f"and {in_words(later, SIGNED_NATS)} on the later ones."
        )


def _flexible_tables(found: Findings, legend: Legend) -> Iterator[dict[str, Any]]:
    rows = results_of(found)
    columns = {
        _HELD_OUT: ("Log-likelihood of a move", NATS),
        "behind_flexible": ("Flexible's lead", SIGNED_NATS),
        "share_of_the_way": ("Share of the way", PERCENT),
    }
    cells = []
    for measure, (title, unit) in columns.items():
        for agent, row in rows_of(found, measure).items():
            cells.append((legend.name(agent), title, cell(row, unit)))
    yield grid("On held-out games.", cells)
    agents = rows_of(found, "gain_over_chance")
    lines = [(legend.name(agent), agent, "gain_over_chance", SIGNED_NATS) for agent in agents]
    yield _by_family("The gain over chance, in log-likelihood a move.", lines, rows)


def _points_of(agent: str, legend: Legend) -> dict[str, Any]:
    return {
        "color": legend.colour(agent),
        "marker": legend.marker(agent),
        "linestyle": "",
        "label": legend.name(agent),
    }


def draw_gains(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    """A row for each game, in the order of the first agent's gain."""
    agents = list(table.agent.unique())
    games = list(table[table.agent == agents[0]].sort_values("gain").game)
    figure.set_size_inches(WIDTH, 1.1 + (0.1 + 0.025 * len(agents)) * len(games))
    axis = figure.subplots()
    places = np.arange(len(games))
    for index, agent in enumerate(agents):
        rows = table[table.agent == agent].set_index("game").loc[games]
        shift = 0.6 * ((len(agents) - 1) / 2 - index) / len(agents)
        axis.errorbar(rows.gain, places + shift, xerr=rows.error, **_points_of(agent, legend))
    for place in places[::2]:
        axis.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
    axis.axvline(0, color=legend.colour("chance"), linewidth=0.6, zorder=1)
    axis.set_yticks(places, [abridged(game) for game in games])
    axis.set(xlabel="Gain over chance (nats a move)", ylim=(-0.5, len(games) - 0.5))
    figure.legend(loc="outside upper center", ncols=min(4, len(agents)))


def draw_shares(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    figure.set_size_inches(0.7 * WIDTH, 0.9 + 0.3 * len(table))
    axis = figure.subplots()
    for place, row in enumerate(table.itertuples()):
        colour = legend.colour(row.agent)
        axis.hlines(place, row.low, row.high, color=colour)
        axis.plot(row.value, place, color=colour, marker=legend.marker(row.agent), markersize=5)
    for end, agent in enumerate(("chance", "flexible")):
        axis.axvline(end, color=legend.colour(agent), linestyle="--", linewidth=0.8)
        above = axis.get_xaxis_transform()
        axis.text(end, 1.02, legend.name(agent), transform=above, ha="center", va="bottom", size=7)
    axis.set_yticks(range(len(table)), list(table.agent.map(legend.name)))
    axis.xaxis.set_major_formatter(PercentFormatter(1))
    axis.set(xlabel="Share of the way, in held-out log-likelihood", ylim=(len(table) - 0.5, -0.5))


def draw_habits(figure: Figure, table: pd.DataFrame, legend: Legend) -> None:
    people = table[table.agent == PEOPLE]
    places = np.arange(len(people))
    figure.set_size_inches(WIDTH, 1 + 0.28 * len(people))
    axis = figure.subplots()
    axis.hlines(places, people.low, people.high, color=legend.colour(PEOPLE))
    for shift, agent in ((0, PEOPLE), (0.2, "flexible"), (-0.2, "chance")):
        values = table.value[table.agent == agent]
        axis.plot(values, places + shift, markersize=5, **_points_of(agent, legend))
    for place in places[::2]:
        axis.axhspan(place - 0.5, place + 0.5, color="#f2f2f2", linewidth=0, zorder=0)
    labels = [f"{row.habit} ({row.moves:,} moves)" for row in people.itertuples()]
    axis.set_yticks(places, labels)
    axis.xaxis.set_major_formatter(PercentFormatter(1))
    axis.set(xlabel="Moves to such a cell", xlim=(-0.02, 1.02), ylim=(len(people) - 0.5, -0.5))
    figure.legend(loc="outside upper center", ncols=3)


_GAINS = Drawing(
    draw_gains,
    "The held-out gain over chance in each game, ± one standard error over its pairs or people. "
    "Agents that are not fitted are tuned like for like.",
)

SECTIONS = {
    "fitted": Section(
        "The fitted player on held-out games",
        "The games are dealt into five folds first. Each fold's moves are scored by features, "
        "weights and a lapse that were chosen on the other four, as the mean of ln p with no "
        "averaging over a. Fitted has other weights in misère. So, like for like, the Intuitive "
        "Gamer gets the temperature and the a from 0 to 0.99 that are best on the same four "
        "folds, apart for misère. With one setting, it has one temperature and one a from 0.5 to "
        f"0.95 for all games. {_INTERVALS} In every other section, too, Fitted plays a game by "
        "weights that never saw it.",
        {"gains": _GAINS},
        listed={
            "weights": "Its weights, fitted to all games, and their range over the five folds. "
            "Misère games have their own."
        },
        tabulated=False,
        summarise=_fitted_summary,
        tabulate=_fitted_tables,
        headline=_fitted_headline,
    ),
    "flexible": Section(
        "The flexible player on held-out games",
        "Flexible does not search. It passes a cell's 28 features, the stage, the board's size "
        "and K through one hidden layer, and has another network for misère. The games are dealt "
        "into five folds, and each fold's moves are scored by networks whose size, penalty and "
        "weights were chosen on the other four. An agent that is not fitted gets the temperature "
        "and the lapse that are best on the same four, apart for misère. Its share of the way is "
        "its gain over chance divided by Flexible's. Flexible is no ceiling: with more moves or "
        f"other features, a model may do better. {_INTERVALS}",
        {
            "shares": Drawing(draw_shares, "Each agent's share of the way, with its 95% interval."),
            "gains": _GAINS,
            "misere": Drawing(
                draw_habits,
                "Play in misère: how often a kind of cell is taken, of the moves that offered "
                "both it and another. A line is the players' 95% interval. Flexible's shares are "
                "held out.",
            ),
        },
        listed={"layers": "The hidden units and the ridge penalty that each fit chose."},
        tabulated=False,
        summarise=_flexible_summary,
        tabulate=_flexible_tables,
        headline=_flexible_headline,
        measures={"misere_games": "Misère games"},
    ),
}
