"""A study as a folder of CSV files, with a codebook, its settings and a manifest."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from analysis.export.cells import Rows, copying_to, open_workbook, write_csv, write_runs
from analysis.export.package import describe_package
from analysis.export.tables import tables_of
from analysis.export.tables.people import RECRUITER_IDS
from experiments.blocks.factors import arms_of
from experiments.blocks.runs import Runs
from experiments.blocks.tables import Column, Row, Table
from experiments.design import format1
from experiments.design.files import describe
from experiments.models import Study
from groundwork.folders import replacing
from groundwork.snapshot import one_snapshot

WORKBOOK = "data.xlsx"
_STATE = ("status", "citation", "already_filtered", "created_at", "frozen_at")
_TRUE_OF_IMPORTS = (
    *("kind", "title", "slug", "citation", "already_filtered", "games", "anchors", "sets"),
    *("agent", "pool_size", "model_seed", "arms"),
)


def write_export(
    study: Study, folder: Path, *, only: Collection[str] = (), excel: bool = False
) -> dict[str, int]:
    """Return each CSV file's row count. With `excel`, they get a byte-order mark and a workbook."""
    tables = [table for table in tables_of(study).values() if not only or table.name in only]
    tables.append(_codebook(tuple(tables)))
    encoding = "utf-8-sig" if excel else "utf-8"
    counts = {}
    with replacing(folder) as draft:
        workbook = open_workbook(draft / WORKBOOK) if excel else nullcontext()
        with workbook as book, one_snapshot():
            study = Study.objects.get(pk=study.pk)  # as it is in the snapshot
            for table in tables:
                path = draft / f"{table.name}.csv"
                with path.open("w", encoding=encoding, newline="") as file:
                    counts[path.name] = _write_table(file, table, study, book)
            _write_json(draft / "study.json", _settings(study))
        files = {path.name: _describe(path, counts) for path in sorted(draft.iterdir())}
        package = draft / "datapackage.json"
        _write_json(package, describe_package(study.slug, tables, files, encoding))
        files[package.name] = _describe(package, counts)
        manifest = {
            "study": study.slug,
            "exported_at": timezone.now(),
            "firstplay": version("firstplay"),
            "files": files,
        }
        _write_json(draft / "manifest.json", manifest)
    return counts


def write_recruiter_ids(study: Study, file: IO[str]) -> int:
    return _write_table(file, RECRUITER_IDS, study, None)


def _write_table(file: IO[str], table: Table, study: Study, workbook: Any) -> int:
    names = [column.name for column in table.columns]
    named = table.rows(study)
    if isinstance(named, Runs) and not workbook:
        return write_runs(file, names, named)
    rows: Rows = ([row[name] for name in names] for row in named)
    if workbook:
        rows = copying_to(workbook, table.name, names, rows)
    return write_csv(file, names, rows)


def _codebook(tables: Sequence[Table]) -> Table:
    columns = {
        "file": "The table.",
        "column": "Its column.",
        "type": "string, integer, number, boolean or datetime.",
        "description": "What the column holds.",
        "file_description": "What the table holds.",
    }

    def rows(study: Study) -> Iterator[Row]:
        for table in tables:
            for column in table.columns:
                yield {
                    "file": f"{table.name}.csv",
                    "column": column.name,
                    "type": column.type,
                    "description": column.about,
                    "file_description": table.about,
                }

    described = tuple(Column(name, "string", about) for name, about in columns.items())
    return Table("codebook", "One row per column of the other tables.", rows, described)


def _write_json(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps(content, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8")


def _describe(path: Path, counts: dict[str, int]) -> dict[str, Any]:
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return {"rows": counts.get(path.name), "bytes": path.stat().st_size, "sha256": sha256}


def _settings(study: Study) -> dict[str, Any]:
    state = {name: getattr(study, name) for name in _STATE}
    design = describe(study)
    settings = {"kind": study.kind} | design | format1.flatten(design, study.kind) | state
    settings["arms"] = arms_of(study)
    if not study.citation:
        return settings
    # An imported study ran with its authors' settings and wording, not with ours.
    blocks = [{"key": block["key"], "task": block["task"]} for block in design["blocks"]]
    return {name: settings[name] for name in _TRUE_OF_IMPORTS} | {"blocks": blocks}
