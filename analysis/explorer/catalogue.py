"""A set of games as rows to sort."""

import time
from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet

from analysis.explorer.facts import known_profile, mean_judgements, profile_of
from analysis.results.funness import best_fit
from experiments.models import Study
from games.models import Game
from modeling.proofs import stored_proofs

MOST_GAMES = 2000
_SECONDS = 3
# Each column's title, and its decimals.
COLUMNS = {
    "cells": ("Cells", 0),
    "payoff": ("Payoff", 2),
    "draws": ("Draws, %", 0),
    "length": ("Length", 1),
    "balance": ("Balance", 2),
    "reward_for_thinking": ("Reward for thinking", 2),
    "fun": ("Predicted fun", 0),
    "value": ("Proved value", 0),
    "judged_payoff": ("Judged payoff", 2),
    "judged_fun": ("Judged fun", 0),
}

Row = dict[str, Any]


def rows_of(games: QuerySet[Game], studies: QuerySet[Study]) -> list[Row]:
    """Games that there is no time to simulate lack those numbers, until a later call."""
    shown = list(games[:MOST_GAMES])
    fit = best_fit(studies)
    proofs = stored_proofs()
    judged = {row["code"]: row for row in mean_judgements(studies, [game.code for game in shown])}
    rows = []
    deadline = time.monotonic() + _SECONDS
    for game in shown:
        people = judged.get(game.code, {})
        proof = proofs.get(game.code)
        row: Row = {"game": game, "cells": game.rules.cells, "value": proof and proof.value}
        row |= {"judged_payoff": people.get("payoff"), "judged_fun": people.get("mean_fun")}
        if game.rules.infinite:  # the board that is simulated and solved only stands in for it
            row |= {"cells": None, "value": None}
        has_time = time.monotonic() < deadline
        profile = profile_of(game.rules) if has_time else known_profile(game.rules)
        if profile:
            pool = profile.games
            features = profile.features
            row |= {"payoff": pool.payoff, "draws": 100 * pool.draws / len(pool)}
            row |= {"fun": fit and fit.model.predict(features), **asdict(features)}
        rows.append(row)
    return rows


def in_order(rows: list[Row], sort: str) -> list[Row]:
    """By a column, downwards if a minus leads. Games that lack its number come last."""
    column = sort.removeprefix("-")
    if column not in COLUMNS:
        return rows
    sign = -1 if sort.startswith("-") else 1
    return sorted(rows, key=lambda row: (row.get(column) is None, sign * (row.get(column) or 0)))
