"""Where watchers say a player should move, against each agent's distribution."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from modeling.statistics.admixture import add_mixtures, add_weights, in_rows
from modeling.statistics.clicks import click_fit
from modeling.statistics.clustered import caveats
from modeling.statistics.findings import ALL, PEOPLE, Findings
from modeling.statistics.mixing import TINY, least_costly, most_likely
from modeling.statistics.moves import (
    ALPHAS,
    STAGES,
    log_likelihoods,
)
from modeling.statistics.resampling import REPLICATES, interval_of_mean, paired_test
from modeling.statistics.watched import Watched, board_of, clicks_in, gather_boards, variation

__all__ = ["Watched", "board_of", "gather_boards", "watcher_admixture", "watcher_fit"]


def _divergence(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Jensen-Shannon divergence in bits, not its square root."""
    middle = (first + second) / 2
    return np.asarray((rel_entr(first, middle) + rel_entr(second, middle)).sum(-1) / np.log(4))


def _smoothed(chances: np.ndarray) -> np.ndarray:
    """Mixed with a uniform guess, a row for each alpha."""
    return np.asarray(ALPHAS[:, None] * chances + (1 - ALPHAS[:, None]) / len(chances))


def _distances(watched: Watched, agents: Sequence[str], seed: int) -> Iterator[dict[str, Any]]:
    """A row for the watchers themselves, and then one for each agent."""
    board = watched.board
    people = watched.shares.mean(0)
    played = list(watched.cells).index(board.played_cell)

    def start_row(agent: str, chances: np.ndarray) -> dict[str, Any]:
        return {
            "board": board.board,
            "game": board.game,
            "stage": board.stage,
            "agent": agent,
            "played_log_likelihood": log_likelihoods(chances[played], board.empty_cells).mean(),
        }

    row = start_row(PEOPLE, people)
    if len(watched.watchers) > 1:
        row["tvd"] = _variation_between_halves(watched, seed)
    yield row
    for agent, chances in zip(agents, watched.chances.T, strict=True):
        row = start_row(agent, chances)
        model = _smoothed(chances)
        for name, distance in (("tvd", variation), ("jsd", _divergence)):
            row[name] = distance(people, model).mean()
            row[f"{name}_both_smoothed"] = distance(_smoothed(people), model).mean()
        yield row


def _variation_between_halves(watched: Watched, seed: int) -> float:
    """Every board starts from the seed, so that a match's three boards get the same halves."""
    count = len(watched.watchers)
    in_first_half = np.tile(np.arange(count) < count // 2, (REPLICATES, 1))
    in_first_half = np.random.default_rng(seed).permuted(in_first_half, axis=1)

    def mean_shares(members: np.ndarray) -> np.ndarray:
        return np.asarray(members @ watched.shares / members.sum(1, keepdims=True))

    return float(variation(mean_shares(in_first_half), mean_shares(~in_first_half)).mean())


def watcher_fit(boards: Sequence[Watched], agents: Sequence[str], seed: int) -> Findings:
    """The first agent is compared with each of the others."""
    found = click_fit(boards, agents)
    _add_papers_distances(found, boards, agents, seed)
    return found


def _add_papers_distances(
    found: Findings, boards: Sequence[Watched], agents: Sequence[str], seed: int
) -> None:
    """The watchers' own distance is between two halves of them."""
    table = pd.DataFrame(row for watched in boards for row in _distances(watched, agents, seed))
    by_agent = {name: rows.set_index("board") for name, rows in table.groupby("agent", sort=False)}
    between_halves = by_agent[PEOPLE].tvd.dropna()
    for agent, distances in by_agent.items():
        _add_means(found, agent, distances, seed)
        if agent == PEOPLE:
            continue
        ratio = np.nan
        if between_halves.sum():
            ratio = distances.tvd[between_halves.index].mean() / between_halves.mean()
        found.add(agent, "tvd_over_split_half", ratio)
        if agent == agents[0]:
            continue
        for measure in ("tvd", "jsd"):
            of_first_agent = by_agent[agents[0]][measure].to_numpy()
            statistic, p_value = paired_test(distances[measure].to_numpy(), of_first_agent)
            found.add(agent, f"t_{measure}", statistic)
            found.add(agent, f"p_{measure}", p_value)
    found.add(ALL, "boards", len(boards))
    found.tabulate("distances", "tvd")
    found.tables["boards"] = table
    by_game = table.groupby(["game", "agent"], sort=False).mean(numeric_only=True)
    found.tables["games"] = by_game.reset_index()


def _add_means(found: Findings, agent: str, distances: pd.DataFrame, seed: int) -> None:
    """Over all boards, and over those of each stage."""
    for measure in distances.columns.drop(["game", "stage", "agent"]):
        values = distances[measure].dropna().to_numpy()
        if len(values):
            spread = interval_of_mean(values, np.random.default_rng(seed))
            found.add(agent, measure, values.mean(), spread)
    measures = ["tvd"] if agent == PEOPLE else ["tvd", "jsd"]
    for measure in measures:
        for stage in STAGES:
            in_stage = distances.stage == stage
            if in_stage.any():
                found.add(agent, f"{measure}_{stage}", distances[measure][in_stage].mean())


class _Clicks(NamedTuple):
    """On one board, by one watcher or by all. Arrays run over its legal moves."""

    shares: np.ndarray
    counts: np.ndarray
    chances: np.ndarray  # by cell and agent


def watcher_admixture(boards: Sequence[Watched], agents: Sequence[str], seed: int) -> Findings:
    found = Findings()
    clicks, chances = clicks_in(boards)
    add_mixtures(found, clicks, chances, agents)
    found.notes += caveats(clicks, "watchers")
    _add_papers_weights(found, boards, agents, seed)
    found.add(ALL, "participants", clicks.cluster.nunique())
    return found


def _add_papers_weights(
    found: Findings, boards: Sequence[Watched], agents: Sequence[str], seed: int
) -> None:
    """For each game and each watcher: by the least divergence, and by the most likelihood."""
    games = defaultdict(list)
    people = defaultdict(list)
    for watched in boards:
        together = _Clicks(watched.shares.mean(0), watched.clicks.sum(0), watched.chances)
        games[watched.board.game].append(together)
        each_watcher = zip(watched.watchers, watched.shares, watched.clicks, strict=True)
        for watcher, shares, counts in each_watcher:
            people[watcher].append(_Clicks(shares, counts, watched.chances))

    def add(groups: dict[str, list[_Clicks]], unit: str, suffix: str) -> pd.DataFrame:
        closest = []
        likeliest = []
        for group in groups.values():
            shares = np.concatenate([clicks.shares for clicks in group])
            counts = np.concatenate([clicks.counts for clicks in group])
            chances = np.concatenate([clicks.chances for clicks in group])
            closest.append(_closest(shares, chances))
            likeliest.append(most_likely(chances[counts > 0], counts[counts > 0]))
        index = pd.Index(list(groups), name=unit)
        by_divergence = pd.DataFrame(closest, index, agents)
        by_likelihood = pd.DataFrame(likeliest, index, agents)
        add_weights(found, f"weight{suffix}", by_divergence, seed)
        add_weights(found, f"likeliest_weight{suffix}", by_likelihood, seed)
        return in_rows(by_divergence).assign(likeliest_weight=in_rows(by_likelihood).weight)

    found.tables["games"] = add(games, "game", "")
    found.tables["people"] = add(people, "participant", "_by_person")


def _closest(shares: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """The weights with the least mean divergence from the shares of some boards."""
    board_count = shares.sum()

    def cost(weights: np.ndarray) -> tuple[float, np.ndarray]:
        mixed = chances @ weights + TINY
        slope = np.log2(2 * mixed / (mixed + shares)) / 2
        return float(_divergence(shares, mixed)) / board_count, slope @ chances / board_count

    return least_costly(cost, chances.shape[1])
