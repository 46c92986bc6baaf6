from django.urls import path

from experiments.participation.web.endpoints import token_endpoint
from experiments.tasks.invent.building import try_game

urlpatterns = [path("api/p/<slug:token>/invention/", token_endpoint(try_game))]
