from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.autodetector import MigrationAutodetector
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.questioner import MigrationQuestioner
from django.db.migrations.state import ProjectState
from django.db.models import Q

from experiments.blocks.registry import installed_tasks
from experiments.models import Study
from firstplay.schema import apps_of_other_packages, migrate_from_nothing
from games.loading import load_catalogue
from groundwork.errors import InputError

_LOCK_KEY = 0x46505F4D  # any number that every Firstplay process agrees on


def prepare_database() -> None:
    """Bring the tables up to date and load the catalogue. Quick if there is nothing to do."""
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        _require_migrations_of_tasks(executor.loader)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if not executor.loader.applied_migrations:
                migrate_from_nothing()
            call_command("migrate", interactive=False, verbosity=0)  # which also adds permissions
        load_catalogue()
        _ensure_groups()


def _require_migrations_of_tasks(loader: MigrationLoader) -> None:
    """Without one, the first answer to another package's task would be lost."""
    labels = apps_of_other_packages()
    if not labels:
        return
    detector = MigrationAutodetector(
        loader.project_state(),
        ProjectState.from_apps(apps),
        MigrationQuestioner(specified_apps=labels),
    )
    changes = detector.changes(loader.graph, trim_to_apps=labels, convert_apps=labels)
    for label in sorted(labels & changes.keys()):
        raise InputError(
            f"The models of {label} have changes that no migration covers. "
            f"Run: firstplay makemigrations {label}"
        )


def describe_failure(error: OperationalError) -> str:
    """In one line."""
    return f"The database failed: {' '.join(str(error).split())}"


def _ensure_groups() -> None:
    """A staff account needs the first to run its own studies, and the second to pay people."""
    _add_rights_by_kind()
    task_apps = [name.rpartition(".")[2] for name in settings.TASK_APPS]
    labels = ["games", "modeling", "experiments", "analysis", *task_apps]
    ours = Permission.objects.filter(content_type__app_label__in=labels)
    ids = Q(codename="see_recruiter_ids")
    for name, rights in (("Researchers", ours.exclude(ids)), ("Recruiter ids", ours.filter(ids))):
        Group.objects.get_or_create(name=name)[0].permissions.add(*rights)


def _add_rights_by_kind() -> None:
    """For a group that is to work with one kind of study alone."""
    of_studies = ContentType.objects.get_for_model(Study)
    kinds = [name for name, task in installed_tasks().items() if task.is_main]
    rights = [
        Permission(
            content_type=of_studies,
            codename=f"{verb}_{kind}_study",
            name=f"Can {verb} {kind} studies only",
        )
        for kind in kinds
        for verb in ("add", "change", "delete", "view")
    ]
    known = set(of_studies.permission_set.values_list("codename", flat=True))
    Permission.objects.bulk_create(right for right in rights if right.codename not in known)


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Several web processes may start together on PostgreSQL."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_KEY])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK_KEY])
