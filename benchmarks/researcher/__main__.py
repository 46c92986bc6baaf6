import os
import sys
import tempfile

import django

with tempfile.TemporaryDirectory() as home:
    os.environ |= {"FIRSTPLAY_HOME": home, "DATABASE_URL": "", "REDIS_URL": ""}
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    django.setup()
    from benchmarks.researcher import actions

    actions.seed()
    actions.measure(only=sys.argv[1:])
