"""Data in the parts that are analysed apart: by block, and within a block by arm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from modeling.statistics.data import Data

POOLED = ""  # in the place of an arm


class AnalysisPart(NamedTuple):
    name: str  # of its analysis
    subject: str  # for its title
    rows: pd.DataFrame
    arms: list[str]  # of its study, in the design's order


def by_block(analysis: str, table: pd.DataFrame, data: Data) -> Iterator[AnalysisPart]:
    """The first gets the plain name. Arms that respond in different ways are parts too."""
    if table.empty:
        return
    arms = {
        source.settings["slug"]: list(source.settings.get("arms", ())) for source in data.sources
    }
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
        name = f"{analysis}_in_{'_'.join(keys)}" if index else analysis
        yield AnalysisPart(name, subject, rows, arms.get(first.study, []))


def arms_in(table: pd.DataFrame, arms: Sequence[str]) -> list[str]:
    """Those that it has; none unless there are two to set side by side."""
    present = [arm for arm in arms if (table.arm == arm).any()]
    return present if len(present) > 1 else []
