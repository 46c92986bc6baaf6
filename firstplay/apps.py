from django.apps import AppConfig
from django.conf import settings
from django.contrib.admin import apps as admin_apps


class FirstplayConfig(AppConfig):
    name = "firstplay"
    default = True

    def ready(self) -> None:
        import firstplay.api.tokens  # (so that a command that sets a password ends tokens too)
        from firstplay import demo
        from groundwork.jobs.queue import RUNNERS

        RUNNERS[demo.JOB_KIND] = demo.open_and_fill
        if settings.REDIS_URL:
            import firstplay.celery  # noqa: F401  (so that tasks are sent to our broker)


class FirstplayAdminConfig(admin_apps.AdminConfig):
    default = False
    default_site = "firstplay.site.FirstplaySite"
