from django.urls import path

from experiments.participation.web.endpoints import token_endpoint
from experiments.tasks.watch.clicks import record_clicks

urlpatterns = [path("api/p/<slug:token>/clicks/", token_endpoint(record_clicks))]
