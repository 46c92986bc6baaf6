from django.urls import path

from experiments.api import batch_endpoint
from experiments.rating.scratchpad import record_scratchpad

urlpatterns = [path("api/p/<slug:token>/scratchpad/", batch_endpoint(record_scratchpad))]
