from django.urls import path

from experiments.api import batch_endpoint
from experiments.watch.clicks import record_clicks

urlpatterns = [path("api/p/<slug:token>/clicks/", batch_endpoint(record_clicks))]
