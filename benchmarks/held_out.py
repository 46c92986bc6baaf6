"""How often the intervals of held-out scores hold the truth, in small parts of a large study.

    python -m benchmarks.held_out PLAY_EXPORT [RUNS]

The fitted player is fitted afresh in each small study. The truth is an estimate's mean over all
of them, so an interval must also bear the noise of the fits.
"""

import math
import sys
from collections import defaultdict

import numpy as np
import pandas as pd

from games import parse_code
from modeling import IntuitiveGamer
from modeling.fitting import chances_by, read_choices
from modeling.statistics import held_out
from modeling.statistics.clustered import Estimate
from modeling.statistics.data import Data, read_export
from modeling.statistics.fitted import fit_in_folds
from modeling.statistics.flexible import share_of_the_way
from modeling.statistics.moves import boards_before, score_moves
from modeling.statistics.predictions import Predictions

RUNS = 200
GAMES = (5, 10)
PAIRS_A_GAME = 4


def small_study(moves: pd.DataFrame, games: int, rng: np.random.Generator) -> pd.DataFrame:
    parts = []
    for game in rng.choice(moves.game.unique(), games, replace=False):
        played = moves[moves.game == game]
        pairs = rng.permutation(played.cluster.unique())[:PAIRS_A_GAME]
        parts.append(played[played.cluster.isin(pairs)])
    return pd.concat(parts, ignore_index=True)


def estimates_in(moves: pd.DataFrame, data: Data, seed: int) -> dict[str, Estimate]:
    choices = {}
    for game, played in moves.groupby("game", sort=False):
        boards = boards_before(played, data.matches)
        choices[game] = read_choices(game, [(match.cells, match.pieces) for match in boards])
    agent = fit_in_folds(choices, seed, "fitted")
    chances = []
    for game, offered in choices.items():
        weights = agent.weights_for(game)
        policy = weights.misere if parse_code(game).misere else weights.usual
        chances.append(chances_by(policy, offered)[offered.starts])
    fitted = pd.Series(np.log(np.concatenate(chances)))
    rival = pd.Series(held_out.like_for_like(moves, held_out.folds_of(agent, moves)))
    chance = -np.log(moves.empty_cells)
    return {
        "Score": held_out.per_move(moves, fitted),
        "Score, games resampled": games_resampled(moves, fitted, seed),
        "Gain": held_out.per_move(moves, fitted - rival),
        "Gain, games resampled": games_resampled(moves, fitted - rival, seed),
        "Share of the way": share_of_the_way(moves, rival - chance, fitted - chance),
    }


def games_resampled(moves: pd.DataFrame, values: pd.Series, seed: int) -> Estimate:
    """The percentile bootstrap, for comparison."""
    by_game = values.groupby(moves.game)
    totals = by_game.sum().to_numpy()
    counts = by_game.size().to_numpy()
    drawn = np.random.default_rng(seed).integers(len(counts), size=(1000, len(counts)))
    replicates = totals[drawn].sum(1) / counts[drawn].sum(1)
    return Estimate(values.mean(), *np.percentile(replicates, [2.5, 97.5]))


def coverage(estimates: list[Estimate], share_drawn: float) -> float:
    """Games are drawn without replacement, which shrinks the errors. That is undone here."""
    values, lows, highs, _ = np.transpose(estimates)
    truths = values + (values.mean() - values) / math.sqrt(1 - share_drawn)
    return float(np.mean((lows <= truths) & (truths <= highs)))


def main() -> None:
    data = read_export(sys.argv[1])
    runs = int(sys.argv[2]) if len(sys.argv) > 2 else RUNS
    scored = score_moves(data.moves, data.matches, [IntuitiveGamer()], Predictions())["intuitive"]
    moves = scored.assign(match=data.moves.match.to_numpy(), move=data.moves.move.to_numpy())
    for games in GAMES:
        found = defaultdict(list)
        for seed in range(runs):
            study = small_study(moves, games, np.random.default_rng(seed))
            for name, estimate in estimates_in(study, data, seed).items():
                found[name].append(estimate)
        for name, estimates in found.items():
            covered = coverage(estimates, games / moves.game.nunique())
            print(f"| {games} games | {name} | {covered:.0%} |", flush=True)


if __name__ == "__main__":
    main()
