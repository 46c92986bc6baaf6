from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import negotiation, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.export import archives
from analysis.models import Export
from firstplay.api.base import study_of
from groundwork.jobs.models import Job


class ExportSerializer(serializers.ModelSerializer):
    status = serializers.ChoiceField(Job.Status.choices, read_only=True)

    class Meta:
        model = Export
        fields = ["id", "excel", "status", "job", "created_at", "finished_at", "size", "sha256"]
        read_only_fields = ["job", "finished_at", "size", "sha256"]


class _WhateverIsAccepted(negotiation.DefaultContentNegotiation):
    """A client that asks for a zip still gets its errors as JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Exports(viewsets.ReadOnlyModelViewSet):
    """A study's last exports, newest first."""

    queryset = Export.objects.none()  # for the description
    serializer_class = ExportSerializer
    content_negotiation_class = _WhateverIsAccepted

    def get_queryset(self) -> QuerySet[Export]:
        return study_of(self.request, self.kwargs["slug"]).exports.select_related("job")

    @extend_schema(responses={202: ExportSerializer})
    def create(self, request: Request, slug: str) -> Response:
        """Queue an export. Ask for it again until its status is done, and then download it."""
        study = study_of(request, slug)
        given = ExportSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        export = archives.queue_export(study, excel=given.validated_data.get("excel", False))
        return Response(ExportSerializer(export).data, status=202)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(detail=True)
    def download(self, request: Request, slug: str, pk: str) -> HttpResponseBase:
        """The zip."""
        return archives.download(self.get_object())
