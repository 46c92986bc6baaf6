"""Change over rounds, from comparing each person only with themselves in the same game.

So it makes no trend if weaker players leave, or those with harder games. A table here has a row
for a person and match: `person`, `round`, `seat`, `opponent`, and the columns of a `Regression`.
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


def with_equal_seats(table: pd.DataFrame) -> pd.DataFrame:
    """Weighted so that in each round the two seats count the same, however their draw fell."""
    seat_totals = table.groupby(["round", "seat"]).weight.transform("sum")
    return table.assign(weight=table.weight / seat_totals)


def _repeated(table: pd.DataFrame) -> pd.DataFrame:
    """A person with one round of a game says nothing of change, and must not add to the sample."""
    return table[table.duplicated(["person", "item"], keep=False)]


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
