"""What makes a game fun: features of simulated play, against traits of its rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from games import Directions, Rules, parse_code
from games.modifiers import BEYOND_THE_PAPER, modifiers_in
from modeling import Agent, FunnessFeatures, RandomGamer
from modeling.funness import FEWEST_GAMES, GAMES_AGAINST_RANDOM
from modeling.statistics.contest import Contest, can_regress
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.predictions import Games, Predictions, self_play
from modeling.statistics.raters import Rater
from modeling.statistics.resampling import by_game, means_of, r_squared, resample_means, split_half

BASELINES = ("traits", "novelty")
_SPLITS = 500
# By term, the predictors that the model without it lacks.
_TERMS = {
    "balance": ["balance"],
    "reward_for_thinking": ["reward_for_thinking"],
    "length": ["length", "length_squared"],
    "length_squared": ["length_squared"],
}


def finite(judgements: pd.DataFrame) -> pd.DataFrame:
    return judgements[~judgements.game.astype(str).str.startswith("inf")]


def pools_for(game: str, agent: Agent) -> list[Games]:
    return [
        self_play(game, agent),
        Games(game, agent, RandomGamer(), GAMES_AGAINST_RANDOM),
        Games(game, RandomGamer(), agent, GAMES_AGAINST_RANDOM),
    ]


def traits_of(rules: Rules) -> dict[str, bool]:
    first = rules.first
    second = rules.second
    return {
        "large": rules.cells > 9,
        "not_three": first.k != 3,
        "not_square": rules.rows != rules.cols,
        "asymmetric_win": (first.k, first.directions) != (second.k, second.directions),
        "asymmetric_play": len({first.first_turn, second.first_turn, first.turn, second.turn}) > 1,
        "constrained_win": {first.directions, second.directions} != {Directions.ALL},
        "misere": rules.misere,
        # Beyond the paper's seven. A regression leaves out any that its games all share.
        **{name: name in modifiers_in(rules) for name in BEYOND_THE_PAPER},
    }


def funness_fit(
    judgements: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
) -> Findings:
    """The first agent is compared with the rest, and its features are added to each baseline."""
    ratings = by_game(finite(judgements), "fun", FEWEST_GAMES)
    found = fit_over_games(judgements, agents, predictions, raters)
    fun = means_of(ratings.values())
    rng = np.random.default_rng(predictions.seed)
    resampled = resample_means(ratings.values(), rng)
    orders = rng.permuted(np.tile(np.arange(len(fun)), (_SPLITS, 1)), axis=1)
    found.add_mean(PEOPLE, "split_half_r2", split_half(ratings.values(), rng))

    designs = _designs(list(ratings), agents, predictions)
    fits = {}
    for name, design in designs.items():
        if can_regress(design):
            fit = OLS(fun, _with_constant(design)).fit()
            fits[name] = fit
            found.add_mean(name, "r2", r_squared(resampled, fit.fittedvalues.to_numpy()))
            found.add(name, "r2_plain", fit.rsquared)
            found.add_mean(name, "r2_held_out", _held_out(fit.model.exog, fun, orders))
            found.add(name, "aic", fit.aic)

    for name in map(str, agents):
        if name not in fits:
            continue
        _add_coefficients(found, name, fits[name], resampled)
        for term, columns in _TERMS.items():
            remaining = designs[name].drop(columns=columns, errors="ignore")
            smaller = OLS(fun, _with_constant(remaining)).fit()
            _add_test(found, name, f"without_{term}", fits[name], smaller)
    main = str(agents[0])
    for baseline in BASELINES:
        name = f"{main} + {baseline}"
        for part, label in ((main, "without_traits"), (baseline, "without_simulation")):
            if name in fits and part in fits:
                _add_test(found, name, label, fits[name], fits[part])

    found.add(ALL, "games", len(ratings))
    found.add(ALL, "judgements", sum(map(len, ratings.values())))
    found.tabulate("r2", "r2", "split_half_r2")
    return found


def fit_over_games(
    judgements: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
    raters: Sequence[Rater] = (),
) -> Findings:
    """The part of `funness_fit` that is not the paper's."""
    found = Findings()
    contest = Contest(found, finite(judgements), "fun", predictions.seed)
    games = contest.judged.games
    for name, design in _designs(games, agents, predictions).items():
        if can_regress(design):
            contest.add_regression(name, design, of_agent=name in map(str, agents))
        else:
            note = f"{name}: there are too few games for its predictors, or none varies."
            found.notes.append(note)
    all_means = judgements.groupby("game").fun.mean().dropna()
    contest.add_raters(raters, all_means)
    if raters and len(all_means) > len(games):
        found.notes.append(
            "An outside model's R² of plain means includes the infinite boards that it rated. "
            "Every other figure is of finite games."
        )
    contest.finish()
    means = found.tables["by_game"].set_index("game")
    main = str(agents[0])
    if main in means:
        table = _features(games, agents[0], predictions).assign(predicted=means[main])
        table = table.join(means[[PEOPLE, "low", "high"]])
        found.tables["features"] = table.rename_axis("game").reset_index()
    return found


def _designs(
    games: list[str], agents: Sequence[Agent], predictions: Predictions
) -> dict[str, pd.DataFrame]:
    """Each model's predictors: the agents', the baselines', and the first agent's with those."""
    designs = {str(agent): predictors_of(games, agent, predictions) for agent in agents}
    main = str(agents[0])
    baselines = _baselines(games)
    combined = {f"{main} + {name}": designs[main].join(table) for name, table in baselines.items()}
    return designs | baselines | combined


def predictors_of(games: list[str], agent: Agent, predictions: Predictions) -> pd.DataFrame:
    return _with_curve(_standardised(_features(games, agent, predictions)))


def _features(games: list[str], agent: Agent, predictions: Predictions) -> pd.DataFrame:
    rows = []
    for game in games:
        pools = map(predictions.pool, pools_for(game, agent))
        rows.append(FunnessFeatures.of(*pools))
    return pd.DataFrame(rows, games)[["balance", "reward_for_thinking", "length"]]


def _standardised(table: pd.DataFrame) -> pd.DataFrame:
    varying = table.loc[:, table.std() > 1e-12]
    return (varying - varying.mean()) / varying.std(ddof=0)


def _with_curve(design: pd.DataFrame) -> pd.DataFrame:
    return design.assign(length_squared=design.length**2) if "length" in design else design


def _baselines(games: list[str]) -> dict[str, pd.DataFrame]:
    rules = [parse_code(game) for game in games]
    traits = pd.DataFrame(map(traits_of, rules), games).astype(float)
    summary = {
        "cells": [game_rules.cells for game_rules in rules],
        "novelty": traits.sum(axis=1),
        "special_win": traits.asymmetric_win + traits.constrained_win,
    }
    return {"traits": _standardised(traits), "novelty": _standardised(pd.DataFrame(summary))}


def _with_constant(design: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"intercept": 1.0}, design.index).join(design)


def _held_out(design: np.ndarray, fun: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """R² on the second half of each order of the games, from a fit to its first half."""
    train, test = np.array_split(orders, 2, axis=1)
    if train.shape[1] <= design.shape[1]:
        return np.array([np.nan])
    coefficients = np.linalg.pinv(design[train]) @ fun[train][..., None]
    return r_squared((design[test] @ coefficients)[..., 0], fun[test])


def _add_coefficients(found: Findings, name: str, fit: Any, resampled: np.ndarray) -> None:
    if fit.model.rank < len(fit.params):
        found.notes.append(f"{name}: its features are collinear, so no coefficient is defined.")
        return
    refitted = np.linalg.lstsq(fit.model.exog, resampled.T)[0]
    for (term, value), spread in zip(fit.params.items(), refitted, strict=True):
        found.add(name, f"b_{term}", value, spread)


def _add_test(found: Findings, name: str, label: str, full: Any, smaller: Any) -> None:
    if full.df_model > smaller.df_model and full.ssr > 1e-12:
        statistic, p_value, _ = full.compare_f_test(smaller)
        found.add(name, f"f_{label}", statistic)
        found.add(name, f"p_{label}", p_value)
        found.add(name, f"aic_{label}", smaller.aic)
