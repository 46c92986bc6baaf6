"""Scores on held-out games, which the sections on both fitted agents share."""

import numpy as np
import pandas as pd

from games import parse_code
from modeling.agents.fitted import HeldOutGamer
from modeling.statistics.clustered import Estimate, mean_of
from modeling.statistics.findings import Findings
from modeling.statistics.moves import TEMPERED

_ALPHAS = np.arange(100) / 100  # from 0, since a lapse may be as large as it likes


def folds_of(agent: HeldOutGamer, moves: pd.DataFrame) -> np.ndarray:
    """Each move's fold, from 1."""
    fold_of_game = {}
    for number, (games, _) in enumerate(agent.folds, 1):
        fold_of_game.update(dict.fromkeys(games, number))
    return np.asarray(moves.game.map(fold_of_game))


def in_misere(moves: pd.DataFrame) -> np.ndarray:
    misere_games = [game for game in moves.game.unique() if parse_code(game).misere]
    return np.asarray(moves.game.isin(misere_games))


def best_on_other_folds(grid: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Each move's score at the setting that is best outside its fold. A row is a setting.

    With no moves outside the fold, that is the first setting.
    """
    scores = np.empty(len(folds))
    for fold in np.unique(folds):
        inside = folds == fold
        scores[inside] = grid[(grid @ ~inside).argmax(), inside]
    return scores


def like_for_like(moves: pd.DataFrame, folds: np.ndarray) -> np.ndarray:
    """An agent's scores with the fitted agents' freedom: any lapse, and other settings in misère.

    `moves` is its table from `score_moves`. Where nothing can be tuned, it too plays at random.
    """
    scores = np.empty(len(moves))
    misere = in_misere(moves)
    alpha = _ALPHAS[:, None]
    for family in (~misere, misere):
        guess = 1 / moves.empty_cells.to_numpy()[family]
        chances = moves[TEMPERED].to_numpy()[family].T
        grid = np.concatenate([np.log(alpha * chance + (1 - alpha) * guess) for chance in chances])
        scores[family] = best_on_other_folds(grid, folds[family])
    return scores


def per_move(moves: pd.DataFrame, values: np.ndarray | pd.Series) -> Estimate:
    """The mean over all moves, with an interval for other players and other games."""
    by_cell = moves.assign(value=values).groupby(["cluster", "game"]).value
    cells = by_cell.agg(value="mean", weight="size").rename_axis(["cluster", "item"])
    return mean_of(cells.reset_index())


def add_by_family(
    found: Findings, agent: object, measure: str, moves: pd.DataFrame, values: pd.Series
) -> None:
    """Over all games, and apart for those that are misère and those that are not."""
    found.add_estimate(agent, measure, per_move(moves, values))
    misere = in_misere(moves)
    for family, among in (("usual", ~misere), ("misere", misere)):
        if among.any():
            estimate = per_move(moves[among], values[among])
            found.add_estimate(agent, f"{measure}_{family}", estimate)


def gains_by_game(moves: pd.DataFrame, gains: pd.DataFrame) -> pd.DataFrame:
    """Each agent's mean gain over chance in each game, with its standard error over clusters."""
    by_game = gains.groupby(moves.game)
    residuals = gains - by_game.transform("mean")
    by_cluster = residuals.groupby([moves.game, moves.cluster]).sum()
    clusters = by_cluster.groupby("game").size()
    errors = by_cluster.groupby("game").std().mul(np.sqrt(clusters) / by_game.size(), axis=0)
    table = pd.DataFrame({"gain": by_game.mean().stack(), "error": errors.stack()})
    return table.rename_axis(["game", "agent"]).reset_index()


def notes_on_random_play(agent: HeldOutGamer) -> list[str]:
    notes = []
    for family, words in (("usual", "that are not misère"), ("misere", "that are misère")):
        if any(not getattr(weights, family).weights for _, weights in agent.folds):
            notes.append(
                f"Without some fold, the moves in games {words} support no feature. "
                f"{agent.kind.capitalize()} then plays such games at random, here and in the "
                "other sections."
            )
    return notes
