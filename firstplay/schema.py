"""The tables of an empty database, made at once. Replaying their history takes far longer."""

from collections.abc import Collection

from django.conf import settings
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState


def apps_of_other_packages() -> set[str]:
    """The labels of their tasks' apps."""
    others = [name for name in settings.TASK_APPS if not name.startswith("experiments.")]
    return {name.rpartition(".")[2] for name in others}


def migrate_from_nothing(only: Collection[tuple[str, str]] | None = None) -> None:
    """Apply all migrations, or `only` those, to a database that has had none."""
    executor = MigrationExecutor(connection)
    # In order, and each once: naming every one as a target would go forwards and back again.
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    wanted = [step for step, _ in plan if only is None or (step.app_label, step.name) in only]
    # Ours only convert rows that are there. Another package's may add rows, or run any SQL.
    others = apps_of_other_packages()
    _create_tables(executor, [step for step in wanted if step.app_label not in others])
    replayed = [(step, False) for step in wanted if step.app_label in others]
    if replayed:
        MigrationExecutor(connection).migrate(None, replayed)


def _create_tables(executor: MigrationExecutor, migrations: list[Migration]) -> None:
    """As these migrations would leave them. It is one transaction, with the record of them."""
    state = ProjectState(real_apps=executor.loader.unmigrated_apps)
    for migration in migrations:
        migration.mutate_state(state, preserve=False)
    executor.recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for key in state.models:
            model = state.apps.get_model(*key)
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        for migration in migrations:
            executor.record_migration(migration)
