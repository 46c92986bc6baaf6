import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    gc.set_threshold(10_000)  # at 700, importing and migrating spend much time in collections
    # Not setdefault: another project's setting may be left over in the shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    try:
        import firstplay.settings  # noqa: F401  (Django would hide the cause of a failure here)
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(sys.argv)
