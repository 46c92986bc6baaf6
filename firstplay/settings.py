"""Every environment variable read here is described in docs/running.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from firstplay.home import kept_secret

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = Path(env.str("FIRSTPLAY_HOME", "") or "firstplay-data").expanduser().resolve()
os.environ["FIRSTPLAY_HOME"] = str(HOME)  # for the kernels' cache, which knows no Django
try:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    SECRET_KEY = env.str("FIRSTPLAY_SECRET_KEY", "") or kept_secret(HOME / "secret-key", size=50)
except OSError as error:
    raise ImproperlyConfigured(f"Cannot write to FIRSTPLAY_HOME ({HOME}): {error}") from None

DEBUG = env.bool("FIRSTPLAY_DEBUG", False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
PUBLIC_URL = env.str("FIRSTPLAY_URL", "").rstrip("/")
if PUBLIC_URL:
    public = urlsplit(PUBLIC_URL)
    if public.scheme not in ("http", "https") or not public.hostname or public.path:
        raise ImproperlyConfigured("FIRSTPLAY_URL must look like https://games.example.org")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = public.scheme == "https"

THREADS = max(1, env.int("FIRSTPLAY_THREADS", os.cpu_count() or 1))
DATABASE_URL = env.str("DATABASE_URL", "")
DATABASES: dict[str, dict[str, Any]]
if not DATABASE_URL:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "firstplay.sqlite3",
            "OPTIONS": {
                "init_command": "PRAGMA journal_mode=WAL",
                "transaction_mode": "IMMEDIATE",  # SQLite's stand-in for row locks
                "timeout": 30,
            },
        }
    }
elif DATABASE_URL.startswith(("postgres://", "postgresql://")):
    DATABASES = {"default": env.db_url("DATABASE_URL") | {"CONN_HEALTH_CHECKS": True}}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 1,
        "max_size": 20 + THREADS,
    }
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres://, or be unset for SQLite.")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("REDIS_URL", "")
JOB_LEASE_SECONDS = env.float("FIRSTPLAY_JOB_LEASE_SECONDS", 30)
CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
if REDIS_URL:  # it carries pushes between web processes; the plain Redis layer dies when idle
    _LAYER = "channels_redis.pubsub.RedisPubSubChannelLayer"
    CHANNEL_LAYERS = {"default": {"BACKEND": _LAYER, "CONFIG": {"hosts": [REDIS_URL]}}}

INSTALLED_APPS = [
    "firstplay",
    "analysis",
    "experiments.rating",
    "experiments.play",
    "experiments.watch",
    "experiments",
    "modeling",
    "games",
    "firstplay.apps.FirstplayAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "firstplay.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
SERVESTATIC_MAX_AGE = 0  # names carry no hash, so browsers must ask again after an upgrade

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
TIME_ZONE = "UTC"
USE_I18N = False
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a study's form has a field for each chosen game

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Its warnings are routine refusals, and their paths hold participants' tokens.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
