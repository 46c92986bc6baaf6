"""When a player accepts a draw: what playing on is worth, how long it takes, and how fun it is."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.discrete.discrete_model import Logit

from modeling import Agent
from modeling.reasoning import DEFAULT_K
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.predictions import Games, Predictions, cells_in

BONUS = 0.5
FEWEST_OFFERS = 10
_POOL = 40
_REPLICATES = 300


def answered(offers: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    closed = offers[offers.fate.isin(["accepted", "declined"])]
    return closed.merge(matches[["match", "cells"]], on="match")


def pools_for(offers: pd.DataFrame, agent: Agent) -> list[Games]:
    rows = offers.itertuples()
    return [Games(row.game, agent, agent, _POOL, cells_in(row.cells)[: row.pieces]) for row in rows]


def offer_fit(
    offers: pd.DataFrame,
    fun: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Findings:
    """For answered offers. `fun` has each game's mean zero-shot rating.

    The table `boundary` is for the first agent.
    """
    accepted = (offers.fate == "accepted").to_numpy(float)
    if len(offers) < FEWEST_OFFERS:
        raise CannotEstimate(f"It needs {FEWEST_OFFERS} answered offers, and has {len(offers)}.")
    if not 0 < accepted.mean() < 1:
        raise CannotEstimate(
            f"Every offer was {offers.fate.iloc[0]}, so there is nothing to explain."
        )
    found = Findings()
    fixed = {"intercept": np.ones(len(offers))}  # the predictors that every replicate shares
    if offers.game.isin(list(fun)).all() and offers.game.map(fun).std() > 1e-12:
        fixed["fun"] = offers.game.map(fun).to_numpy()
    else:
        found.notes.append(
            "Fun is left out: it needs zero-shot ratings of every game, which differ."
        )
    for agent in agents:
        drawn = _imagine(offers, agent, predictions)
        names = [*fixed, *drawn]
        replicates = []
        for payoff, length in zip(drawn["payoff"], drawn["length"], strict=True):
            design = np.column_stack([*fixed.values(), payoff, length])
            replicates.append(_logistic(accepted, design))
        fits = np.array(replicates)  # by replicate, coefficient or standard error, and predictor
        if np.isnan(fits).any((1, 2)).mean() > 0.1:
            found.notes.append(
                f"{agent}: the predictors separate accepted from declined offers, or are "
                "collinear, so the coefficients cannot be estimated."
            )
            continue
        for name, (values, errors) in zip(names, fits.transpose(2, 1, 0), strict=True):
            found.add_mean(agent, f"b_{name}", values)
            found.add(agent, f"se_{name}", np.nanmean(errors))
        if agent == agents[0]:
            slopes = dict(zip(names, np.nanmean(fits[:, 0], axis=0), strict=True))
            found.tables["boundary"] = _boundary(offers, drawn, fixed.get("fun", np.nan), slopes)
    if not found.rows:
        raise CannotEstimate(" ".join(found.notes))
    found.add(ALL, "offers", len(offers))
    found.add(ALL, "accepted", accepted.sum())
    return found


def _imagine(offers: pd.DataFrame, agent: Agent, predictions: Predictions) -> dict[str, np.ndarray]:
    """By replicate and offer, from six games: the receiver's payoff, and the moves left."""
    pools = [predictions.pool(games) for games in pools_for(offers, agent)]
    rng = np.random.default_rng(predictions.seed)
    each_offer = np.arange(len(offers))[:, None]
    drawn = rng.integers(_POOL, size=(_REPLICATES, len(offers), DEFAULT_K))
    outcomes = np.array([pool.outcomes for pool in pools])[each_offer, drawn].mean(-1)
    lengths = np.array([pool.lengths for pool in pools])[each_offer, drawn].mean(-1)
    # Outcomes are player 1's, who receives the offers that are sent from seat 2.
    sign = np.where(offers.seat == 2, 1, -1)
    return {"payoff": BONUS * sign * outcomes, "length": lengths - offers.pieces.to_numpy()}


def _logistic(accepted: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Coefficients and standard errors; NaN if the likelihood has no single finite maximum."""
    with warnings.catch_warnings(), suppress(np.linalg.LinAlgError):
        warnings.simplefilter("ignore")  # they report the failures that are tested for below
        fit = Logit(accepted, design, check_rank=False).fit(disp=False)
        if fit.mle_retvals["converged"] and (fit.bse * np.abs(design).max(0) < 1e3).all():
            return np.array([fit.params, fit.bse])
    return np.full((2, design.shape[1]), np.nan)


def _boundary(
    offers: pd.DataFrame, drawn: dict[str, np.ndarray], fun: Any, slopes: dict[str, float]
) -> pd.DataFrame:
    """Each offer's value of continuing, and the value at which accepting has even chances."""
    worth = drawn["payoff"].mean(0) + slopes["length"] / slopes["payoff"] * drawn["length"].mean(0)
    rest = slopes["intercept"] + (slopes["fun"] * fun if "fun" in slopes else 0)
    table = offers[["match", "game", "fate"]]
    return table.assign(fun=fun, value_of_continuing=worth, boundary=-rest / slopes["payoff"])
