from django.urls import path

from experiments.participation.web.endpoints import token_endpoint
from experiments.tasks.rating.scratchpad import record_scratchpad

urlpatterns = [path("api/p/<slug:token>/scratchpad/", token_endpoint(record_scratchpad))]
