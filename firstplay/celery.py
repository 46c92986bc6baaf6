from celery import Celery

app = Celery("firstplay", include=["groundwork.jobs.celery"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # for every thread, not just the one that imports this
