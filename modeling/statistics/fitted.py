"""The fitted agent, scored only on games that were left out of its fit."""

from collections import defaultdict

import numpy as np
import pandas as pd

from games import parse_code
from modeling.agents.fitted import MEANINGS, HeldOutGamer
from modeling.fitting import Choices, fit_weights, read_choices
from modeling.statistics import moves as move_analysis
from modeling.statistics.data import Data
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.resampling import paired_test

FOLDS = 5
_REPLICATES = 1000


def choices_in(data: Data, against: str = "people") -> dict[str, Choices]:
    """By game, of the moves against "people", against a "model", or "both"."""
    kinds = {"people": (data.moves, data.matches), "model": (data.model_moves, data.model_matches)}
    by_game = defaultdict(list)
    for opponent, (moves, matches) in kinds.items():
        if against in (opponent, "both") and len(moves):
            for boards in move_analysis.boards_before(moves, matches):
                by_game[boards.game].append((boards.cells, boards.pieces))
    return {game: read_choices(game, by_game[game]) for game in sorted(by_game)}


def usual_opponent(data: Data) -> str:
    """Moves against a model are fitted unasked only where there are no others to mix them with."""
    return "model" if data.moves.empty and len(data.model_moves) else "people"


def cross_fit(data: Data, seed: int) -> HeldOutGamer:
    """Deal the games into folds, and choose features, weights and lapse without each fold."""
    choices = choices_in(data, usual_opponent(data))
    if len(choices) < FOLDS:
        raise CannotEstimate(
            f"Scoring fitted on held-out games needs moves in {FOLDS} games, not {len(choices)}. "
            "To use a stored fit as it is, name it as in fitted:fit=HASH."
        )
    games = np.random.default_rng(seed).permutation(list(choices)).tolist()
    games.sort(key=lambda game: parse_code(game).misere)  # to spread the few misère games
    folds = [frozenset(games[fold::FOLDS]) for fold in range(FOLDS)]
    fits = []
    for fold in folds:
        others = {game: moves for game, moves in choices.items() if game not in fold}
        fits.append(fit_weights(others))
    return HeldOutGamer(fit_weights(choices), tuple(zip(folds, fits, strict=True)))


def held_out_fit(agent: HeldOutGamer, scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    """`scored` is from `score_moves`, for this agent and the Intuitive Gamer."""
    moves = scored[str(agent)]
    fold_of_game = {}
    for number, (games, _) in enumerate(agent.folds, 1):
        fold_of_game.update(dict.fromkeys(games, number))
    folds = moves.game.map(fold_of_game)
    scores = pd.DataFrame(
        {
            "intuitive": _tuned_on_other_folds(scored["intuitive"], folds.to_numpy()),
            str(agent): np.log(moves.p_at_1),
            "random": -np.log(moves.empty_cells),
        }
    )
    is_misere = moves.game.map(lambda game: parse_code(game).misere)
    by_game = scores.groupby(moves.game)
    totals = by_game.sum()
    means = by_game.mean()
    counts = by_game.size().to_numpy()
    drawn = np.random.default_rng(seed).integers(len(counts), size=(_REPLICATES, len(counts)))
    found = Findings()

    def add_per_move(name: str, measure: str, total_by_game: pd.Series) -> None:
        """The mean over all moves, with an interval that resamples games."""
        replicates = total_by_game.to_numpy()[drawn].sum(1) / counts[drawn].sum(1)
        found.add(name, measure, total_by_game.sum() / len(moves), replicates)

    for name in scores:
        add_per_move(name, "held_out_log_likelihood", totals[name])
        for family, among in (("usual", ~is_misere), ("misere", is_misere)):
            if among.any():
                found.add(name, f"held_out_log_likelihood_{family}", scores[name][among].mean())
    add_per_move(str(agent), "gain_over_intuitive", totals[str(agent)] - totals.intuitive)
    found.add(agent, "games_won", (means[str(agent)] > means.intuitive).sum())
    _, p_value = paired_test(means[str(agent)].to_numpy(), means.intuitive.to_numpy())
    found.add(agent, "p_by_game", p_value)
    for family, words in (("usual", "that are not misère"), ("misere", "that are misère")):
        if any(not getattr(weights, family).weights for _, weights in agent.folds):
            found.notes.append(
                f"Without some fold there are too few moves in games {words} for any feature. "
                "Fitted then plays such games at random, here and in the other sections."
            )
    found.add(ALL, "moves", len(moves))
    found.add(ALL, "games", len(counts))
    found.tables["likelihoods"] = means.reset_index()
    found.tables["folds"] = folds.groupby(moves.game).first().rename("fold").reset_index()
    found.tables["weights"] = _weights_of(agent)
    return found


def _tuned_on_other_folds(moves: pd.DataFrame, folds: np.ndarray) -> np.ndarray:
    """Each move's score, at the alpha and temperature that are best outside its fold."""
    by_temperature = [
        move_analysis.log_likelihoods(moves[column], moves.empty_cells)
        for column in move_analysis.TEMPERED
    ]
    grid = np.concatenate(by_temperature)  # a row for each temperature and alpha
    best_setting = {fold: grid[:, folds != fold].sum(1).argmax() for fold in set(folds)}
    settings = [best_setting[fold] for fold in folds]
    return np.asarray(grid[settings, np.arange(len(folds))])


def _weights_of(agent: HeldOutGamer) -> pd.DataFrame:
    """The fit to all games, and each weight's range over the folds. A dropped feature is 0."""
    rows = []
    for family, weights in agent.fit.as_json().items():
        if not getattr(agent.fit, family).weights:
            continue
        weights_by_fold = []
        for _, fit in agent.folds:
            if getattr(fit, family).weights:
                weights_by_fold.append(fit.as_json()[family])
        for feature, weight in weights.items():
            spread = [fold_weights.get(feature, 0) for fold_weights in weights_by_fold]
            lowest = min(spread, default=weight)
            highest = max(spread, default=weight)
            rows.append((family, feature, weight, lowest, highest, MEANINGS[feature]))
    columns = ["games", "feature", "weight", "lowest", "highest", "meaning"]
    return pd.DataFrame(rows, columns=columns)
