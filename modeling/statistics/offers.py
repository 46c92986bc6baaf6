"""When a player accepts a draw: what playing on is worth, how long it takes, and how fun it is."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from statsmodels.discrete.discrete_model import Logit

from modeling import Agent
from modeling.reasoning import DEFAULT_K
from modeling.statistics.clustered import (
    FEWEST_ITEMS,
    UNKNOWN,
    Estimate,
    Regression,
    caveats,
    pairs_in,
    people_in,
    share_of,
)
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.predictions import Games, Predictions, cells_in

BONUS = 0.5
FEWEST_OFFERS = 10
UNANSWERED = {
    "lapsed": "lapsed, as the receiver moved instead",
    "overtaken": "overtaken by another end of the match",
    "pending": "still open",
}
_ANSWERED = ("accepted", "declined")
_REGRESSED = (*_ANSWERED, "lapsed")
_POOL = 40
_REPLICATES = 300
_BINS = (-0.25, -0.05, 0.05, 0.25)  # of the payoff of playing on
_NO_FIT = (
    "the predictors separate accepted from declined offers, or are collinear, so the "
    "coefficients cannot be estimated."
)


def with_cells(offers: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    return offers.merge(matches[["match", "cells"]], on="match")


def pools_for(offers: pd.DataFrame, agent: Agent) -> list[Games]:
    """For those of the offers that were answered, or that lapsed."""
    return [
        Games(row.game, agent, agent, _POOL, cells_in(row.cells)[: row.pieces])
        for row in offers.itertuples()
        if row.fate in _REGRESSED
    ]


def offer_fit(
    offers: pd.DataFrame,
    fun: Mapping[str, float],
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Findings:
    """For offers of any fate, `with_cells`. `fun` has the rated games' mean zero-shot ratings.

    The tables are for the first agent.
    """
    found = Findings()
    regressed = offers_to_regress(found, offers, fun)
    closed = regressed[regressed.fate.isin(_ANSWERED)]
    add_share_accepted(found, regressed)
    for agent in agents:
        table = with_prospects(regressed, agent, predictions)
        add_log_odds(found, str(agent), table)
        if agent == agents[0]:
            found.tables["acceptance"] = _acceptance(table[table.fate.isin(_ANSWERED)])
        _add_papers_fit(found, closed, agent, predictions, draw=agent == agents[0])
    if all(agent == PEOPLE for agent, *_ in found.rows):
        raise CannotEstimate(" ".join(found.notes))
    found.notes += caveats(closed, "pairs")
    found.add(ALL, "offers", len(closed))
    found.add(ALL, "accepted", closed.accepted.sum())
    for fate in UNANSWERED:
        found.add(ALL, fate, (offers.fate == fate).sum())
    found.add(ALL, "participants", len(np.unique(people_in(closed))))
    return found


def offers_to_regress(
    found: Findings, offers: pd.DataFrame, fun: Mapping[str, float]
) -> pd.DataFrame:
    """With `accepted`, their clusters, and `fun` if it can be used. Notes say what is left out."""
    fates = offers.fate.value_counts()
    unanswered = [f"{fates[fate]} {words}" for fate, words in UNANSWERED.items() if fate in fates]
    if unanswered:
        found.notes.append(f"Offers with no answer: {'; '.join(unanswered)}.")
    offers = offers[offers.fate.isin(_REGRESSED)]
    closed = offers[offers.fate.isin(_ANSWERED)]
    obstacle = _obstacle(closed)
    if obstacle:
        raise CannotEstimate(" ".join([obstacle, *found.notes]))
    seats = pd.concat([offers.assign(participant=offers[role]) for role in ("receiver", "sender")])
    offers = offers.assign(
        participant=offers.receiver,
        cluster=pairs_in(seats)[: len(offers)],
        item=offers.game,
        accepted=(offers.fate == "accepted").astype(float),
    )
    rated = closed[closed.game.isin(list(fun))]
    if 2 * len(rated) < len(closed) or _obstacle(rated) or rated.game.map(fun).std() < 1e-12:
        found.notes.append(
            "Fun is left out. It needs zero-shot ratings, which differ, for the games of half of "
            f"the answered offers, and of at least {FEWEST_OFFERS} with both answers among them."
        )
        return offers
    if len(rated) < len(closed):
        unrated = sorted(set(closed.game) - set(fun))
        found.notes.append(
            f"Answered offers left out, as nobody rated their game's fun zero-shot: "
            f"{len(closed) - len(rated)} (in {'; '.join(unrated)})."
        )
    offers = offers[offers.game.isin(list(fun))]
    return offers.assign(fun=offers.game.map(fun))


def _obstacle(closed: pd.DataFrame) -> str:
    """Why these answered offers allow no regression; empty if they do."""
    if len(closed) < FEWEST_OFFERS:
        return f"It needs {FEWEST_OFFERS} answered offers, and has {len(closed)}."
    if closed.fate.nunique() == 1:
        return f"Every answered offer was {closed.fate.iloc[0]}, so there is nothing to explain."
    return ""


def add_share_accepted(found: Findings, offers: pd.DataFrame) -> None:
    share = _share_accepted(offers[offers.fate.isin(_ANSWERED)])
    found.add_estimate(PEOPLE, "share_accepted", share)


def _share_accepted(offers: pd.DataFrame) -> Estimate:
    return share_of(offers.assign(value=offers.accepted, weight=1.0), len(offers))


def with_prospects(offers: pd.DataFrame, agent: Agent, predictions: Predictions) -> pd.DataFrame:
    """With the receiver's mean `payoff` from playing on, and the mean `length` that is left."""
    pools = [predictions.pool(games) for games in pools_for(offers, agent)]
    return offers.assign(
        payoff=BONUS * _signs(offers) * [pool.payoff for pool in pools],
        length=np.array([pool.mean_length for pool in pools]) - offers.pieces,
    )


def _signs(offers: pd.DataFrame) -> np.ndarray:
    """Outcomes are player 1's, who receives the offers that are sent from seat 2."""
    return np.where(offers.seat == 2, 1, -1)


def add_log_odds(found: Findings, agent: str, offers: pd.DataFrame) -> None:
    """Of accepting. A lapsed offer may have been ignored or overlooked, so it counts apart."""
    closed = offers[offers.fate.isin(_ANSWERED)]
    slopes = _clustered_logistic(closed)
    if not slopes:
        found.notes.append(f"{agent}: {_NO_FIT}")
        return
    for name, slope in slopes.items():
        found.add_estimate(agent, f"log_odds_{name}", slope)
    if len(closed) < len(offers):
        slope = _clustered_logistic(offers).get("payoff", UNKNOWN)
        found.add_estimate(agent, "log_odds_payoff_with_lapsed", slope)


def _clustered_logistic(offers: pd.DataFrame) -> dict[str, Estimate]:
    """Each predictor's slope. There are none if the likelihood has no single finite maximum."""
    predictors = offers.filter(["payoff", "length", "fun"])
    design = np.column_stack([predictors, np.ones(len(offers))])
    coefficients, _ = _logistic(offers.accepted.to_numpy(), design)
    if np.isnan(coefficients).any():
        return {}
    # The fit's last step is a weighted regression, which has the same coefficients and errors.
    log_odds = design @ coefficients
    chance = expit(log_odds)
    variance = np.maximum(chance * (1 - chance), 1e-12)
    working = log_odds + (offers.accepted - chance) / variance
    step = Regression(offers.assign(value=working, weight=variance), design)
    contrasts = np.eye(design.shape[1])
    slopes = {name: step.estimate(contrasts[index]) for index, name in enumerate(predictors)}
    if "fun" in slopes and offers.game.nunique() < FEWEST_ITEMS:
        # Fun is a trait of games, so with so few it stands for any difference between them.
        slopes["fun"] = Estimate(slopes["fun"].value)
    return slopes


def _acceptance(offers: pd.DataFrame) -> pd.DataFrame:
    """The share accepted, among offers with a like payoff from playing on."""
    rows = []
    for _, alike in offers.groupby(np.digitize(offers.payoff, _BINS)):
        share = _share_accepted(alike)
        rows.append((alike.payoff.mean(), len(alike), share.value, share.low, share.high))
    return pd.DataFrame(rows, columns=["payoff", "offers", "value", "low", "high"])


def _add_papers_fit(
    found: Findings, offers: pd.DataFrame, agent: Agent, predictions: Predictions, *, draw: bool
) -> None:
    fixed = {"intercept": np.ones(len(offers))}  # the predictors that every replicate shares
    if "fun" in offers:
        fixed["fun"] = offers.fun.to_numpy()
    drawn = _imagine(offers, agent, predictions)
    names = [*fixed, *drawn]
    replicates = []
    for payoff, length in zip(drawn["payoff"], drawn["length"], strict=True):
        design = np.column_stack([*fixed.values(), payoff, length])
        replicates.append(_logistic(offers.accepted.to_numpy(), design))
    fits = np.array(replicates)  # by replicate, coefficient or standard error, and predictor
    if np.isnan(fits).any((1, 2)).mean() > 0.1:
        found.notes.append(f"{agent}, by the paper's method: {_NO_FIT}")
        return
    for name, (values, errors) in zip(names, fits.transpose(2, 1, 0), strict=True):
        found.add_mean(agent, f"b_{name}", values)
        found.add(agent, f"se_{name}", np.nanmean(errors))
    if draw:
        slopes = dict(zip(names, np.nanmean(fits[:, 0], axis=0), strict=True))
        found.tables["boundary"] = _boundary(offers, drawn, fixed.get("fun", np.nan), slopes)


def _imagine(offers: pd.DataFrame, agent: Agent, predictions: Predictions) -> dict[str, np.ndarray]:
    """By replicate and offer, from six games: the receiver's payoff, and the moves left."""
    pools = [predictions.pool(games) for games in pools_for(offers, agent)]
    rng = np.random.default_rng(predictions.seed)
    each_offer = np.arange(len(offers))[:, None]
    drawn = rng.integers(_POOL, size=(_REPLICATES, len(offers), DEFAULT_K))
    outcomes = np.array([pool.outcomes for pool in pools])[each_offer, drawn].mean(-1)
    lengths = np.array([pool.lengths for pool in pools])[each_offer, drawn].mean(-1)
    payoffs = BONUS * _signs(offers) * outcomes
    return {"payoff": payoffs, "length": lengths - offers.pieces.to_numpy()}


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
