"""How well each agent predicts watchers' clicks, allowing for watchers and for games."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.statistics.clustered import caveats, mean_over_games, weights_over_games
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.mixing import TINY, most_likely
from modeling.statistics.moves import (
    ALPHAS,
    DIFFERENCE,
    GAIN,
    STAGES,
    add_comparison,
    log_likelihoods,
)
from modeling.statistics.noise_of_clicks import distance_from_truth, likely_truths
from modeling.statistics.watched import Watched, answers_in, clicks_in, variation

DISTANCE = "distance"
PLAYED = [f"played_log_likelihood_{stage}" for stage in STAGES]


def click_fit(boards: Sequence[Watched], agents: Sequence[str]) -> Findings:
    found = Findings()
    answers = answers_in(boards)
    gains = {
        agent: np.concatenate([_gains(watched, index) for watched in boards])
        for index, agent in enumerate(agents)
        if agent != "random"
    }
    add_comparison(found, answers, gains, GAIN, DIFFERENCE)
    found.tabulate("gains", GAIN, DIFFERENCE)

    clicks, chances = clicks_in(boards)
    counts = weights_over_games(clicks)
    guess = np.concatenate([_guesses(watched) for watched in boards])
    distances = {}
    for index, agent in enumerate(agents):
        alpha, _ = most_likely(np.column_stack([chances[:, index], guess]), counts)
        by_board = [_distance_by_watcher(watched, index, alpha) for watched in boards]
        through_alpha = _pull_through_alpha(boards, index, alpha, weights_over_games(answers))
        distances[agent] = np.concatenate(by_board) + through_alpha
    add_comparison(found, answers, distances, DISTANCE, "distance_difference")
    _add_noise_ceilings(found, boards, most_likely(chances, counts))
    found.tabulate("closeness", DISTANCE, "noise_ceiling")

    _add_played_moves(found, boards, agents)
    found.add(ALL, "participants", answers.cluster.nunique())
    found.add(ALL, "games", answers.item.nunique())
    found.notes += caveats(answers, "watchers")
    return found


def _gains(watched: Watched, agent: int) -> np.ndarray:
    """By watcher, a click's mean log-likelihood less that of a guess."""
    legal_moves = np.array(len(watched.cells))
    scores = log_likelihoods(watched.chances[:, agent], legal_moves).mean(0)
    return np.asarray(watched.shares @ scores + np.log(legal_moves))


def _guesses(watched: Watched) -> np.ndarray:
    """For each of the board's rows in `clicks_in`, its chance under a uniform guess."""
    return np.full(np.count_nonzero(watched.clicks), 1 / len(watched.cells))


def _distance_by_watcher(watched: Watched, agent: int, alpha: float) -> np.ndarray:
    """The board's distance, plus how far each watcher pulls it: the jackknife's pseudo-values.

    Their mean is the distance itself, and their spread shows how it depends on who watched.
    """
    model = alpha * watched.chances[:, agent] + (1 - alpha) / len(watched.cells)
    shares = watched.shares
    others = len(shares) - 1
    distance = variation(shares.mean(0), model)
    if not others:
        return distance[None]
    without_each = variation((shares.sum(0) - shares) / others, model)
    return np.asarray(distance + others * (without_each.mean() - without_each))


def _pull_through_alpha(
    boards: Sequence[Watched], agent: int, alpha: float, weights: np.ndarray
) -> np.ndarray:
    """How far each answer pulls the mean distance by shifting the fitted alpha. The mean is 0."""
    parts = []
    for watched in boards:
        guess = 1 / len(watched.cells)
        shift = watched.chances[:, agent] - guess  # of the model, as alpha grows
        model = guess + alpha * shift
        slopes = shift / (model + TINY)  # of a click's log-likelihood
        shares = watched.shares
        of_distance = np.full(len(shares), np.sign(model - shares.mean(0)) @ shift / 2)
        parts.append([shares @ slopes, shares @ slopes**2, of_distance])
    scores, information, of_distance = np.concatenate(parts, axis=1)
    pull_on_alpha = scores / (np.average(information, weights=weights) + TINY)
    pull = np.average(of_distance, weights=weights) * pull_on_alpha
    return np.asarray(pull - np.average(pull, weights=weights))


def _add_noise_ceilings(found: Findings, boards: Sequence[Watched], weights: np.ndarray) -> None:
    """What the true distributions would score: as they are, and smoothed as in the paper."""
    shares = [watched.shares for watched in boards]
    truths = likely_truths(shares, [watched.chances @ weights for watched in boards])
    plain = []
    smoothed = []
    for of_board, truth in zip(shares, truths, strict=True):
        distances = distance_from_truth(of_board.mean(0), truth, np.append(ALPHAS, 1))
        smoothed.append(distances[:-1].mean())
        plain.append(distances[-1])
    games = [watched.board.game for watched in boards]
    found.add(PEOPLE, "noise_ceiling", pd.Series(plain).groupby(games).mean().mean())
    found.add(PEOPLE, "noise_ceiling_smoothed", float(np.mean(smoothed)))


def _add_played_moves(found: Findings, boards: Sequence[Watched], agents: Sequence[str]) -> None:
    """By stage, the score of the move really played under the watchers and under each agent."""
    rows = [watched.board for watched in boards]
    about = [(board.stimulus, board.game, board.stage) for board in rows]
    table = pd.DataFrame(about, columns=["cluster", "item", "stage"])
    legal_moves = np.array([len(watched.cells) for watched in boards])
    chances = []
    for watched in boards:
        played = list(watched.cells).index(watched.board.played_cell)
        chances.append([watched.shares[:, played].mean(), *watched.chances[played]])
    table["worst"] = log_likelihoods(np.zeros(len(boards)), legal_moves).mean(0)
    for agent, of_agent in zip([PEOPLE, *agents], np.transpose(chances), strict=True):
        scores = table.assign(value=log_likelihoods(of_agent, legal_moves).mean(0))
        for stage, measure in zip(STAGES, PLAYED, strict=True):
            if (table.stage == stage).any():
                found.add_interval(agent, measure, *_mean_score(scores[table.stage == stage]))
    found.tabulate("played", *PLAYED)


def _mean_score(boards: pd.DataFrame) -> tuple[float, float, float]:
    """With its interval, whose lower end allows for one more board with the worst score.

    A move that nobody expected is rare and costs much, so a few boards often lack one. Their mean
    is then too high, and their spread too small.
    """
    mean = mean_over_games(boards)
    allowance = (mean.value - boards.worst.mean()) / (len(boards) + 1)
    return mean.value, mean.low - allowance, min(mean.high, 0)
