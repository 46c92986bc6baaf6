"""Fitting without each fold of the games, and the section on the fitted agent."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from games import parse_code
from modeling.agents.fitted import HELD_OUT, MEANINGS, FlexibleGamer, HeldOutGamer, Weights
from modeling.fitting import Choices, fit_weights, read_choices
from modeling.networks import fit_flexible
from modeling.statistics import held_out
from modeling.statistics import moves as move_analysis
from modeling.statistics.data import Data
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.resampling import paired_test

FOLDS = 5


def choices_in(data: Data, against: str = "people") -> dict[str, Choices]:
    """By game, of the moves against "people", against a "model", or "both"."""
    by_game = defaultdict(list)
    for opponent in ("people", "model"):
        moves, matches = play_against(opponent, data)
        if against in (opponent, "both") and len(moves):
            for boards in move_analysis.boards_before(moves, matches):
                by_game[boards.game].append((boards.cells, boards.pieces))
    return {game: read_choices(game, by_game[game]) for game in sorted(by_game)}


def play_against(opponent: str, data: Data) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The moves against "people" or a "model", and their matches."""
    if opponent == "people":
        return data.moves, data.matches
    return data.model_moves, data.model_matches


def usual_opponent(data: Data) -> str:
    """Moves against a model are fitted unasked only where there are no others to mix them with."""
    return "model" if data.moves.empty and len(data.model_moves) else "people"


def cross_fit(data: Data, seed: int, kind: str = HeldOutGamer.kind) -> HeldOutGamer:
    """`kind` is "fitted" or "flexible". With one seed, both get the same folds."""
    return fit_in_folds(choices_in(data, usual_opponent(data)), seed, kind)


def fit_in_folds(choices: Mapping[str, Choices], seed: int, kind: str) -> HeldOutGamer:
    """Deal the games into folds, and make every choice of the fit without each fold."""
    if len(choices) < FOLDS:
        raise CannotEstimate(
            f"Scoring {kind} on held-out games needs moves in {FOLDS} games, not {len(choices)}. "
            f"To use a stored fit as it is, name it as in {kind}:fit=HASH."
        )
    fit: Callable[[Mapping[str, Choices]], Weights] = fit_weights
    if kind == FlexibleGamer.kind:
        fit = partial(fit_flexible, seed=seed)
    games = np.random.default_rng(seed).permutation(list(choices)).tolist()
    games.sort(key=lambda game: parse_code(game).misere)  # to spread the few misère games
    folds = [frozenset(games[fold::FOLDS]) for fold in range(FOLDS)]
    fits = []
    for fold in folds:
        others = {game: moves for game, moves in choices.items() if game not in fold}
        fits.append(fit(others))
    return replace(HELD_OUT[kind], fit=fit(choices), folds=tuple(zip(folds, fits, strict=True)))


def held_out_fit(agent: HeldOutGamer, scored: dict[str, pd.DataFrame]) -> Findings:
    """`scored` is from `score_moves`, for this agent and the Intuitive Gamer."""
    moves = scored[str(agent)]
    folds = held_out.folds_of(agent, moves)
    scores = pd.DataFrame(
        {
            "intuitive": _with_one_setting(scored["intuitive"], folds),
            "fitted": np.log(moves.p_at_1),
            "random": -np.log(moves.empty_cells),
        }
    )
    rival = pd.Series(held_out.like_for_like(scored["intuitive"], folds))
    found = Findings()
    held_out.add_by_family(found, "intuitive", "like_for_like_log_likelihood", moves, rival)
    gains = scores.fitted - rival
    held_out.add_by_family(found, agent, "like_for_like_gain", moves, gains)
    found.add(agent, "like_for_like_games_won", (gains.groupby(moves.game).mean() > 1e-9).sum())
    for name in scores:
        held_out.add_by_family(found, name, "held_out_log_likelihood", moves, scores[name])
    gain = held_out.per_move(moves, scores.fitted - scores.intuitive)
    found.add_estimate(agent, "gain_over_intuitive", gain)
    means = scores.groupby(moves.game).mean()
    found.add(agent, "games_won", (means.fitted > means.intuitive).sum())
    _, p_value = paired_test(means.fitted.to_numpy(), means.intuitive.to_numpy())
    found.add(agent, "p_by_game", p_value)
    found.notes += held_out.notes_on_random_play(agent)
    found.add(ALL, "moves", len(moves))
    found.add(ALL, "games", len(means))
    alike = pd.DataFrame({"intuitive": rival, "fitted": scores.fitted})
    found.tables["gains"] = held_out.gains_by_game(moves, alike.sub(scores.random, axis=0))
    found.tables["likelihoods"] = means.reset_index()
    found.tables["folds"] = moves.assign(fold=folds).groupby("game").fold.first().reset_index()
    found.tables["weights"] = _weights_of(agent)
    return found


def _with_one_setting(moves: pd.DataFrame, folds: np.ndarray) -> np.ndarray:
    """Each move's score, at one of the paper's alphas and temperatures for all kinds of game."""
    by_temperature = [
        move_analysis.log_likelihoods(moves[column], moves.empty_cells)
        for column in move_analysis.TEMPERED
    ]
    return held_out.best_on_other_folds(np.concatenate(by_temperature), folds)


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
