"""Whether people play differently as the rounds of a block go by."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from modeling.statistics import performance, trends
from modeling.statistics.clustered import (
    FEWEST_CLUSTERS,
    FEWEST_ITEMS,
    Estimate,
    holm,
    mean_of,
    share_of,
)
from modeling.statistics.findings import ALL, CannotEstimate, Findings
from modeling.statistics.parts import POOLED, AnalysisPart, arms_in
from modeling.statistics.performance import MISSED, OUTCOMES, SECONDS, RoundMeasure

Tables = dict[RoundMeasure, pd.DataFrame]
Row = dict[str, Any]


def with_rounds(matches: pd.DataFrame) -> pd.DataFrame:
    """Those of the blocks in which a game is played more than once, apart from practice."""
    if matches.empty:
        return matches
    return matches[matches.groupby(["study", "block"])["round"].transform("nunique") > 1]


def learning_fit(
    part: AnalysisPart,
    moves: pd.DataFrame,
    scored: dict[str, pd.DataFrame],
    participants: pd.DataFrame,
) -> Findings:
    """`part` has one block's matches, all between people or all against a model.

    `scored` is from `score_moves`, for `moves`, which may be of other blocks too.
    """
    matches = part.rows
    seatings = performance.seatings_in(matches, participants)
    if seatings["round"].nunique() < 2:
        raise CannotEstimate("It needs finished matches in two rounds, apart from practice.")
    tables = performance.outcomes(seatings)
    tables.update(performance.likelihoods(seatings, moves, scored))
    tables.update(performance.misses(seatings, moves, matches))
    tables[RoundMeasure(SECONDS)] = performance.times(seatings, moves)
    tables = {measure: table for measure, table in tables.items() if len(table)}

    found = Findings()
    by_arm = {arm: _of_arm(tables, arm) for arm in arms_in(seatings, part.arms)}
    groups = {POOLED: tables} | by_arm
    means = pd.DataFrame(_round_rows(groups))
    if means.empty:
        raise CannotEstimate("Nobody who reached the last round has a move or a result.")
    found.tables["rounds"] = means.drop(columns="p")
    found.tables["trends"] = _corrected(_trend_rows(groups))
    if by_arm:
        found.tables["differences"] = _corrected(_difference_rows(by_arm))
    _add_pooled_results(found)
    found.add(ALL, "participants", seatings.person.nunique())
    found.add(ALL, "matches", seatings.match.nunique())
    found.add(ALL, "games", seatings.item.nunique())
    for measure, table in tables.items():
        if measure.name in MISSED.values():
            kind = measure.name.removeprefix("missed_").removesuffix("s")
            found.add(ALL, f"chances_to_{kind}", table.weight.sum())
    found.notes += _notes(seatings, part)
    return found


def _of_arm(tables: Tables, arm: str) -> Tables:
    of_arm = {measure: table[table.arm == arm] for measure, table in tables.items()}
    return {measure: table for measure, table in of_arm.items() if len(table)}


def _round_rows(groups: dict[str, Tables]) -> Iterator[Row]:
    """Of those who stayed, so that every round has the same people."""
    for arm, tables in groups.items():
        for measure, table in tables.items():
            for number, rows in table[table.stayed].groupby("round"):
                row = _row(arm, measure, _mean(measure, rows))
                yield row | {"round": number, "participants": rows.person.nunique()}


def _trend_rows(groups: dict[str, Tables]) -> Iterator[Row]:
    for arm, tables in groups.items():
        for measure, table in tables.items():
            change = _change(measure, trends.trend(_as_observed(measure, table)))
            if _is_steered(measure, table):
                change = change._replace(p=math.nan)
            yield _row(arm, measure, change) | {"steered": _is_steered(measure, table)}


def _difference_rows(by_arm: dict[str, Tables]) -> Iterator[Row]:
    """Each arm's trend less that of the first arm."""
    first, *others = by_arm
    for arm in others:
        for measure, table in by_arm[arm].items():
            if measure in by_arm[first]:
                reference = _as_observed(measure, by_arm[first][measure])
                difference = trends.trend_difference(_as_observed(measure, table), reference)
                change = _change(measure, difference)
                yield _row(arm, measure, change) | {"reference": first}


def _is_steered(measure: RoundMeasure, table: pd.DataFrame) -> bool:
    """A ladder moves these by itself, as people climb from its first rung to their own level."""
    return measure.name in (*OUTCOMES, "rung") and bool(table.rung.notna().any())


def _as_observed(measure: RoundMeasure, table: pd.DataFrame) -> pd.DataFrame:
    """The rung follows earlier wins, so holding it fixed would show learning where none is."""
    return table.assign(opponent="") if _is_steered(measure, table) else table


def _mean(measure: RoundMeasure, rows: pd.DataFrame) -> Estimate:
    if measure.name == SECONDS:
        return mean_of(rows).mapped(np.exp)
    if measure.name in ("wins", "losses"):
        return share_of(trends.with_equal_seats(rows), len(rows))
    if measure.name in OUTCOMES:  # a match has a row for each player
        return share_of(rows, rows.match.nunique())
    if measure.name in MISSED.values():
        return share_of(rows, rows.weight.sum())
    return mean_of(rows)


def _change(measure: RoundMeasure, change: Estimate) -> Estimate:
    """Of time, as a share: -0.1 is a tenth less each round."""
    return change.mapped(np.expm1) if measure.name == SECONDS else change


def _row(arm: str, measure: RoundMeasure, estimate: Estimate) -> Row:
    return {"arm": arm, "agent": measure.agent, "measure": measure.name, **estimate._asdict()}


def _corrected(rows: Iterator[Row]) -> pd.DataFrame:
    """With Holm's correction: over the measures of all arms pooled, and over all single arms."""
    table = pd.DataFrame(rows)
    if table.empty:
        return table
    tested = table.dropna(subset=["p"])
    families = tested.p.groupby(tested.arm == POOLED)
    return table.assign(p_holm=families.transform(holm))


def _add_pooled_results(found: Findings) -> None:
    for row in found.tables["trends"].itertuples():
        if row.arm == POOLED:
            found.add_interval(row.agent, f"{row.measure}_trend", row.value, row.low, row.high)
            if not math.isnan(row.p_holm):
                found.add(row.agent, f"p_holm_{row.measure}_trend", row.p_holm)
    for row in found.tables["rounds"].itertuples():
        if row.arm == POOLED:
            measure = f"{row.measure}_round_{row.round}"
            found.add_interval(row.agent, measure, row.value, row.low, row.high)


def _notes(seatings: pd.DataFrame, part: AnalysisPart) -> Iterator[str]:
    if seatings.cluster.nunique() < FEWEST_CLUSTERS:
        yield f"Intervals need {FEWEST_CLUSTERS} pairs, or as many people against a model."
    elif seatings.item.nunique() < FEWEST_ITEMS:
        yield (
            f"With fewer than {FEWEST_ITEMS} games, the intervals hold for other people in these "
            "games, and not for other games."
        )
    unfinished = len(part.rows) - seatings.match.nunique()
    if unfinished:
        yield f"Matches left out as abandoned, unfinished or of excluded people: {unfinished:,}."
    left = seatings[~seatings.stayed].person.nunique()
    if left:
        yield f"Participants who lack a game's last round, and count only in its trends: {left:,}."
    undecided = seatings[seatings.excluded].match.nunique()
    if undecided:
        yield (
            "Matches whose moves count and whose outcomes do not, because time ran out or a "
            f"player is excluded: {undecided:,}."
        )
    without_arm = seatings[seatings.arm == POOLED].person.nunique()
    if without_arm and arms_in(seatings, part.arms):
        yield f"Participants with no whole arm, who count only when pooled: {without_arm:,}."
