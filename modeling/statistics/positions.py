"""Answers about fixed positions, against each agent and against the solver."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from modeling import Agent
from modeling.statistics import clustered
from modeling.statistics.clustered import Estimate
from modeling.statistics.findings import ALL, PEOPLE, CannotEstimate, Findings
from modeling.statistics.heat_maps import cell_rows
from modeling.statistics.moves import GAIN, log_likelihoods
from modeling.statistics.parts import POOLED, AnalysisPart, arms_in
from modeling.statistics.predictions import Predictions, cells_in
from modeling.statistics.puzzles import AHEAD, CHANCE, Puzzle, puzzles_in
from modeling.statistics.resampling import FEWEST_GAMES

Row = dict[str, Any]
Score = tuple[str, str, Any]  # an agent, a measure, and its value for all answers or for each
RIGHT = "right"
ON_BEST = "clicks_on_best"  # a share of clicks, while the export's `right` asks for a majority
ACCURACIES = (RIGHT, ON_BEST)
_EVEN = 50  # on the slider
_RANGES = {"payoff": (-1, 1), "distance": (0, 2), "r": (-1, 1)}


def positions_fit(
    part: AnalysisPart,
    position_moves: pd.DataFrame,
    agents: Sequence[Agent],
    predictions: Predictions,
) -> Findings:
    """`part` has one block's answers, of one kind. The first agent's boards are drawn."""
    answers = part.rows
    chosen = answers[~_is_empty(answers)]
    if chosen.empty:
        raise CannotEstimate(f"Time ran out with nothing chosen in all {len(answers):,} answers.")
    puzzles = list(puzzles_in(chosen, position_moves))
    main = str(agents[0])
    response = answers.response.iloc[0]
    accuracy = ON_BEST if response == "clicks" else RIGHT
    scores = []
    cells: list[Row] = []
    for puzzle in puzzles:
        given = chosen[chosen.position == puzzle.number]
        if response == AHEAD:
            judged = (given.ahead.to_numpy(float) - _EVEN) / _EVEN
            payoffs = puzzle.payoffs(agents, predictions)
            scored = _score_sliders(puzzle, judged, payoffs)
            cells += _board_with_payoffs(puzzle, judged.mean(), main, payoffs[main])
        else:
            shares = np.array([puzzle.shares_of(_cells_of(row)) for row in given.itertuples()])
            chances = puzzle.chances(agents, predictions)
            scored = _score_cells(puzzle, shares, chances, accuracy)
            cells += _board(puzzle, PEOPLE, shares.mean(0))
            cells += _board(puzzle, main, chances[main])
        base = pd.DataFrame({"cluster": given.participant, "item": puzzle.number, "arm": given.arm})
        for agent, measure, values in scored:
            scores.append(base.assign(agent=agent, measure=measure, value=values, weight=1.0))

    found = _summarise(pd.concat(scores, ignore_index=True), part)
    found.tables["boards"] = pd.DataFrame(cells)
    found.add(ALL, "participants", chosen.participant.nunique())
    found.add(ALL, "positions", len(puzzles))
    found.add(ALL, "answers", len(chosen))
    found.add(ALL, "timed_out", answers.timed_out.sum())
    found.add(ALL, "empty", len(answers) - len(chosen))
    return found


def _is_empty(answers: pd.DataFrame) -> pd.Series:
    """Whatever somebody had chosen when their time ran out is their answer."""
    return answers[["cell", "clicks", "ahead"]].isna().all(axis="columns")


def _cells_of(answer: Any) -> Sequence[int]:
    return cells_in(answer.clicks) if answer.response == "clicks" else [int(answer.cell)]


def _score_cells(
    puzzle: Puzzle, shares: np.ndarray, chances: dict[str, np.ndarray], accuracy: str
) -> Iterator[Score]:
    """`shares` has a row an answer, so that somebody's clicks together count as one move does."""
    if puzzle.best:
        right = {PEOPLE: shares[:, puzzle.best].sum(1)}
        right |= {agent: chance[puzzle.best].sum() for agent, chance in chances.items()}
        yield from _against_the_solver(right, accuracy)
    offered = np.array(len(puzzle.offered))
    for agent, chance in chances.items():
        scores = shares @ log_likelihoods(chance, offered).mean(0)
        yield agent, "log_likelihood", scores
        if agent != CHANCE:
            yield agent, GAIN, scores + np.log(offered)


def _score_sliders(
    puzzle: Puzzle, judged: np.ndarray, payoffs: dict[str, float]
) -> Iterator[Score]:
    everybody = {PEOPLE: judged} | payoffs
    if puzzle.payoff:
        right = {agent: 1.0 * (payoff * puzzle.payoff > 0) for agent, payoff in everybody.items()}
        yield from _against_the_solver(right | {CHANCE: 0.5}, RIGHT)
    for agent, payoff in everybody.items():
        yield agent, "payoff", payoff
    for agent, payoff in payoffs.items():
        yield agent, "distance", np.abs(judged - payoff)


def _against_the_solver(right: dict[str, Any], accuracy: str) -> Iterator[Score]:
    for agent, share in right.items():
        yield agent, accuracy, share
    for agent, share in right.items():
        if agent != PEOPLE:
            yield agent, "lead_of_people", right[PEOPLE] - share


def _summarise(scores: pd.DataFrame, part: AnalysisPart) -> Findings:
    answers = part.rows
    found = Findings()
    overall = []
    by_position = []
    for arm in [POOLED, *arms_in(answers, part.arms)]:
        in_arm = scores[scores.arm == arm] if arm else scores
        for agent, measure, estimate in _overall(in_arm):
            if arm == POOLED:
                found.add_estimate(agent, measure, estimate)
            overall.append({"arm": arm, "agent": agent, "measure": measure, **estimate._asdict()})
        for row in _by_position(in_arm, answers[answers.arm == arm] if arm else answers):
            by_position.append({"arm": arm} | row)
    found.tables["overall"] = pd.DataFrame(overall).drop(columns="p")
    found.tables["by_position"] = pd.DataFrame(by_position)
    proved = scores[scores.measure.isin(ACCURACIES)].item.nunique()
    found.add(ALL, "positions_with_a_right_answer", proved)
    if proved < scores.item.nunique():
        found.notes.append(
            "Shares right leave out the positions that the solver has not proved, and those in "
            "which no answer is better than another."
        )
    if (proved or scores.item.nunique()) < clustered.FEWEST_ITEMS:
        found.notes.append(
            f"An interval from fewer than {clustered.FEWEST_ITEMS} positions holds for other "
            "people in these positions, and not for other positions."
        )
    return found


def _overall(scores: pd.DataFrame) -> Iterator[tuple[str, str, Estimate]]:
    """An agent's figures are over the same answers as people's, so positions weigh alike."""
    judged = scores[(scores.agent == PEOPLE) & (scores.measure == "payoff")]
    for (agent, measure), table in scores.groupby(["agent", "measure"], sort=False):
        if measure == "payoff":
            if agent != PEOPLE:
                yield from _correlations(agent, judged, table.value.to_numpy())
        elif _is_given(agent, measure):
            yield agent, measure, Estimate(table.value.mean())
        elif measure in ACCURACIES:
            yield agent, measure, clustered.share_of(table, len(table))
        else:
            yield agent, measure, _in_range(measure, clustered.mean_of(table))


def _is_given(agent: str, measure: str) -> bool:
    """Whether the positions alone fix it, whatever people answer. It then needs no interval."""
    if measure == "log_likelihood":
        return agent == CHANCE
    return agent != PEOPLE and measure in (*ACCURACIES, "payoff")


def _correlations(
    agent: str, judged: pd.DataFrame, model: np.ndarray
) -> Iterator[tuple[str, str, Estimate]]:
    """The slope between standardised values is their correlation, and has a clustered error."""
    if judged.item.nunique() < FEWEST_GAMES or not np.ptp(model) or not np.ptp(judged.value):
        yield agent, "r", clustered.UNKNOWN
        return
    standard = judged.assign(value=judged.value / judged.value.std(ddof=0))
    design = np.column_stack([np.ones(len(model)), model / model.std()])
    slope = clustered.Regression(standard, design).estimate(np.array([0, 1]))
    yield agent, "r", _in_range("r", slope)
    means = judged.assign(model=model).groupby("item")[["value", "model"]].mean()
    yield agent, "r_of_means", Estimate(means.corr().iloc[0, 1])


def _by_position(scores: pd.DataFrame, answers: pd.DataFrame) -> Iterator[Row]:
    for number, given in answers.groupby("position"):
        about = {"position": number, "game": given.game.iloc[0], "response": given.response.iloc[0]}
        empty = _is_empty(given).sum()
        counts = {"answers": len(given) - empty, "timed_out": given.timed_out.sum(), "empty": empty}
        for measure, count in counts.items():
            yield about | {"agent": ALL, "measure": measure, "value": count}
        of_position = scores[(scores.item == number) & (scores.measure != "lead_of_people")]
        for (agent, measure), table in of_position.groupby(["agent", "measure"], sort=False):
            if agent == PEOPLE and measure in ACCURACIES:
                mean = _share_of_people(table.value)
            else:
                mean = _in_range(measure, _mean_over_people(table.value))
            figures = {"value": mean.value, "low": mean.low, "high": mean.high}
            yield about | {"agent": agent, "measure": measure} | figures


def _share_of_people(right: pd.Series) -> Estimate:
    return Estimate(right.mean(), *proportion_confint(right.sum(), len(right), method="wilson"))


def _mean_over_people(values: pd.Series) -> Estimate:
    if len(values) < clustered.FEWEST_CLUSTERS or np.ptp(values) < 1e-12:
        return Estimate(values.mean())
    return Estimate(values.mean(), *DescrStatsW(values.to_numpy()).tconfint_mean())


def _in_range(measure: str, estimate: Estimate) -> Estimate:
    return estimate.within(*_RANGES.get(measure, (-math.inf, math.inf)))


def _board(puzzle: Puzzle, source: str, shares: np.ndarray) -> Iterator[Row]:
    position = puzzle.position
    for cell, row in enumerate(cell_rows(position, shares)):
        yield {
            "position": puzzle.number,
            "game": puzzle.boards.game,
            "mover": position.seat,
            "source": source,
            **row,
            "best": cell in puzzle.best,
        }


def _board_with_payoffs(puzzle: Puzzle, judged: float, agent: str, predicted: float) -> list[Row]:
    payoffs = {"judged": judged, "agent": agent, "predicted": predicted, "proved": puzzle.payoff}
    blank = np.zeros(len(puzzle.position.board))
    return [row | payoffs | {"best": False} for row in _board(puzzle, PEOPLE, blank)]
