"""Where watchers say a player should move, against each agent's distribution."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from modeling import Agent
from modeling.statistics.admixture import TINY, add_weights, fit_weights, in_rows, most_likely
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.moves import ALPHAS, STAGES, log_likelihoods
from modeling.statistics.predictions import Boards, Predictions, cells_in
from modeling.statistics.resampling import REPLICATES, interval_of_mean, paired_test


@dataclass(frozen=True)
class Watched:
    """One board. Arrays run over its empty cells."""

    board: Any  # its row of stimuli.csv
    cells: np.ndarray
    watchers: list[str]
    clicks: np.ndarray  # by watcher and cell
    chances: np.ndarray  # by cell and agent

    @property
    def shares(self) -> np.ndarray:
        return np.asarray(self.clicks / self.clicks.sum(1, keepdims=True))


def board_of(row: Any) -> Boards:
    return Boards(row.game, cells_in(row.cells), (row.move - 1,))


def gather_boards(
    stimuli: pd.DataFrame,
    suggestions: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Iterator[Watched]:
    rows = {row.board: row for row in stimuli.itertuples()}
    for board, own in suggestions.groupby("board", sort=False):
        clicks = own.pivot(index="participant", columns="cell", values="clicks")
        views = [predictions.views(board_of(rows[board]), agent)[0] for agent in agents]
        cells = clicks.columns.to_numpy()
        chances = np.array([view.probabilities for view in views]).T[cells]
        yield Watched(rows[board], cells, list(clicks.index), clicks.to_numpy(float), chances)


def _variation(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.asarray(np.abs(one - other).sum(-1) / 2)


def _divergence(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Jensen-Shannon, in bits, with no root."""
    middle = (one + other) / 2
    return np.asarray((rel_entr(one, middle) + rel_entr(other, middle)).sum(-1) / np.log(4))


def _smoothed(chances: np.ndarray) -> np.ndarray:
    return np.asarray(ALPHAS[:, None] * chances + (1 - ALPHAS[:, None]) / len(chances))


def _distances(watched: Watched, agents: Sequence[str], seed: int) -> Iterator[dict[str, Any]]:
    board, people = watched.board, watched.shares.mean(0)
    about = {"board": board.board, "game": board.game, "stage": board.stage}
    played = list(watched.cells).index(board.played_cell)
    for agent, chances in ((PEOPLE, people), *zip(agents, watched.chances.T, strict=True)):
        row = {"played_log_likelihood": log_likelihoods(chances[played], board.empty_cells).mean()}
        if agent != PEOPLE:
            for name, distance in (("tvd", _variation), ("jsd", _divergence)):
                row[name] = distance(people, _smoothed(chances)).mean()
                row[f"{name}_both_smoothed"] = distance(
                    _smoothed(people), _smoothed(chances)
                ).mean()
        elif (count := len(watched.watchers)) > 1:
            # The same seed gives a match's three boards the same halves.
            first = np.tile(np.arange(count) < count // 2, (REPLICATES, 1))
            first = np.random.default_rng(seed).permuted(first, axis=1)
            halves = (
                half @ watched.shares / half.sum(1, keepdims=True) for half in (first, ~first)
            )
            row["tvd"] = _variation(*halves).mean()
        yield about | {"agent": agent} | row


def watcher_fit(boards: Sequence[Watched], agents: Sequence[str], seed: int) -> Findings:
    """People's own distance is between halves. The first agent is tested against the others."""
    found = Findings()
    table = pd.DataFrame(row for own in boards for row in _distances(own, agents, seed))
    parts = {agent: own.set_index("board") for agent, own in table.groupby("agent", sort=False)}
    halves = parts[PEOPLE].tvd.dropna()
    for agent, own in parts.items():
        for measure in own.columns.drop(["game", "stage", "agent"]):
            if len(values := own[measure].dropna().to_numpy()):
                spread = interval_of_mean(values, np.random.default_rng(seed))
                found.add(agent, measure, values.mean(), spread)
        for measure in ("tvd",) if agent == PEOPLE else ("tvd", "jsd"):
            for stage in (stage for stage in STAGES if (own.stage == stage).any()):
                found.add(agent, f"{measure}_{stage}", own[measure][own.stage == stage].mean())
        if agent != PEOPLE:
            ratio = own.tvd[halves.index].mean() / halves.mean() if halves.sum() else np.nan
            found.add(agent, "tvd_over_split_half", ratio)
        for measure in ("tvd", "jsd") if agent in agents[1:] else ():
            test = paired_test(own[measure].to_numpy(), parts[agents[0]][measure].to_numpy())
            found.add(agent, f"t_{measure}", test[0])
            found.add(agent, f"p_{measure}", test[1])
    found.add(ALL, "boards", len(boards))
    found.tabulate("distances", "tvd")
    by_game = table.groupby(["game", "agent"], sort=False).mean(numeric_only=True).reset_index()
    found.tables |= {"boards": table, "games": by_game}
    return found


def _closest(shares: np.ndarray, chances: np.ndarray) -> np.ndarray:
    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mixed, boards = chances @ weights + TINY, shares.sum()
        slope = np.log2(2 * mixed / (mixed + shares)) / 2
        return float(_divergence(shares, mixed)) / boards, slope @ chances / boards

    return fit_weights(cost, chances.shape[1])


def watcher_admixture(boards: Sequence[Watched], agents: Sequence[str], seed: int) -> Findings:
    """By the least divergence, as in the paper, and by the most likelihood."""
    games, people = defaultdict(list), defaultdict(list)
    for own in boards:
        games[own.board.game].append((own.shares.mean(0), own.clicks.sum(0), own.chances))
        for watcher, shares, clicks in zip(own.watchers, own.shares, own.clicks, strict=True):
            people[watcher].append((shares, clicks, own.chances))
    found = Findings()
    for name, key, suffix, groups in (
        ("games", "game", "", games),
        ("people", "participant", "_by_person", people),
    ):
        closest, likeliest = [], []
        for group in groups.values():
            shares, clicks, chances = map(np.concatenate, zip(*group, strict=True))
            closest.append(_closest(shares, chances))
            likeliest.append(most_likely(chances[clicks > 0], clicks[clicks > 0]))
        index = pd.Index(list(groups), name=key)
        weights, rivals = (pd.DataFrame(own, index, agents) for own in (closest, likeliest))
        add_weights(found, f"weight{suffix}", weights, seed)
        add_weights(found, f"likeliest_weight{suffix}", rivals, seed)
        found.tables[name] = in_rows(weights).assign(likeliest_weight=in_rows(rivals).weight)
    return found
