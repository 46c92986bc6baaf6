"""A study as a folder of CSV files, with a codebook, its settings and a manifest."""

import csv
import hashlib
import io
import json
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from analysis.snapshot import one_snapshot
from analysis.tables import TABLES
from experiments.models import Study
from experiments.texts import all_texts
from games import InputError

_FORMULA_STARTS = ("=", "+", "-", "@")
_TRUE_OF_IMPORTS = (
    "kind",
    "title",
    "slug",
    "citation",
    "games",
    "anchors",
    "sets",
    "agent",
    "pool_size",
    "model_seed",
)


def write_export(study: Study, folder: Path, *, only: Collection[str] = ()) -> dict[str, int]:
    """Return each CSV file's row count. Older files are replaced only once all new ones exist."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as draft:
            counts = _write_files(study.pk, Path(draft), only)
            for path in Path(draft).iterdir():
                path.replace(folder / path.name)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    return counts


def zip_export(study: Study) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        _write_files(study.pk, Path(folder), ())
        return zip_folder(Path(folder))


def zip_folder(folder: Path) -> bytes:
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for path in sorted(folder.rglob("*.*")):
            zipped.write(path, path.relative_to(folder))
    return archive.getvalue()


def _write_files(study_id: int, folder: Path, only: Collection[str]) -> dict[str, int]:
    counts = {}
    with one_snapshot():
        study = Study.objects.get(pk=study_id)
        tables = [table for table in TABLES[study.kind] if not only or table.name in only]
        for table in tables:
            names = [column.name for column in table.columns]
            rows = ([row[name] for name in names] for row in table.rows(study))
            counts[f"{table.name}.csv"] = _write_csv(folder / f"{table.name}.csv", names, rows)
        _write_json(folder / "study.json", _settings(study))
    counts["codebook.csv"] = _write_csv(
        folder / "codebook.csv",
        ["file", "column", "type", "description", "file_description"],
        (
            [f"{table.name}.csv", *column, table.about]
            for table in tables
            for column in table.columns
        ),
    )
    files = {path.name: _describe(path, counts) for path in sorted(folder.iterdir())}
    made = {"study": study.slug, "exported_at": timezone.now(), "firstplay": version("firstplay")}
    _write_json(folder / "manifest.json", made | {"files": files})
    return counts


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for row in rows:
            writer.writerow(map(_cell, row))
            count += 1
    return count


def _cell(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"  # or a spreadsheet would run it
    if isinstance(value, bool):
        return str(value).upper()  # as Excel, R and pandas all read it
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value


def _write_json(path: Path, content: dict[str, Any]) -> None:
    text = json.dumps(content, cls=DjangoJSONEncoder, indent=2, ensure_ascii=False)
    path.write_text(text + "\n", encoding="utf-8")


def _describe(path: Path, counts: dict[str, int]) -> dict[str, Any]:
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return {"rows": counts.get(path.name), "bytes": path.stat().st_size, "sha256": sha256}


def _settings(study: Study) -> dict[str, Any]:
    """Codes are left out, so that sharing an export does not give them away."""
    own = study.specific
    private = ("id", "study_ptr", "owner", "texts")
    settings = {f.name: getattr(own, f.name) for f in own._meta.fields if f.name not in private}
    settings |= {name: one.slug for name, one in settings.items() if isinstance(one, Study)}
    settings["games"] = [game.code for game in study.games.all()]
    settings["anchors"] = [game.code for game in study.anchors.all()]
    settings["sets"] = {own.name: [g.code for g in own.games.all()] for own in study.sets.all()}
    if study.citation:  # it ran with its authors' settings and wording, not with ours
        return {name: settings[name] for name in _TRUE_OF_IMPORTS}
    asked = ("condition", "prompt")
    return settings | {
        "texts": all_texts(study),
        "rule_texts": dict(study.rule_texts.values_list("game__code", "text")),
        "quiz": list(study.quiz_items.values(*asked, "options", "answer", "explanation")),
        "survey": list(study.questions.values("key", "kind", *asked, "low", "middle", "high")),
        "exits": list(study.exits.values("reason", "message", "amount")),
    }
