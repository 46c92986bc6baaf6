from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Q

from games.loading import load_catalogue

_LOCK_KEY = 0x46505F4D  # any number that every Firstplay process agrees on


def prepare_database() -> None:
    """Bring the tables up to date and load the catalogue. Quick if there is nothing to do."""
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        load_catalogue()
        _ensure_groups()


def describe_failure(error: OperationalError) -> str:
    """In one line."""
    return f"The database failed: {' '.join(str(error).split())}"


def _ensure_groups() -> None:
    """A staff account needs the first to run its own studies, and the second to pay people."""
    apps = ("games", "modeling", "experiments", "rating", "play", "watch", "analysis")
    ours = Permission.objects.filter(content_type__app_label__in=apps)
    ids = Q(codename="see_recruiter_ids")
    for name, rights in (("Researchers", ours.exclude(ids)), ("Recruiter ids", ours.filter(ids))):
        Group.objects.get_or_create(name=name)[0].permissions.add(*rights)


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
