import atexit
import gc
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from groundwork.errors import InputError

# Other apps' commands that need tables, by the start of their names. Ours see to that themselves.
_NEEDING_TABLES = (
    *("createsuperuser", "changepassword", "axes_", "clearsessions", "dumpdata", "loaddata"),
    *("remove_stale_contenttypes", "runserver"),
)


def main() -> None:
    gc.set_threshold(10_000)  # at 700, importing and migrating spend much time in collections
    atexit.register(gc.freeze)  # or Python spends up to a second collecting garbage as it exits
    # Design files and CSV are UTF-8, also where Windows redirects them to a file.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Not setdefault: another project's setting may be left over in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    try:
        import firstplay.settings  # noqa: F401  (Django would hide the cause of a failure here)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    if _needs_tables(sys.argv[1:]):
        _prepare_tables()
    execute_from_command_line(sys.argv)


def _needs_tables(arguments: list[str]) -> bool:
    if not arguments or "--help" in arguments or "-h" in arguments:
        return False
    return arguments[0].startswith(_NEEDING_TABLES)


def _prepare_tables() -> None:
    django.setup()  # loads the models, which the import below needs
    from firstplay.database import describe_failure, prepare_database

    try:
        prepare_database()
    except OperationalError as error:
        sys.exit(describe_failure(error))
    except InputError as error:
        sys.exit(str(error))
