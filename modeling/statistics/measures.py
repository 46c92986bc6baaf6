"""What each person did in each block and game, as the numbers that contrasts compare."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from modeling import Agent
from modeling.statistics import compared
from modeling.statistics.compared import ComparedMeasure
from modeling.statistics.data import Data
from modeling.statistics.moves import log_likelihoods, score_moves
from modeling.statistics.predictions import Predictions, self_play
from modeling.statistics.watchers import gather_boards

_KEYS = ["study", "block", "participant", "game"]
Observed = Iterator[tuple[ComparedMeasure, pd.DataFrame]]  # rows with a `value`


def observe(
    data: Data, agent: Agent, predictions: Predictions
) -> dict[ComparedMeasure, pd.DataFrame]:
    """A row a person, block and game, with its mean `value`: rounds and moves count once."""
    observed = [
        *_judgements(data.all_judgements, agent, predictions),
        *_play(data, agent, predictions),
        *_clicks(data, agent, predictions),
        *_positions(data.position_answers),
        *_survey_answers(data),
    ]
    observed.sort(key=lambda entry: entry[0].is_time)  # answers matter more, so they lead
    means = {measure: _means(rows) for measure, rows in observed}
    return {measure: rows for measure, rows in means.items() if len(rows)}


def clusters_of(people: pd.Series, matches: pd.DataFrame) -> np.ndarray:
    """A number a person, which partners share, and so do their other partners."""
    if matches.empty:
        return np.arange(len(people))
    names = pd.Index(pd.concat([people, matches.player1, matches.player2]).unique())
    ends = (names.get_indexer(matches.player1), names.get_indexer(matches.player2))
    met = coo_array((np.ones(len(matches)), ends), shape=(len(names), len(names)))
    _, clusters = connected_components(met, directed=False)
    return np.asarray(clusters[names.get_indexer(people)])


def with_stand_ins(data: Data) -> int:
    """How many met a model where others of their arm had a partner."""
    moves = _all_moves(data)
    return moves.participant[_met_a_stand_in(moves)].nunique() if len(moves) else 0


def timed_out_against_a_model(data: Data) -> tuple[int, int]:
    """How many such matches the share of wins leaves out for the clock, and of how many."""
    if data.model_matches.empty or data.participants.empty:
        return 0, 0
    ended = data.model_matches.dropna(subset=["payoff"])
    analysed = ended[ended.player1.fillna(ended.player2).isin(data.participants.participant)]
    return int(analysed.timed_out.sum()), len(analysed)


def _means(rows: pd.DataFrame) -> pd.DataFrame:
    given = rows.astype({"value": float}).dropna(subset=["value"])
    return given.groupby(_KEYS, sort=False, as_index=False).value.mean()


def _log_seconds(milliseconds: pd.Series) -> pd.Series:
    """So that one long pause does not outweigh everybody else."""
    return np.log(milliseconds.where(milliseconds > 0).astype(float) / 1000)


def _met_a_stand_in(rows: pd.DataFrame) -> pd.Series:
    """A model that stood in for a missing partner is not what that arm is about."""
    is_model = rows.against_model
    return is_model & ~is_model.groupby([rows.study, rows.block, rows.arm]).transform("all")


def _judgements(judgements: pd.DataFrame, agent: Agent, predictions: Predictions) -> Observed:
    """Outliers stay: trimming each arm would narrow its spread, and so invent differences."""
    if judgements.empty:
        return
    rows = judgements[~_met_a_stand_in(judgements)]
    for measure in (compared.PAYOFF, compared.DRAW, compared.FUN):
        yield measure, rows.assign(value=rows[measure.key])
    outcomes = rows.dropna(subset=["payoff"])
    model = {game: predictions.pool(self_play(game, agent)).payoff for game in set(outcomes.game)}
    distances = (outcomes.payoff - outcomes.game.map(model)).abs()
    yield compared.DISTANCE, outcomes.assign(value=distances)
    payoffs = _means(outcomes.assign(value=outcomes.payoff))
    yield compared.CORRELATION, _terms_of_correlations(payoffs, model)
    if "think_ms" in rows:  # watchers have no time to think
        yield compared.THINK_TIME, rows.assign(value=_log_seconds(rows.think_ms))
    yield compared.SLIDER_TIME, rows.assign(value=_log_seconds(rows.response_ms))


def _terms_of_correlations(judged: pd.DataFrame, model: dict[str, float]) -> pd.DataFrame:
    """Their mean over a person's games is that person's r. As terms, they keep games apart."""
    rows = judged.assign(model=judged.game.map(model).astype(float))
    by_person = rows.groupby(["study", "block", "participant"])[["value", "model"]]
    spread = by_person.transform("std", ddof=0)
    standard = (rows[["value", "model"]] - by_person.transform("mean")) / spread[spread > 1e-9]
    enough = by_person.transform("size") >= compared.FEWEST_TO_CORRELATE
    return rows.assign(value=standard.value * standard.model)[enough]


def _all_moves(data: Data) -> pd.DataFrame:
    moves = [data.moves.assign(against_model=False), data.model_moves.assign(against_model=True)]
    return pd.concat([part for part in moves if len(part)] or moves, ignore_index=True)


def _play(data: Data, agent: Agent, predictions: Predictions) -> Observed:
    moves = _all_moves(data)
    if len(moves):
        moves = moves[~_met_a_stand_in(moves)]
        matches = pd.concat([data.matches, data.model_matches])
        chances = score_moves(moves, matches, [agent], predictions)[str(agent)].p_at_1
        gains = _over_chance(chances.to_numpy(), moves.empty_cells.to_numpy())
        yield compared.MOVE_FIT, moves.assign(value=gains)
        yield compared.MOVE_TIME, moves.assign(value=_log_seconds(moves.response_ms))
    if len(data.model_matches):
        matches = data.model_matches[~data.model_matches.excluded].dropna(subset=["payoff"])
        own_payoff = matches.payoff.where(matches.player1.notna(), -matches.payoff)
        person = matches.player1.fillna(matches.player2)
        yield compared.WINS, matches.assign(participant=person, value=own_payoff == 1)


def _over_chance(chances: np.ndarray, legal_moves: np.ndarray) -> np.ndarray:
    """Chance differs between boards and stages, and arms may reach different ones."""
    return np.asarray(log_likelihoods(chances, legal_moves).mean(0) + np.log(legal_moves))


def _clicks(data: Data, agent: Agent, predictions: Predictions) -> Observed:
    if data.suggestions.empty:
        return
    rows = []
    for watched in gather_boards(data.stimuli, data.suggestions, [agent], predictions):
        board = watched.board
        gains = watched.shares @ _over_chance(watched.chances[:, 0], np.array(board.empty_cells))
        for watcher, gain in zip(watched.watchers, gains, strict=True):
            rows.append((board.study, board.block, watcher, board.game, gain))
    yield compared.CLICK_FIT, pd.DataFrame(rows, columns=[*_KEYS, "value"])


def _positions(answers: pd.DataFrame) -> Observed:
    if answers.empty:
        return
    # A position takes the place of a game. Its number would differ between blocks.
    rows = answers.assign(game=answers.game + ": " + answers.moves.fillna(""))
    late = rows.timed_out.eq(True)
    # Late answers stay, or a hurried arm would be compared on its quick answers alone.
    yield compared.RIGHT, rows.assign(value=rows.right)
    yield compared.AHEAD, rows.assign(value=rows.ahead)
    yield compared.ANSWER_FIT, rows.assign(value=rows.model_probability)
    if late.any():
        yield compared.LATE, rows.assign(value=late)
    yield compared.POSITION_TIME, rows.assign(value=_log_seconds(rows.response_ms))


def _survey_answers(data: Data) -> Observed:
    """Sliders, numbers and points on a scale, but no attention checks."""
    if data.survey_answers.empty:
        return
    # An older export has only sliders.
    columns = ["question", "statement", "value", "number", "choice_number", "correct"]
    rows = data.survey_answers.reindex(columns=[*_KEYS, *columns]).assign(game="")
    scales = {
        (source.settings["slug"], block["key"], item["key"])
        for source in data.sources
        for block in source.settings.get("blocks", ())
        for item in block.get("items", ())
        if block["task"] == "questionnaire" and item["kind"] == "likert"
    }
    is_scale = rows.set_index(["study", "block", "question"]).index.isin(scales)
    points = rows.choice_number.where(is_scale)
    rows = rows.assign(value=rows.value.fillna(rows.number).fillna(points))
    names = rows.question + ("." + rows.statement.astype("str")).fillna("")
    for name, given in rows[rows.correct.isna()].groupby(names, sort=False):
        yield compared.answer_to(name), given
