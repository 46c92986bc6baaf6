"""People and agents against what is true of a game: its proved value, and how real matches end."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from games import CATALOGUE, parse_code
from games.catalogue import papers_values
from modeling import Agent, MonteCarloGamer
from modeling.solver import estimate_value
from modeling.statistics.agreement import correlation, r2_difference, r2_over_games
from modeling.statistics.clustered import FEWEST_ITEMS, Estimate, share_of
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.game_means import GameMeans
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.raters import Rater
from modeling.statistics.resampling import FEWEST_GAMES, r_squared

ACCURACY = "accuracy_over_games"
BY_PAPERS_RULE = "accuracy_by_papers_rule"
R2 = "r2_over_games"


def against_values(
    values: Mapping[str, int],
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
    estimates: Mapping[str, int] | None = None,
) -> Findings:
    """`judged` holds people's mean payoffs, and `estimates` the values by the paper's rule."""
    _require_games(values, "proved values")
    found = Findings()
    predicted = _predicted(values, judged, agents, predictions, raters)
    shared = _shared(predicted, raters, found.notes)
    truth = pd.Series(values)[shared.index]
    right = _is_right(shared, truth)
    first = str(agents[0])
    for name in shared:
        found.add_estimate(name, ACCURACY, _accuracy(right[name]))
    for name in shared.columns.drop(first):
        lead = _accuracy_difference(right[first], right[name])
        found.add_estimate(f"{first} - {name}", "accuracy_difference", lead)
    if estimates:
        of_estimated = _predicted(estimates, judged, agents, predictions, raters)
        _add_papers_rule(found, of_estimated[shared.columns].dropna(), estimates)
    _add_closeness(found, shared, GameMeans(truth.to_numpy(float)[None]), first)
    found.tabulate("accuracy", ACCURACY, BY_PAPERS_RULE)

    _add_each_on_own_games(found, predicted, values)
    right_or_unjudged = _is_right(predicted, pd.Series(values))
    for name, count in predicted.count().items():
        if count:
            found.add(name, "accuracy", right_or_unjudged[name][predicted[name].notna()].mean())
    return found


def papers_estimates(
    games: Sequence[str], agents: Sequence[Agent], predictions: Predictions
) -> dict[str, int]:
    """Values by the paper's rule: those that it gives for its own games, and more from MCTS.

    MCTS takes seconds a game, so it judges other games only if it is among the agents anyway.
    """
    values: dict[str, int | None] = {game: papers_values().get(game) for game in games}
    if MonteCarloGamer() in agents:
        for game in games:
            if game not in CATALOGUE:
                pool = predictions.pool(self_play(game, MonteCarloGamer()))
                values[game] = estimate_value(parse_code(game), pool).value
    return {game: value for game, value in values.items() if value is not None}


def against_matches(
    matches: pd.DataFrame,
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
) -> Findings:
    finished = matches[~matches.excluded].dropna(subset=["payoff"])
    means = finished.groupby("game").payoff.mean().to_dict()
    _require_games(means, "finished matches")
    found = Findings()
    predicted = _predicted(means, judged, agents, predictions, raters)
    shared = _shared(predicted, raters, found.notes)
    compared = finished[finished.game.isin(shared.index)]
    outcomes = GameMeans.of(compared, "payoff", by="pair")
    _add_closeness(found, shared.loc[outcomes.games], outcomes, str(agents[0]))
    found.tabulate("r2", R2)
    errors = pd.Series(np.linalg.norm(outcomes.errors, axis=0), outcomes.games)
    games = found.tables["games"]
    games["standard_error"] = games.game.map(errors[outcomes.counts > 1])
    found.add(ALL, "matches", len(compared))
    players = compared.melt(["study"], ["player1", "player2"])[["study", "value"]]
    found.add(ALL, "participants", len(players.drop_duplicates()))
    _add_each_on_own_games(found, predicted, means)
    return found


def _require_games(truth: Mapping[str, float], what: str) -> None:
    if len(truth) < FEWEST_GAMES:
        raise CannotEstimate(f"It needs {what} of {FEWEST_GAMES} games, and has {len(truth)}.")


def _predicted(
    truth: Mapping[str, float],
    judged: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater],
) -> pd.DataFrame:
    """Mean payoffs: a row a game, and a column for people, each agent and each rater."""
    columns = {PEOPLE: dict(judged)}
    for agent in agents:
        pools = {game: predictions.pool(self_play(game, agent)) for game in truth}
        columns[str(agent)] = {game: pool.payoff for game, pool in pools.items()}
    for rater in raters:
        columns[str(rater)] = rater.means("payoff")
    return pd.DataFrame(columns, pd.Index(list(truth), name="game"), dtype=float)


def _shared(predicted: pd.DataFrame, raters: Sequence[Rater], notes: list[str]) -> pd.DataFrame:
    """The games that everybody has a prediction for. Whoever has too few is left out instead."""
    shared = predicted
    for name in (PEOPLE, *map(str, raters)):
        count = shared[name].count()
        # People are what a study is about, but a rater must not cost the others most of the games.
        needed = FEWEST_GAMES if name == PEOPLE else max(FEWEST_GAMES, math.ceil(len(shared) / 2))
        if count >= needed:
            shared = shared.dropna(subset=name)
            continue
        shared = shared.drop(columns=name)
        who = "Zero-shot judgements" if name == PEOPLE else f"The payoffs of {name}"
        notes.append(f"{who} cover {count} of these games, and need {needed} to be compared.")
    if len(shared) < len(predicted):
        notes.append(
            f"All are compared on the {len(shared)} of {len(predicted)} games that all have judged."
        )
    if len(shared) < FEWEST_ITEMS:
        notes.append(f"An interval needs {FEWEST_ITEMS} games.")
    return shared


def _is_right(predicted: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """A mean beyond ±0.5 predicts a win, and any other a draw."""
    called = np.sign(predicted).where(predicted.abs() > 0.5, 0)
    return called.eq(values[predicted.index], axis=0)


def _accuracy(right: pd.Series) -> Estimate:
    if len(right) < FEWEST_ITEMS:
        return Estimate(right.mean())
    return Estimate(right.mean(), *proportion_confint(right.sum(), len(right), method="wilson"))


def _accuracy_difference(first: pd.Series, second: pd.Series) -> Estimate:
    """With Agresti and Min's interval, which adds half a game to each of the four outcomes."""
    value = first.mean() - second.mean()
    if len(first) < FEWEST_ITEMS:
        return Estimate(value)
    count = len(first) + 2
    centre = value * len(first) / count
    disagreement = ((first != second).sum() + 1) / count
    margin = stats.norm.ppf(0.975) * math.sqrt((disagreement - centre**2) / count)
    return Estimate(value, centre - margin, centre + margin).within(-1, 1)


def _add_papers_rule(
    found: Findings, predicted: pd.DataFrame, estimates: Mapping[str, int]
) -> None:
    if len(predicted) >= FEWEST_GAMES:
        for name, right in _is_right(predicted, pd.Series(estimates)).items():
            found.add_estimate(name, BY_PAPERS_RULE, _accuracy(right))
        found.add(ALL, "games_by_papers_rule", len(predicted))


def _add_closeness(
    found: Findings, predicted: pd.DataFrame, observed: GameMeans, first: str
) -> None:
    """Both have the same games, in the same order."""
    truth = pd.Series(observed.means, predicted.index)
    for name, payoffs in predicted.items():
        found.add_estimate(name, R2, r2_over_games(observed, payoffs.to_numpy()))
        found.add_estimate(name, "r", correlation(observed, payoffs.to_numpy()))
        found.add_estimate(name, "deviation_over_games", _mean_deviation((payoffs - truth).abs()))
    for name in predicted.columns.drop(first):
        lead = r2_difference(observed, predicted[first].to_numpy(), predicted[name].to_numpy())
        found.add_estimate(f"{first} - {name}", "r2_difference", lead)
    found.add(ALL, "games", len(predicted))
    games = predicted.reset_index(names="game").melt(
        "game", var_name="agent", value_name="predicted"
    )
    found.tables["games"] = games.assign(truth=games.game.map(truth))


def _mean_deviation(deviations: pd.Series) -> Estimate:
    """Taken as a share of the greatest possible, 2, since deviations near 0 are skewed."""
    if len(deviations) < FEWEST_ITEMS:
        return Estimate(deviations.mean())
    table = pd.DataFrame({"cluster": deviations.index, "value": deviations.to_numpy() / 2})
    return share_of(table.assign(item=0, weight=1.0), math.inf).mapped(lambda share: 2 * share)


def _add_each_on_own_games(
    found: Findings, predicted: pd.DataFrame, truth: Mapping[str, float]
) -> None:
    for name, column in predicted.items():
        payoffs = column.dropna()
        if len(payoffs):
            true = pd.Series(truth)[payoffs.index]
            found.add(name, "r2", float(r_squared(payoffs.to_numpy(), true.to_numpy())))
            found.add(name, "mean_absolute_deviation", (payoffs - true).abs().mean())
            found.add(name, "games", len(payoffs))
