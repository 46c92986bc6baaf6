"""One analysis's findings as what the page shows of them: ours first, and then the paper's."""

import base64
import re
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import pandas as pd

from analysis.report.easel import Rendered
from analysis.report.legend import Legend
from analysis.report.names import measure_name, number
from analysis.report.section import Section
from analysis.report.sections import SECTIONS
from analysis.report.tables import tables_of
from modeling.statistics.analyses import base_name
from modeling.statistics.findings import ALL, Findings

_LONGEST_UNBROKEN = 26  # letters in a cell


def lay_out(key: str, found: Findings, legend: Legend, rendered: Rendered) -> dict[str, Any]:
    section = SECTIONS[base_name(key)]

    def words(measure: str) -> str:
        return section.measures.get(measure) or measure_name(measure)

    counts = []
    our_rows = []
    papers_rows = []
    for row in found.rows:
        agent, measure, value, *_ = row
        if agent == ALL:
            counts.append(f"{words(measure)}: {number(value)}.")
        elif section.papers and re.fullmatch(section.papers.measures, measure):
            papers_rows.append(row)
        else:
            our_rows.append(row)
    papers_tables = section.papers.tables if section.papers else ()
    our_tables = [name for name in found.tables if name not in papers_tables]
    ours = {
        "figures": _figures(key, section, our_tables, rendered),
        "tables": [
            *section.tabulate(found, legend),
            *tables_of(our_rows if section.tabulated else [], legend, words),
        ],
        "listings": _listings(section, found, our_tables),
    }
    papers = {
        "figures": _figures(key, section, papers_tables, rendered),
        "tables": list(tables_of(papers_rows, legend, words)),
        "listings": _listings(section, found, papers_tables),
    }
    undefined = [f"{words(measure)} ({legend.name(agent)})" for agent, measure in found.undefined]
    return {
        "headline": section.headline(found, legend),
        "summary": [*found.summary, *section.summarise(found, legend)],
        "method": section.method,
        "counts": counts,
        "ours": ours,
        "papers": papers if any(papers.values()) else None,
        "papers_method": section.papers and section.papers.method,
        "notes": found.notes,
        "undefined": undefined,
    }


def _figures(
    key: str, section: Section, tables: Collection[str], rendered: Rendered
) -> list[dict[str, str]]:
    figures = []
    for name, drawing in section.drawings.items():
        file = f"{key}-{name}"
        if name in tables and file in rendered:
            encoded = base64.b64encode(rendered[file][".svg"]).decode()
            figures.append({"svg": encoded, "caption": drawing.caption, "file": file})
    return figures


def _listings(section: Section, found: Findings, tables: Collection[str]) -> list[dict[str, Any]]:
    listings = []
    for name, caption in section.listed.items():
        table = found.tables.get(name)
        if name in tables and table is not None and len(table):
            rows = [list(map(_cell, row)) for row in table.itertuples(index=False)]
            listings.append({"caption": caption, "columns": list(table), "rows": rows})
    return listings


def _cell(value: object) -> dict[str, str]:
    if pd.isna(value):
        return {"text": "", "style": ""}
    if isinstance(value, Integral):
        return {"text": f"{value:,}", "style": ""}
    if isinstance(value, Real):
        return {"text": f"{value:z,.2f}", "style": ""}
    text = str(value)
    return {"text": text, "style": "long" if len(text) > _LONGEST_UNBROKEN else "words"}
