"""The real settings, pointed away from anybody's real data."""

import atexit
import gc
import os
import shutil
import tempfile
from pathlib import Path

# The test processes already fill the cores, and Django makes many short-lived objects.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(50_000)
for name in (
    "DATABASE_URL",
    "REDIS_URL",
    "FIRSTPLAY_URL",
    "FIRSTPLAY_DEBUG",
    "FIRSTPLAY_LOG_LEVEL",
    "FIRSTPLAY_THREADS",
    "FIRSTPLAY_SECRET_KEY",
    "FIRSTPLAY_CHAT_URL",
    "FIRSTPLAY_CHAT_KEY",
):
    os.environ.pop(name, None)
os.environ["FIRSTPLAY_PROLIFIC_URL"] = "http://127.0.0.1:0"  # no server can have that port
os.environ["FIRSTPLAY_HOME"] = tempfile.mkdtemp(prefix="firstplay-test-")
atexit.register(shutil.rmtree, os.environ["FIRSTPLAY_HOME"], ignore_errors=True)
# Compiled kernels are kept from run to run. Their folder is named after their source.
_KERNELS = Path(__file__).parents[1] / ".pytest_cache" / "kernels"
_KERNELS.mkdir(parents=True, exist_ok=True)
Path(os.environ["FIRSTPLAY_HOME"], "numba-cache").symlink_to(_KERNELS)
if os.environ.get("FIRSTPLAY_TEST_ON_POSTGRES"):
    os.environ["DATABASE_URL"] = os.environ["FIRSTPLAY_TEST_POSTGRES_URL"]

from firstplay.settings import *  # noqa: E402, F403
from firstplay.settings import DATABASE_URL, DATABASES  # noqa: E402

if not DATABASE_URL:  # this process's writes need not survive a power cut
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
