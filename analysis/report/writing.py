"""Findings as the files of a report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from django.template.loader import render_to_string

from analysis.report.easel import Rendered
from analysis.report.layout import lay_out
from analysis.report.legend import Legend
from analysis.report.rendering import Sketch, render
from analysis.report.sections import LEADING, SECTIONS
from groundwork.formulas import guarded
from modeling.statistics.analyses import Analyses, base_name
from modeling.statistics.data import Data, Source
from modeling.statistics.exclusions import OF_ALL_DATA, REASONS, trimmed_by
from modeling.statistics.findings import Findings
from modeling.statistics.sample import analysed_in

_MOST_HEADLINES = 6
_LIBRARIES = ("firstplay", "numpy", "numba", "scipy", "pandas", "statsmodels", "matplotlib")


def sketches_of(data: Data, legend: Legend, key: str, found: Findings) -> dict[str, Sketch]:
    """An analysis's figures, by the name of their files."""
    drawings = SECTIONS[base_name(key)].drawings
    sketches = {}
    for table_name, table in found.tables.items():
        if table_name in drawings:
            draw = partial(drawings[table_name].draw, table=table, legend=legend)
            sketches[f"{key}-{table_name}"] = Sketch(draw, bool(_simulated(data)))
    return sketches


def _simulated(data: Data) -> list[Source]:
    return [source for source in data.sources if source.participant_kind != "human"]


def legend_for(data: Data, agents: Sequence[object], raters: Sequence[object] = ()) -> Legend:
    people = "Simulated" if _simulated(data) else "People"
    return Legend(people, list(map(str, agents)), list(map(str, raters)))


def write_report(
    data: Data,
    done: Analyses,
    settings: Mapping[str, object],
    folder: Path,
    rendered: Rendered | None = None,
) -> None:
    """report.html, results.csv, and each figure with its data. The folder is empty."""
    legend = legend_for(data, done.agents, done.raters)
    if rendered is None:
        rendered = {
            file: render(sketch)
            for key, found in done.findings.items()
            for file, sketch in sketches_of(data, legend, key, found).items()
        }
    simulated = _simulated(data)
    results = done.results
    # Also in a paired difference, such as "intuitive - people".
    results["agent"] = results.agent.replace(
        r"(^| - )people$", rf"\1{legend.people.lower()}", regex=True
    )
    _write_csv(results, folder / "results.csv")
    (folder / "figures").mkdir()
    for name, files in rendered.items():
        for suffix, content in files.items():
            (folder / "figures" / f"{name}{suffix}").write_bytes(content)
    for key, found in done.findings.items():
        _write_tables(key, found, folder / "figures", bool(simulated))
    sections = [
        {"id": key, "title": _title(key, data, done), **lay_out(key, found, legend, rendered)}
        for key, found in done.findings.items()
    ]
    context = {
        "sources": [_describe(source, data) for source in data.sources],
        "simulated": simulated,
        "model_played": len(data.stimuli) and (data.stimuli.played_by != "human-human").any(),
        "notes": done.notes,
        "plans": done.plans,
        "opening": _opening(sections),
        "sections": sections,
        "skipped": {_title(key, data, done): reason for key, reason in done.skipped.items()},
        "settings": {
            **settings,
            "Versions": ", ".join(f"{library} {version(library)}" for library in _LIBRARIES),
        },
    }
    (folder / "report.html").write_text(render_to_string("report.html", context), encoding="utf-8")


def _opening(sections: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The sections whose headlines open the report: the first of each leading analysis."""
    first_of: dict[str, dict[str, Any]] = {}
    for section in sections:
        if section["headline"]:
            first_of.setdefault(base_name(section["id"]), section)
    return [first_of[name] for name in LEADING if name in first_of][:_MOST_HEADLINES]


def _title(key: str, data: Data, done: Analyses) -> str:
    """With when the judgements were made, and in which blocks of studies that have several."""
    title = SECTIONS[base_name(key)].title
    if key in done.findings and done.findings[key].subject:
        return f"{title} ({done.findings[key].subject})"
    if key not in done.judged_in:
        return title
    name = done.judged_in[key]
    blocks = data.blocks_behind(name)
    title += f", {blocks[0].when}"
    if all(block.alone for block in blocks):
        return title
    if len(data.sources) == 1:
        return f"{title} (block “{blocks[0].key}”)"
    places = [
        block.study if block.alone else f"block “{block.key}” of {block.study}" for block in blocks
    ]
    return f"{title} ({'; '.join(places)})"


def _write_tables(key: str, found: Findings, folder: Path, simulated: bool) -> None:
    for name, table in found.tables.items():
        marked = table.assign(participant_kind="simulated") if simulated else table
        _write_csv(marked, folder / f"{key}-{name}.csv")


def _write_csv(table: pd.DataFrame, path: Path) -> None:
    """Traits, arms and blocks have names that somebody typed."""
    harmless = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        cells = map(_harmless_cell, table[column])
        harmless[column] = pd.Series(cells, table.index, dtype=object)  # so counts stay whole
    harmless.rename(columns=_harmless_cell).to_csv(path, index=False)


def _harmless_cell(value: object) -> object:
    return guarded(value) if isinstance(value, str) else value


def _describe(source: Source, data: Data) -> dict[str, Any]:
    judged = [block for blocks in data.blocks.values() for block in blocks]
    applied = [flag for flag in source.flags if flag.applied]
    left_out = {flag.participant for flag in applied if flag.reason in OF_ALL_DATA}
    return {
        **vars(source),
        "analysed": len(analysed_in(data, source)),
        "missed_but_analysed": [name for name in source.missed_checks if name not in left_out],
        "blocks": [block for block in source.blocks if block in judged and not block.alone],
        "exclusions": [
            {
                "count": count,
                "unit": "judgement" if reason in ("outlier", "cut_short") else "participant",
                "reason": REASONS[reason],
            }
            for reason, count in Counter(flag.reason for flag in applied).items()
        ],
        "already_filtered": trimmed_by(source.settings) == "authors",
        "overridden": sum(not flag.applied for flag in source.flags),
        "decided": [flag for flag in source.flags if flag.reason == "researcher"],
    }
