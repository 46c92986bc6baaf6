"""One file that holds a whole installation, whichever database it came from or goes to.

It is a zip with a file of JSON lines for each table. Tables are read and written as the recorded
migrations define them, so a later Firstplay can restore it and then migrate it.
"""

import base64
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from firstplay.schema import migrate_from_nothing
from groundwork.errors import InputError
from groundwork.plain_rows import insert_rows
from groundwork.snapshot import one_snapshot

FORMAT = 1
_MANIFEST = "backup.json"
# Logins and finished exports are not worth keeping. Failed logins hold addresses, and uploads ids.
# A backup has the secret key, which would decrypt the tokens for Prolific.
_LEFT_OUT = (
    "django_session",
    "analysis_export",
    "axes_",
    "experiments_upload",
    "experiments_prolifictoken",
)
_IN_USE = ("auth_user", "experiments_study")
_LIVE_FILES = ("firstplay.sqlite3", "firstplay.sqlite3-wal", "firstplay.sqlite3-shm", "secret-key")
_CHUNK = 200
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,  # a zip that claims a password, or a compression that Python lacks
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    ValidationError,
)

Migrations = list[tuple[str, str]]


def write_backup(path: Path) -> int:
    """Return the number of rows. It reads one snapshot, and holds up nobody."""
    try:
        _require_no_live_file(path)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive, one_snapshot():
                rows = _dump(archive)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return rows


def _require_no_live_file(path: Path) -> None:
    """A backup replaces the file that it is given, and that must not be what it backs up."""
    folder = path.parent.resolve()
    if folder == settings.HOME and path.name in _LIVE_FILES:
        raise InputError(f"{path} holds this installation's data. Give the backup another name.")


def _dump(archive: zipfile.ZipFile) -> int:
    loader = MigrationLoader(connection)
    migrations = sorted(loader.applied_migrations)
    if not migrations:
        raise InputError(
            f"There is nothing to back up. Is {settings.HOME} the right FIRSTPLAY_HOME?"
        )
    counts = {}
    for table, model in _models(loader, migrations).items():
        names = [field.attname for field in model._meta.local_concrete_fields]
        with archive.open(f"{table}.jsonl", "w", force_zip64=True) as file:
            file.write(_line(names))
            rows = model._base_manager.order_by("pk").values_list(*names).iterator(_CHUNK)
            counts[table] = sum(bool(file.write(_line(row))) for row in rows)
    manifest = {
        "format": FORMAT,
        "firstplay": version("firstplay"),
        "made_at": timezone.now(),
        "secret_key": settings.SECRET_KEY,  # the hashes that bar erased people depend on it
        "migrations": migrations,
        "rows": counts,
    }
    archive.writestr(_MANIFEST, _line(manifest))
    return sum(counts.values())


def _models(loader: MigrationLoader, migrations: Migrations) -> dict[str, Any]:
    unknown = [name for name in migrations if name not in loader.graph.nodes]
    if unknown:
        raise InputError(
            f"These data need a newer Firstplay, or the package of a task: this installation "
            f"lacks the migration {'.'.join(unknown[0])}."
        )
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    tables = {model._meta.db_table: model for model in models if not model._meta.proxy}
    return {name: tables[name] for name in sorted(tables) if not name.startswith(_LEFT_OUT)}


def _line(value: Any) -> bytes:
    return json.dumps(value, default=_plain).encode() + b"\n"


def _plain(value: Any) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime) else str(value)


def restore_backup(path: Path, *, replace: bool) -> dict[str, Any]:
    """Return its manifest. If anything fails, the database stays as it was."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = dict(json.loads(archive.read(_MANIFEST)))
            if manifest["format"] != FORMAT:
                raise InputError(f"{path} needs a newer Firstplay.")
            if not replace and _is_in_use():
                raise InputError(
                    "This database has accounts or studies. To lose them, add --replace."
                )
            # SQLite takes this only outside a transaction. `_load` checks the keys itself.
            with connection.constraint_checks_disabled(), transaction.atomic():
                _load(archive, manifest)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except _DAMAGE:
        raise InputError(f"{path} is not a whole Firstplay backup. Nothing was changed.") from None
    except DatabaseError as error:
        cause = str(error).splitlines()[0]
        raise InputError(
            f"The database refused the backup: {cause}. Nothing was changed."
        ) from None
    return manifest


def _is_in_use() -> bool:
    with connection.cursor() as cursor:
        for table in set(_IN_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _load(archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    migrations = [(app, name) for app, name in manifest["migrations"]]
    models = _models(MigrationLoader(connection), migrations)
    _drop_our_tables()
    migrate_from_nothing(migrations)
    connection.check_constraints()  # which on PostgreSQL defers those that a migration has not
    for table, model in models.items():
        with archive.open(f"{table}.jsonl") as file:
            if _insert(model, map(json.loads, file)) != manifest["rows"][table]:
                raise EOFError(table)
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _drop_our_tables() -> None:
    """With those that only an earlier Firstplay had, if the database is not yet upgraded."""
    loader = MigrationLoader(connection)
    applied = [name for name in loader.applied_migrations if name in loader.graph.nodes]
    ours = {
        *_models(loader, applied),
        *connection.introspection.django_table_names(),
        "django_migrations",
    }
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in ours:
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")


def _insert(model: Any, lines: Iterator[Any]) -> int:
    """In SQL, since the ORM would renew dates and cannot fill one table of a subclass."""
    names: list[str] = next(lines, [])
    fields = list(map(model._meta.get_field, names))
    try:
        return insert_rows(model, names, (_prepared(fields, row) for row in lines))
    except DatabaseError as error:
        raise DatabaseError(f"in {model._meta.db_table}, {error}") from None


def _prepared(fields: list[Any], row: Iterable[Any]) -> list[Any]:
    pairs = zip(fields, row, strict=True)
    return [field.get_db_prep_save(field.to_python(value), connection) for field, value in pairs]
