from django.urls import path

from experiments.participation.web.endpoints import batch_endpoint
from experiments.tasks.rating.scratchpad import record_scratchpad

urlpatterns = [path("api/p/<slug:token>/scratchpad/", batch_endpoint(record_scratchpad))]
