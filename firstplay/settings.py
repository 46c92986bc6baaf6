"""Every environment variable read here is described in docs/running.md."""

import os
from datetime import timedelta
from importlib.metadata import entry_points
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
HTTPS = PUBLIC_URL.startswith("https:")
if HTTPS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = env.int("FIRSTPLAY_HSTS_SECONDS", 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
PROXIES = env.str("FIRSTPLAY_PROXIES", "") or "127.0.0.1,::1"

# PostgreSQL allows 100 connections by default. A worker takes two: one works, one renews its lease.
_WORKERS = min(os.cpu_count() or 1, 24)
CONNECTIONS_PER_WEB_PROCESS = 21  # 9 for requests, 10 for live play, and 2 for health and jobs
THREADS = max(1, env.int("FIRSTPLAY_THREADS", _WORKERS))
REDIS_URL = env.str("REDIS_URL", "")
DATABASE_URL = env.str("DATABASE_URL", "")
DATABASES: dict[str, dict[str, Any]]
if not DATABASE_URL:
    DATABASES = {
        "default": {
            "ENGINE": "groundwork.sqlite",
            "NAME": HOME / "firstplay.sqlite3",
            "CONN_MAX_AGE": None,  # a new connection must read the whole schema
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
        "max_size": CONNECTIONS_PER_WEB_PROCESS + (0 if REDIS_URL else THREADS),
    }
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgres://, or be unset for SQLite.")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# For ask_model. Django's debug pages hide a setting whose name has KEY in it.
CHAT_URL = env.str("FIRSTPLAY_CHAT_URL", "").strip()
CHAT_KEY = env.str("FIRSTPLAY_CHAT_KEY", "").strip()
PROLIFIC_URL = (env.str("FIRSTPLAY_PROLIFIC_URL", "") or "https://api.prolific.com/api/v1").rstrip(
    "/"
)

JOB_LEASE_SECONDS = env.float("FIRSTPLAY_JOB_LEASE_SECONDS", 30)
CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_CONCURRENCY = _WORKERS
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_PROC_ALIVE_TIMEOUT = 60  # at a low priority, a new process may be slow to report
if REDIS_URL:  # it carries pushes between web processes; the plain Redis layer dies when idle
    _LAYER = "channels_redis.pubsub.RedisPubSubChannelLayer"
    CHANNEL_LAYERS = {"default": {"BACKEND": _LAYER, "CONFIG": {"hosts": [REDIS_URL]}}}

# Each task's class, by its name. The package that holds the class's module is a Django app.
TASKS = {
    "page": "experiments.tasks.page.task.Page",
    "quiz": "experiments.tasks.quiz.task.Quiz",
    "questionnaire": "experiments.tasks.questionnaire.task.Questionnaire",
    "rating": "experiments.tasks.rating.task.Rating",
    "invent": "experiments.tasks.invent.task.Invent",
    "play": "experiments.tasks.play.task.Play",
    "watch": "experiments.tasks.watch.task.Watch",
    "positions": "experiments.tasks.positions.task.Positions",
}
for point in entry_points(group="firstplay.tasks"):
    if point.name in TASKS or "." not in point.module or not point.attr:
        raise ImproperlyConfigured(
            f"The task {point.name} = {point.value} cannot be used. It needs a name that no other "
            "task has, and a class in a module of a package, as in my_package.task:MyTask."
        )
    TASKS[point.name] = f"{point.module}.{point.attr}"
TASK_APPS = list(dict.fromkeys(path.rsplit(".", 2)[0] for path in TASKS.values()))

INSTALLED_APPS = [
    "firstplay",
    "analysis",
    *TASK_APPS,
    "experiments",
    "modeling",
    "games",
    "firstplay.apps.FirstplayAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "csp",
    "knox",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    *(["firstplay.serving.guards.assume_https"] if HTTPS else []),
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "firstplay.serving.busy.ask_to_wait",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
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

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{name: ["'self'"] for name in ("default-src", "style-src", "form-action")},
        **{name: ["'none'"] for name in ("base-uri", "frame-ancestors", "object-src")},
        "img-src": ["'self'", "data:", "https:"],  # a researcher's Markdown may show a logo
    }
}
CACHES = {  # the throttles' counts, which a flood of made-up links must not push out
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "knox.auth.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["experiments.participation.web.parsers.BoundedJSONParser"],
    "DEFAULT_PAGINATION_CLASS": "firstplay.api.base.Pages",
    "DEFAULT_THROTTLE_CLASSES": ["rest_framework.throttling.UserRateThrottle"],
    "DEFAULT_THROTTLE_RATES": {"user": "1200/min"},
    "DEFAULT_SCHEMA_CLASS": "firstplay.api.schema.Schema",
    "EXCEPTION_HANDLER": "experiments.participation.web.limits.handle_error",
}
REST_KNOX = {"TOKEN_TTL": timedelta(days=365)}
SPECTACULAR_SETTINGS = {
    "TITLE": "Firstplay",
    "VERSION": "1",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAdminUser"],
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "ENUM_NAME_OVERRIDES": {
        "JobStatus": "groundwork.jobs.models.Job.Status",
        "StudyStatus": "experiments.models.Study.Status",
    },
}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By account and address together: nobody locks out their classroom, or a colleague elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
TIME_ZONE = "UTC"
# No LocaleMiddleware: admin stays English, and participants get the language of their study.
LANGUAGE_FOLDERS = [PACKAGE / "languages", HOME / "languages"]
FORMAT_MODULE_PATH = "firstplay.formats"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a study's form has a field for each chosen game
DATA_UPLOAD_MAX_MEMORY_SIZE = 10_000_000

LOG_LEVEL = env.str("FIRSTPLAY_LOG_LEVEL", "").upper() or "INFO"
if LOG_LEVEL not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("FIRSTPLAY_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
_LOG_LINE = "%(asctime)s %(levelname)s %(name)s: %(message)s"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"class": "firstplay.logs.Redacting", "format": _LOG_LINE}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Their warnings are routine refusals, which our own line for each request covers.
        **{name: {"handlers": [], "level": "ERROR"} for name in ("django", "axes")},
        **{name: {"level": LOG_LEVEL} for name in ("firstplay", "analysis", "experiments")},
    },
}
