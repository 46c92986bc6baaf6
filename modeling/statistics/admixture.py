"""Which mixture of agents best explains the moves of each game, and of each person."""

import numpy as np
import pandas as pd

from modeling.statistics.findings import CannotEstimate, Findings
from modeling.statistics.mixing import most_likely, most_likely_in_each_sample
from modeling.statistics.moves import TEMPERED
from modeling.statistics.resampling import interval_of_mean

FEWEST_CHOICES = 5
_BOOTSTRAPS = 40  # few, since each needs a fit at every temperature


def add_weights(found: Findings, measure: str, table: pd.DataFrame, seed: int) -> None:
    """Each agent's mean over the table's rows, which are games or people."""
    for agent in table.columns:
        spread = interval_of_mean(table[agent].to_numpy(), np.random.default_rng(seed))
        found.add(agent, measure, table[agent].mean(), spread)


def move_admixture(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    agents = list(scored)
    moves = scored[agents[0]]
    # By temperature, move and agent.
    chances = np.stack([table[TEMPERED].to_numpy().T for table in scored.values()], axis=-1)

    def fit(rows: np.ndarray) -> np.ndarray:
        """The weights for these moves, by temperature and agent."""
        return np.array([most_likely(at_temperature[rows]) for at_temperature in chances])

    games = _rows_by(moves, "game")
    if not games:
        raise CannotEstimate(f"It needs a game with {FEWEST_CHOICES} moves.")
    found = Findings()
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
    return found


def _rows_by(moves: pd.DataFrame, column: str) -> dict[str, np.ndarray]:
    """The row numbers of each game or person that has enough moves for a fit."""
    groups = moves.groupby(column).indices
    return {key: rows for key, rows in groups.items() if len(rows) >= FEWEST_CHOICES}


def in_rows(weights: pd.DataFrame) -> pd.DataFrame:
    return weights.rename_axis(columns="agent").stack().rename("weight").reset_index()
