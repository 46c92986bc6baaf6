"""How likely each agent makes the moves that people played."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from modeling import Agent, RandomGamer
from modeling.statistics.clustered import mean_of
from modeling.statistics.findings import ALL, Findings
from modeling.statistics.predictions import Boards, Predictions, View, cells_in
from modeling.statistics.resampling import interval_of_mean, paired_test

ALPHAS = np.arange(50, 100, 5) / 100  # the model's weight against a uniform guess
TEMPERATURES = np.arange(1, 7) / 2
TEMPERED = [f"p_at_{temperature:g}" for temperature in TEMPERATURES]
GAIN = "log_likelihood_over_chance"
STAGES = ("early", "middle", "late")


def boards_before(moves: pd.DataFrame, matches: pd.DataFrame) -> Iterator[Boards]:
    """The positions in which the moves were made. A match's moves must be next to each other."""
    cells = dict(zip(matches.match, matches.cells, strict=True))
    for (match, game), numbers in moves.groupby(["match", "game"], sort=False).move:
        yield Boards(game, cells_in(cells[match]), tuple((numbers - 1).tolist()))


def score_moves(
    moves: pd.DataFrame, matches: pd.DataFrame, agents: Sequence[Agent], predictions: Predictions
) -> dict[str, pd.DataFrame]:
    """For each agent, the moves with its chance of each at several temperatures, and its rank."""
    pieces = moves.match.map(matches.set_index("match").pieces)
    stage = np.array(STAGES)[(3 * (moves.move - 1) // pieces).astype(int)]
    base = moves[["game", "participant", "empty_cells"]].assign(stage=stage).reset_index(drop=True)
    scored = {}
    for agent in agents:
        if isinstance(agent, RandomGamer):
            chances = dict.fromkeys(TEMPERED, 1 / base.empty_cells)
            scored[str(agent)] = base.assign(**chances, better=0, tied=base.empty_cells)
            continue
        views = chain.from_iterable(
            predictions.views(boards, agent) for boards in boards_before(moves, matches)
        )
        rows = np.array([_score(view, cell) for view, cell in zip(views, moves.cell, strict=True)])
        scored[str(agent)] = base.join(pd.DataFrame(rows, columns=[*TEMPERED, "better", "tied"]))
    return scored


def _score(view: View, cell: int) -> list[float]:
    """The cell's chance at each temperature, and how many cells are better or as good."""
    # For a softmax, a power of its probabilities is the same as another temperature.
    odds = np.array(view.probabilities) ** (1 / TEMPERATURES[:, None])
    chances = odds[:, cell] / odds.sum(1)
    lead = np.array(view.values, float) - view.values[cell]  # NaN where there is a piece
    better = (lead > 1e-9).sum()
    tied = (abs(lead) <= 1e-9).sum()
    return [*chances, better, tied]


def log_likelihoods(chance: np.ndarray, empty_cells: np.ndarray) -> np.ndarray:
    """By alpha and move."""
    alpha = ALPHAS[:, None]
    return np.asarray(np.log(alpha * np.asarray(chance) + (1 - alpha) / np.asarray(empty_cells)))


def move_fit(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    """The first agent is tested against each of the others."""
    found = Findings()
    by_move = {}
    by_game = {}
    for agent, moves in scored.items():
        scores = pd.Series(log_likelihoods(moves.p_at_1, moves.empty_cells).mean(0))
        by_move[agent] = scores
        by_game[agent] = scores.groupby(moves.game).mean()
        found.add(agent, "log_likelihood", scores.mean())
        spread = interval_of_mean(by_game[agent].to_numpy(), np.random.default_rng(seed))
        found.add(agent, "log_likelihood_by_game", by_game[agent].mean(), spread)
        for stage in STAGES:
            in_stage = moves.stage == stage
            if in_stage.any():
                found.add(agent, f"log_likelihood_{stage}", scores[in_stage].mean())
        for top in (1, 3, 5):
            # Cells with equal values share the places that the better ones leave.
            credit = ((top - moves.better) / moves.tied).clip(0, 1)
            found.add(agent, f"top{top}", credit.mean())
        if agent != "random":
            _add_best_setting(found, agent, moves)
    main, *others = scored
    for agent in others:
        for unit, scores in (("move", by_move), ("game", by_game)):
            statistic, p_value = paired_test(scores[main].to_numpy(), scores[agent].to_numpy())
            found.add(agent, f"t_by_{unit}", statistic)
            found.add(agent, f"p_by_{unit}", p_value)
    found.add(ALL, "moves", len(by_move[main]))
    found.add(ALL, "games", len(by_game[main]))
    found.tables["likelihoods"] = pd.DataFrame(by_game).rename_axis("game").reset_index()
    return found


def gains_in(moves: pd.DataFrame) -> np.ndarray:
    """Each scored move's log-likelihood, less that of a guess among its empty cells."""
    scores = log_likelihoods(moves.p_at_1, moves.empty_cells).mean(0)
    return np.asarray(scores + np.log(moves.empty_cells.to_numpy()))


def add_gains(found: Findings, scored: dict[str, pd.DataFrame]) -> None:
    """For moves against a model, where nobody has a partner to cluster with."""
    for agent, moves in scored.items():
        if agent != "random":
            table = moves.assign(cluster=moves.participant, item=moves.game, weight=1.0)
            gain = mean_of(table.assign(value=gains_in(moves)))
            found.add_interval(agent, GAIN, gain.value, gain.low, gain.high)


def _add_best_setting(found: Findings, agent: str, moves: pd.DataFrame) -> None:
    grid = np.array([log_likelihoods(moves[name], moves.empty_cells).mean(1) for name in TEMPERED])
    temperature, alpha = np.unravel_index(grid.argmax(), grid.shape)
    found.add(agent, "tuned_log_likelihood", grid.max())
    found.add(agent, "tuned_temperature", TEMPERATURES[temperature])
    found.add(agent, "tuned_alpha", ALPHAS[alpha])
