from celery import Celery

app = Celery("firstplay", include=["modeling.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # for every thread, not just the one that imports this
