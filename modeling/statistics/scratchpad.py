"""How many games people play out before they judge one, how far, and how they move in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from games import format_code, parse_code
from games.position import count_legal_moves
from modeling import Agent, RandomGamer
from modeling.reasoning import DEFAULT_K
from modeling.statistics.attempts import FATES, Attempt, Event, as_shown, attempts_in
from modeling.statistics.clustered import FEWEST_CLUSTERS, Estimate, caveats, mean_of, share_of
from modeling.statistics.data import Data
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.moves import (
    DIFFERENCE,
    GAIN,
    add_comparison,
    boards_before,
    choices_in,
    gains_in,
    score_moves,
)
from modeling.statistics.predictions import Boards, Predictions, self_play

# An agent that searches is too slow for every move, so those of this many scratchpads are scored.
SAMPLE_SIZE = 250
_SAMPLE_SEED = 0  # not the report's, so that every report of the same data scores the same moves
_TRIAL = ["study", "block", "participant", "game"]


def scratchpads_in(data: Data) -> pd.DataFrame:
    """A row for each judgement that was made with a scratchpad at hand, with its `log` of events.

    A block in which nothing was logged has no rows: its judgements may have been imported.
    """
    events = data.scratchpad_events
    if events.empty or data.all_judgements.empty:
        return pd.DataFrame()
    logs: dict[tuple[str, ...], list[Event]] = defaultdict(list)
    columns = events[[*_TRIAL, "action", "cell", "colour"]].fillna({"cell": 0})
    for *trial, action, cell, colour in columns.to_numpy(object).tolist():
        logs[tuple(trial)].append((action, int(cell), colour))
    logged_blocks = events[["study", "block"]].drop_duplicates()
    trials = data.all_judgements.merge(logged_blocks)
    settings = {source.settings["slug"]: source.settings for source in data.sources}
    at_hand = pd.Series(True, trials.index)
    for (study, block), rows in trials.groupby(["study", "block"]):
        at_hand[rows.index] = _had_a_scratchpad(rows, settings[study], block)
    keys = trials[_TRIAL].itertuples(index=False, name=None)
    trials = trials.assign(log=pd.Series([logs[key] for key in keys], dtype=object))
    return trials[at_hand]


def _had_a_scratchpad(trials: pd.DataFrame, settings: Mapping[str, Any], key: str) -> pd.Series:
    """A level of a factor may give the block one, or take it away."""
    blocks = {block["key"]: block for block in settings.get("blocks", ())}
    had = pd.Series(blocks.get(key, {}).get("scratchpad", True), trials.index)
    for factor, levels in settings.get("factors", {}).items():
        for level, changes_by_block in levels.items():
            changes = (changes_by_block or {}).get(key, {})
            if "scratchpad" in changes:
                had[trials[f"factor_{factor}"] == level] = changes["scratchpad"]
    return had


def boards_for(data: Data) -> Iterator[Boards]:
    """The positions whose moves will be scored."""
    scratchpads = scratchpads_in(data)
    if scratchpads.empty:
        return
    for _, trials in scratchpads.groupby(["study", "block"]):
        yield from boards_before(*_as_matches(_sample(trials)))


def scratchpad_fit(
    trials: pd.DataFrame, agents: Sequence[Agent], predictions: Predictions
) -> Findings:
    """`trials` are one block's, from `scratchpads_in`. The first agent gives a game's length."""
    people = trials.participant.nunique()
    if people < FEWEST_CLUSTERS:
        raise CannotEstimate(
            f"It needs {FEWEST_CLUSTERS} participants who had a scratchpad, and has {people}."
        )
    trials = trials.assign(cluster=trials.participant, item=trials.game, weight=1.0)
    attempts = _attempts_of(trials)
    if attempts.empty:
        raise CannotEstimate("Nobody who is analysed put a piece on a scratchpad.")
    usual_length = {
        game: predictions.pool(self_play(game, agents[0])).mean_length
        for game in attempts.game.unique()
    }
    attempts = attempts.assign(games_worth=attempts.pieces / attempts.game.map(usual_length))

    found = Findings()
    _add_counts(found, trials, attempts)
    _add_fates(found, attempts)
    _add_likelihoods(found, _sample(trials), agents, predictions)
    found.add(ALL, "participants", people)
    found.add(ALL, "games", trials.game.nunique())
    found.add(ALL, "scratchpads", len(trials))
    found.add(ALL, "events", trials.log.map(len).sum())
    found.add(ALL, "attempts", len(attempts))
    found.notes += _notes(trials)
    return found


def _tried_in(trial: Any) -> list[Attempt]:
    return attempts_in(trial.log, as_shown(parse_code(trial.game)))


def _attempts_of(trials: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (trial.Index, attempt.pieces, attempt.fate, attempt.is_finished)
        for trial in trials[["game", "log"]].itertuples()
        for attempt in _tried_in(trial)
    ]
    attempts = pd.DataFrame(rows, columns=["trial", "pieces", "fate", "finished"])
    return attempts.join(trials[["game", "cluster", "item", "weight"]], on="trial")


def _add_counts(found: Findings, trials: pd.DataFrame, attempts: pd.DataFrame) -> None:
    """By scratchpad, where an unused one counts as none."""
    by_trial = attempts.assign(begun=1).groupby("trial")[["begun", "finished", "games_worth"]]
    counts = by_trial.sum().reindex(trials.index, fill_value=0)
    found.add_estimate(PEOPLE, "share_used", _share(trials, counts.begun > 0))
    found.add_estimate(PEOPLE, "games_begun", _positive_mean(trials, counts.begun))
    found.add_estimate(PEOPLE, "games_finished", _positive_mean(trials, counts.finished))
    found.add_estimate(PEOPLE, "games_worth", _positive_mean(trials, counts.games_worth))
    found.add_estimate(PEOPLE, "share_reaching_k", _share(trials, counts.begun >= DEFAULT_K))
    rows = []
    for kind in ("begun", "finished"):
        for count in range(DEFAULT_K + 1):
            share = _share(trials, counts[kind].clip(upper=DEFAULT_K) == count)
            rows.append((kind, count, *share[:3]))
    found.tables["counts"] = pd.DataFrame(rows, columns=["kind", "games", "value", "low", "high"])


def _add_fates(found: Findings, attempts: pd.DataFrame) -> None:
    found.add_estimate(PEOPLE, "pieces", _positive_mean(attempts, attempts.pieces))
    found.add_estimate(PEOPLE, "relative_length", _positive_mean(attempts, attempts.games_worth))
    found.add_estimate(PEOPLE, "share_ended", _share(attempts, attempts.finished))
    for fate in FATES:
        found.add_estimate(PEOPLE, f"share_{fate}", _share(attempts, attempts.fate == fate))
    found.tabulate("fates", *(f"share_{fate}" for fate in FATES))


def _sample(trials: pd.DataFrame) -> pd.DataFrame:
    used = trials[trials.log.map(len) > 0]
    return used.sample(min(SAMPLE_SIZE, len(used)), random_state=_SAMPLE_SEED).sort_index()


def _as_matches(trials: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The legal moves and their attempts, as the tables of moves and matches in `Data`."""
    moves = []
    matches: list[tuple] = []
    for trial in trials[["participant", "game", "log"]].itertuples():
        rules = as_shown(parse_code(trial.game))
        code = format_code(rules)
        for attempt in _tried_in(trial):
            match = len(matches)
            matches.append((match, " ".join(map(str, attempt.moves)), len(attempt.moves)))
            counts = count_legal_moves(rules, attempt.moves)
            for index, cell in enumerate(attempt.moves):
                moves.append((match, code, trial.participant, index + 1, cell, counts[index]))
    columns = ["match", "game", "participant", "move", "cell", "empty_cells"]
    return (
        pd.DataFrame(moves, columns=columns),
        pd.DataFrame(matches, columns=["match", "cells", "pieces"]),
    )


def _add_likelihoods(
    found: Findings, sample: pd.DataFrame, agents: Sequence[Agent], predictions: Predictions
) -> None:
    moves, matches = _as_matches(sample)
    thinkers = [agent for agent in agents if not isinstance(agent, RandomGamer)]
    scored = score_moves(moves, matches, thinkers, predictions)
    gains = {agent: gains_in(chances) for agent, chances in scored.items()}
    add_comparison(found, choices_in(scored), gains, GAIN, DIFFERENCE)
    found.tabulate("likelihoods", GAIN)
    found.add(ALL, "scratchpads_scored", len(sample))
    found.add(ALL, "moves_scored", len(moves))


def _share(table: pd.DataFrame, holds: pd.Series) -> Estimate:
    return share_of(table.assign(value=holds.astype(float)), len(table))


def _positive_mean(table: pd.DataFrame, values: pd.Series) -> Estimate:
    """A few people play far more than the rest, so the interval is made on a log scale."""
    mean = mean_of(table.assign(value=values))
    if mean.value <= 0:
        return Estimate(0)
    return mean.mapped(lambda ends: mean.value * np.exp(ends / mean.value - 1))


def _notes(trials: pd.DataFrame) -> Iterator[str]:
    yield from caveats(trials, "participants")
    if (trials.participant_kind == "simulated").any():
        yield "A simulated participant makes one short attempt at each game, whatever its k."
