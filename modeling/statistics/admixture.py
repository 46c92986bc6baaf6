"""Which mixture of agents best explains the moves of each game, and of each person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from modeling.statistics.clustered import (
    Estimate,
    Regression,
    caveats,
    people_in,
    weights_over_games,
)
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.mixing import TINY, most_likely, most_likely_in_each_sample
from modeling.statistics.moves import TEMPERED, choices_in
from modeling.statistics.resampling import interval_of_mean

FEWEST_CHOICES = 5
WEIGHT = "mixture_weight"
_BOOTSTRAPS = 40  # few, since each needs a fit at every temperature


def mixture_weights(choices: pd.DataFrame, chances: np.ndarray) -> list[Estimate]:
    """The likeliest weights of all these choices together. Each game counts equally.

    `choices` is as for `mean_over_games`, and `chances` is by choice and agent.
    """
    counts = weights_over_games(choices)
    weights = most_likely(chances, counts)
    # How each choice's log-likelihood grows as weight shifts from the last agent to another.
    slopes = (chances[:, :-1] - chances[:, -1:]) / (chances @ weights + TINY)[:, None]
    free = slopes.shape[1]
    if not free or np.linalg.matrix_rank(slopes) < free:  # two agents are alike in these choices
        return [Estimate(weight) for weight in weights]
    # A step of Newton's method is a regression of 1 on the slopes, and has the weights' errors.
    # It knows no bounds, so a weight that is fitted as 0 is still uncertain.
    step = Regression(choices.assign(value=1.0, weight=counts), slopes)
    estimates = []
    for weight, contrast in zip(weights, [*np.eye(free), -np.ones(free)], strict=True):
        change = step.estimate(contrast)
        margin = change.high - change.value
        estimates.append(Estimate(weight, weight - margin, weight + margin).within(0, 1))
    return estimates


def add_mixtures(
    found: Findings, choices: pd.DataFrame, chances: np.ndarray, agents: Sequence[str]
) -> None:
    """One for all games, and a table with each game's own."""
    for agent, weight in zip(agents, mixture_weights(choices, chances), strict=True):
        found.add_estimate(agent, WEIGHT, weight)
    found.tabulate("mixture", WEIGHT)
    rows = []
    for game, numbers in _rows_by(choices, "item").items():
        weights = mixture_weights(choices.iloc[numbers], chances[numbers])
        for agent, weight in zip(agents, weights, strict=True):
            rows.append((game, agent, weight.value, weight.low, weight.high))
    if rows:
        columns = ["game", "agent", "value", "low", "high"]
        found.tables["mixtures"] = pd.DataFrame(rows, columns=columns)


def add_weights(found: Findings, measure: str, table: pd.DataFrame, seed: int) -> None:
    """Each agent's mean over the table's rows, which are games or people."""
    for agent in table.columns:
        spread = interval_of_mean(table[agent].to_numpy(), np.random.default_rng(seed))
        found.add(agent, measure, table[agent].mean(), spread)


def move_admixture(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    choices = choices_in(scored)
    if not _rows_by(choices, "item"):
        raise CannotEstimate(f"It needs a game with {FEWEST_CHOICES} moves.")
    found = Findings()
    chances = np.column_stack([moves.p_at_1 for moves in scored.values()])
    add_mixtures(found, choices, chances, list(scored))
    found.notes += caveats(choices, "pairs")
    _add_papers_weights(found, scored, seed)
    found.add(ALL, "participants", people_in(choices).max() + 1)
    return found


def _add_papers_weights(found: Findings, scored: dict[str, pd.DataFrame], seed: int) -> None:
    """Fitted at each temperature, and averaged."""
    agents = list(scored)
    moves = scored[agents[0]]
    # By temperature, move and agent.
    chances = np.stack([table[TEMPERED].to_numpy().T for table in scored.values()], axis=-1)

    def fit(rows: np.ndarray) -> np.ndarray:
        """The weights for these moves, by temperature and agent."""
        return np.array([most_likely(at_temperature[rows]) for at_temperature in chances])

    games = _rows_by(moves, "game")
    fits = np.array([fit(rows) for rows in games.values()])
    by_game = pd.DataFrame(fits.mean(1), pd.Index(list(games), name="game"), agents)
    add_weights(found, "weight", by_game, seed)
    at_temperature_1 = pd.DataFrame(fits[:, TEMPERED.index("p_at_1")], columns=agents)
    add_weights(found, "weight_at_temperature_1", at_temperature_1, seed)

    rng = np.random.default_rng(seed)
    refits = []
    for rows in games.values():
        samples = rng.choice(len(rows), (_BOOTSTRAPS, len(rows)))
        counts = np.array([np.bincount(sample, minlength=len(rows)) for sample in samples])
        refits.append(most_likely_in_each_sample(chances[:, rows], counts).mean(0))
    low, high = np.percentile(refits, [2.5, 97.5], axis=1)
    found.tables["games"] = in_rows(by_game).assign(low=low.ravel(), high=high.ravel())

    players = _rows_by(moves, "participant")
    if players:
        weights = [fit(rows).mean(0) for rows in players.values()]
        by_player = pd.DataFrame(weights, pd.Index(list(players), name="participant"), agents)
        add_weights(found, "weight_by_person", by_player, seed)
        found.tables["people"] = in_rows(by_player)


def _rows_by(moves: pd.DataFrame, column: str) -> dict[str, np.ndarray]:
    """The row numbers of each game or person that has enough moves for a fit."""
    groups = moves.groupby(column).indices
    return {key: rows for key, rows in groups.items() if len(rows) >= FEWEST_CHOICES}


def in_rows(weights: pd.DataFrame) -> pd.DataFrame:
    return weights.rename_axis(columns="agent").stack().rename("weight").reset_index()
