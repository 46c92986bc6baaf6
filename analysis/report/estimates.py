"""Rows that have a `value`, a `low` and a `high`, as words and as cells of a table."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from modeling.statistics.findings import Findings

Cell = tuple[str, str]  # a value, and its interval
# Formats, with the factor that a value is multiplied by first.
Unit = tuple[str, float]
PLAIN: Unit = ("{:z.2f}", 1)
PERCENT: Unit = ("{:z.0f}%", 100)
POINTS: Unit = ("{:+z.1f}", 100)
SIGNED: Unit = ("{:+z.2f}", 1)
NATS: Unit = ("{:z.3f}", 1)
SIGNED_NATS: Unit = ("{:+z.3f}", 1)


def cell(row: Any, unit: Unit) -> Cell:
    if math.isnan(row.value):
        return "", ""
    form, factor = unit
    # An end that rounds to 0 keeps its sign, which says whether the interval holds 0.
    signed = form.replace("z", "")
    low, high = (signed.format(factor * round(end, 12) + 0.0) for end in (row.low, row.high))
    return form.format(factor * row.value), "" if math.isnan(row.low) else f"[{low}, {high}]"


def in_words(row: Any, unit: Unit) -> str:
    return " ".join(cell(row, unit)).strip()


def by_sign(row: Any, above: str, below: str, unclear: str) -> str:
    """The words for an interval that is above 0, below it, or neither."""
    if row.low > 0:
        return above
    if row.high < 0:
        return below
    return unclear


def results_of(found: Findings) -> dict[tuple[str, str], Any]:
    """Its rows, by agent and measure."""
    return {(row.agent, row.measure): row for row in found.results.itertuples()}


def listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def arm_title(arm: str, table: pd.DataFrame) -> str:
    """To begin a caption with. It is empty in a study that has no arms to tell apart."""
    if arm:
        return f"Arm {arm}. "
    return "All arms pooled. " if table.arm.nunique() > 1 else ""


def grid(caption: str, cells: Iterable[tuple[str, str, Cell]]) -> dict[str, Any]:
    """A report's table from its cells, each with its row and column. The others stay empty."""
    by_row: dict[str, dict[str, Cell]] = {}
    columns: dict[str, None] = {}
    for row, column, content in cells:
        by_row.setdefault(row, {})[column] = content
        columns[column] = None
    rows = {row: [own.get(name, ("", "")) for name in columns] for row, own in by_row.items()}
    return {"caption": caption, "columns": list(columns), "rows": rows}
