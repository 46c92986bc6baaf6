"""How likely each agent makes the moves that people played."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import entr

from modeling import Agent, RandomGamer
from modeling.statistics.clustered import caveats, mean_over_games, pairs_in, people_in
from modeling.statistics.findings import ALL, Findings
from modeling.statistics.predictions import Boards, Predictions, View, cells_in
from modeling.statistics.resampling import interval_of_mean, paired_test

ALPHAS = np.arange(50, 100, 5) / 100  # the model's weight against a uniform guess
TEMPERATURES = np.arange(1, 7) / 2
TEMPERED = [f"p_at_{temperature:g}" for temperature in TEMPERATURES]
GAIN = "log_likelihood_over_chance"
DIFFERENCE = "log_likelihood_difference"
STAGES = ("early", "middle", "late")


def boards_before(moves: pd.DataFrame, matches: pd.DataFrame) -> Iterator[Boards]:
    """The positions in which the moves were made. A match's moves must be next to each other."""
    cells = dict(zip(matches.match, matches.cells, strict=True))
    for (match, game), numbers in moves.groupby(["match", "game"], sort=False).move:
        yield Boards(game, cells_in(cells[match]), tuple((numbers - 1).tolist()))


def score_moves(
    moves: pd.DataFrame, matches: pd.DataFrame, agents: Sequence[Agent], predictions: Predictions
) -> dict[str, pd.DataFrame]:
    """For each agent, the moves with its chance of each at several temperatures, and its rank.

    `cluster` is the move's pair or person, and `entropy` that of the agent's view, in bits.
    """
    pieces = moves.match.map(matches.set_index("match").pieces)
    stage = np.array(STAGES)[(3 * (moves.move - 1) // pieces).astype(int)]
    base = moves.filter(["study", "game", "participant", "empty_cells"]).reset_index(drop=True)
    base = base.assign(stage=stage, cluster=pairs_in(moves))
    all_boards = list(boards_before(moves, matches))
    ends = np.cumsum([len(boards.pieces) for boards in all_boards])
    played = np.split(moves.cell.to_numpy(), ends[:-1])
    scored = {}
    for agent in agents:
        if isinstance(agent, RandomGamer):
            chances = dict.fromkeys(TEMPERED, 1 / base.empty_cells)
            scored[str(agent)] = base.assign(
                **chances, better=0, tied=base.empty_cells, entropy=np.log2(base.empty_cells)
            )
            continue
        by_match = [
            _score(predictions.views(boards, agent), cells)
            for boards, cells in zip(all_boards, played, strict=True)
        ]
        columns = [*TEMPERED, "better", "tied", "entropy"]
        scored[str(agent)] = base.join(pd.DataFrame(np.concatenate(by_match), columns=columns))
    return scored


def _score(views: Sequence[View], cells: np.ndarray) -> np.ndarray:
    """A row a move: its chance at each temperature, the cells better and as good, and entropy."""
    each = np.arange(len(cells))
    probabilities = np.array([view.probabilities for view in views])
    # For a softmax, a power of its probabilities is the same as another temperature.
    odds = probabilities ** (1 / TEMPERATURES[:, None, None])
    chances = odds[:, each, cells] / odds.sum(-1)
    values = np.array([view.values for view in views], float)  # NaN where there is a piece
    lead = values - values[each, cells, None]
    better = (lead > 1e-9).sum(1)
    tied = (abs(lead) <= 1e-9).sum(1)
    return np.column_stack([*chances, better, tied, entr(probabilities).sum(1) / np.log(2)])


def log_likelihoods(chance: np.ndarray, legal_moves: np.ndarray) -> np.ndarray:
    """By alpha and move."""
    alpha = ALPHAS[:, None]
    return np.asarray(np.log(alpha * np.asarray(chance) + (1 - alpha) / np.asarray(legal_moves)))


def move_fit(scored: dict[str, pd.DataFrame], seed: int) -> Findings:
    """The first agent is compared with each of the others."""
    found = Findings()
    choices = choices_in(scored)
    gains = {agent: gains_in(moves) for agent, moves in scored.items() if agent != "random"}
    add_comparison(found, choices, gains, GAIN, DIFFERENCE)
    found.tabulate("gains", GAIN, DIFFERENCE)
    if gains:
        found.tables["games"] = _by_game(choices, gains)
    found.notes += caveats(choices, "pairs, or people who had no partner")
    _add_papers_scores(found, scored, seed)
    found.add(ALL, "participants", people_in(choices).max() + 1)
    return found


def choices_in(scored: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The moves as `mean_over_games` takes them, but for a value."""
    moves = next(iter(scored.values()))
    return moves.filter(["study", "participant", "cluster"]).assign(item=moves.game)


def add_comparison(
    found: Findings,
    choices: pd.DataFrame,
    values: Mapping[str, np.ndarray],
    measure: str,
    difference: str,
) -> None:
    """Each agent's mean over games, and the first agent's less each other's on the same choices."""
    agents = list(values)
    for agent in agents:
        mean = mean_over_games(choices.assign(value=values[agent]))
        found.add_estimate(agent, measure, mean)
    for other in agents[1:]:
        lead = mean_over_games(choices.assign(value=values[agents[0]] - values[other]))
        found.add_estimate(f"{agents[0]} - {other}", difference, lead)


def _by_game(choices: pd.DataFrame, gains: Mapping[str, np.ndarray]) -> pd.DataFrame:
    rows = []
    for game, numbers in choices.groupby("item").indices.items():
        for agent, values in gains.items():
            mean = mean_over_games(choices.iloc[numbers].assign(value=values[numbers]))
            rows.append((game, agent, len(numbers), mean.value, mean.low, mean.high))
    return pd.DataFrame(rows, columns=["game", "agent", "moves", "value", "low", "high"])


def _add_papers_scores(found: Findings, scored: dict[str, pd.DataFrame], seed: int) -> None:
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


def gains_in(moves: pd.DataFrame) -> np.ndarray:
    """Each scored move's log-likelihood, less that of a guess among its legal moves."""
    scores = log_likelihoods(moves.p_at_1, moves.empty_cells).mean(0)
    return np.asarray(scores + np.log(moves.empty_cells.to_numpy()))


def _add_best_setting(found: Findings, agent: str, moves: pd.DataFrame) -> None:
    grid = np.array([log_likelihoods(moves[name], moves.empty_cells).mean(1) for name in TEMPERED])
    temperature, alpha = np.unravel_index(grid.argmax(), grid.shape)
    found.add(agent, "tuned_log_likelihood", grid.max())
    found.add(agent, "tuned_temperature", TEMPERATURES[temperature])
    found.add(agent, "tuned_alpha", ALPHAS[alpha])
