from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response

from experiments.http import Endpoint
from experiments.rating.scratchpad import record_scratchpad


class Scratchpad(Endpoint):
    def post(self, request: Request, token: str) -> Response:
        record_scratchpad(token, request.data)
        return Response({})


urlpatterns = [path("api/p/<slug:token>/scratchpad/", Scratchpad.as_view())]
