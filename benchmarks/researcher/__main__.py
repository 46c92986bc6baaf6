import os
import sys
import tempfile
from pathlib import Path

import django

from benchmarks.paging import KERNELS

with tempfile.TemporaryDirectory() as home:
    if KERNELS.is_dir():
        Path(home, "numba-cache").symlink_to(KERNELS)
    os.environ |= {"FIRSTPLAY_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    django.setup()
    from benchmarks.researcher import actions

    actions.seed()
    actions.measure(only=sys.argv[1:])
