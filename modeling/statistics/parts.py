"""Data in the parts that are analysed apart: by block, and within a block by arm."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from modeling.statistics.data import Data

POOLED = ""  # in the place of an arm


class Part(NamedTuple):
    name: str  # of its analysis
    subject: str  # for its title
    rows: pd.DataFrame


def by_block(analysis: str, table: pd.DataFrame, data: Data) -> Iterator[Part]:
    """The first gets the plain name. Arms that respond in different ways are parts too."""
    if table.empty:
        return
    columns = list(table.columns.intersection(["study", "block", "response"]))
    for index, (_, rows) in enumerate(table.groupby(columns, sort=False)):
        first = rows.iloc[0]
        keys = [first.block]
        subject = f"block “{first.block}”"
        if len(data.sources) > 1:
            keys.insert(0, first.study)
            subject += f" of {first.study}"
        same_block = table[(table.study == first.study) & (table.block == first.block)]
        if "response" in table and same_block.response.nunique() > 1:
            keys.append(first.response)
            subject += f", response “{first.response}”"
        yield Part(f"{analysis}_in_{'_'.join(keys)}" if index else analysis, subject, rows)


def arms_in(table: pd.DataFrame) -> list[str]:
    """None unless there are two to set side by side."""
    arms = sorted(set(table.arm) - {POOLED})
    return arms if len(arms) > 1 else []
