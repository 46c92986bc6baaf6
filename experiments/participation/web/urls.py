from django.urls import path

from experiments.participation import entry, returning
from experiments.participation.events import record_events
from experiments.participation.web import endpoints as api
from experiments.participation.web import pages as views

urlpatterns = [
    path("s/<slug:slug>/", views.entry_page, name="entry"),
    path("p/<slug:token>/", views.study_page, name="participant"),
    path("api/s/<slug:slug>/join/", api.entry_endpoint(entry.join)),
    path("api/s/<slug:slug>/decline/", api.entry_endpoint(entry.decline)),
    path("api/s/<slug:slug>/return/", api.entry_endpoint(returning.come_back)),
    path("api/s/<slug:slug>/turned-away/", api.entry_endpoint(entry.note_turnaway)),
    path("api/p/<slug:token>/", api.State.as_view(), name="state"),
    path("api/p/<slug:token>/steps/<int:number>/", api.FinishStep.as_view()),
    path("api/p/<slug:token>/events/", api.token_endpoint(record_events)),
    path("api/p/<slug:token>/withdraw/", api.Withdraw.as_view()),
]
