"""Change over rounds, from comparing each person only with themselves in the same game.

So who drops out, and which games they had, cannot make a trend. A table here has a row for a
person and match, with `person`, `round`, `seat` and `opponent` beside a `Regression`'s columns.
"""

import numpy as np
import pandas as pd
from scipy.linalg import block_diag

from modeling.statistics.clustered import FEWEST_CLUSTERS, UNKNOWN, Estimate, Regression


def trend(table: pd.DataFrame) -> Estimate:
    """The change from one round to the next, in the same seat and against the same opponent."""
    table = _repeated(table)
    design = _trend_design(table)
    if design is None:
        return UNKNOWN
    return Regression(table, design).estimate(np.eye(design.shape[1])[0])


def trend_difference(table: pd.DataFrame, reference: pd.DataFrame) -> Estimate:
    """From one regression, because two arms can share games, and even pairs."""
    table = _repeated(table)
    reference = _repeated(reference)
    design = _trend_design(table)
    reference_design = _trend_design(reference)
    if design is None or reference_design is None:
        return UNKNOWN
    joint_design = block_diag(design, reference_design)
    contrast = np.zeros(joint_design.shape[1])
    contrast[0] = 1
    contrast[design.shape[1]] = -1
    difference = Regression(pd.concat([table, reference]), joint_design).estimate(contrast)
    if min(table.cluster.nunique(), reference.cluster.nunique()) < FEWEST_CLUSTERS:
        return Estimate(difference.value)
    return difference


def round_means(table: pd.DataFrame) -> dict[int, Estimate]:
    """Each round's mean, had all these people played it, as often in each seat as overall.

    A round is left out if nobody's matches link it to the others.
    """
    if table.empty:
        return {}
    table = _linked_rounds(table)
    indicators = pd.get_dummies(table["round"], dtype=float)
    rounds = indicators.columns.tolist()
    later = indicators.iloc[:, 1:]
    design = np.column_stack([np.ones(len(table)), _within(table, later)])
    design = _extended(design, _within(table, table[["seat"]]))
    regression = Regression(table, design)
    shares = np.average(later.to_numpy(), axis=0, weights=table.weight)
    means = {}
    for number in rounds:
        contrast = np.zeros(design.shape[1])
        contrast[0] = 1
        contrast[1 : len(rounds)] = (later.columns == number) - shares
        means[number] = regression.estimate(contrast)
    return means


def _repeated(table: pd.DataFrame) -> pd.DataFrame:
    """A person with one round of a game says nothing of change, and must not add to the sample."""
    return table[table.duplicated(["person", "item"], keep=False)]


def _linked_rounds(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the commonest round, and of all rounds that can be compared with it."""
    person_and_game = table.groupby(["person", "item"]).ngroup()
    linked = table["round"] == table["round"].mode()[0]
    while True:
        rounds = table["round"][person_and_game.isin(person_and_game[linked])]
        reached = table["round"].isin(rounds)
        if reached.equals(linked):
            return table[linked]
        linked = reached


def _trend_design(table: pd.DataFrame) -> np.ndarray | None:
    """The round is the first column. None if it cannot be told apart from the others."""
    if table.empty:
        return None
    opponents = pd.get_dummies(table.opponent, dtype=float)
    controls = _within(table, pd.concat([table.seat, opponents], axis=1))
    controls = _extended(np.ones((len(table), 1)), controls)
    design = np.column_stack([_within(table, table[["round"]]), controls])
    return design if _has_full_rank(design) else None


def _within(table: pd.DataFrame, columns: pd.DataFrame) -> np.ndarray:
    """Less the mean of that person in that game, which equals giving each a level of their own."""
    keys = [table.person, table.item]
    totals = columns.mul(table.weight, axis=0).groupby(keys).transform("sum")
    means = totals.div(table.weight.groupby(keys).transform("sum"), axis=0)
    return np.asarray((columns - means).to_numpy(float))


def _extended(design: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """With those of the columns that say something new."""
    for column in columns.T:
        wider = np.column_stack([design, column])
        if _has_full_rank(wider):
            design = wider
    return design


def _has_full_rank(design: np.ndarray) -> bool:
    return bool(np.linalg.matrix_rank(design, tol=1e-6) == design.shape[1])
