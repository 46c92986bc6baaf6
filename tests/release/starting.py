import gc
import os

import django
from django.conf import settings
from django.test.utils import setup_test_environment


def set_up_django():
    """The real settings, for a program that uses Django's test client."""
    gc.set_threshold(50_000)  # or migrating spends much of its time in collections
    os.environ["DJANGO_SETTINGS_MODULE"] = "firstplay.settings"
    django.setup()
    setup_test_environment()
    # The release's would list every static file for each person's client.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "servestatic" not in name]
