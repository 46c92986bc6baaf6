from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.access import jobs_for
from groundwork.jobs.models import Job
from groundwork.jobs.progress import with_counts
from groundwork.jobs.queue import cancel_job, retry_job


class JobSerializer(serializers.ModelSerializer):
    chunks = serializers.IntegerField(source="total")
    chunks_done = serializers.IntegerField(source="finished")

    class Meta:
        model = Job
        fields = [
            "id",
            "title",
            "status",
            "chunks",
            "chunks_done",
            "error",
            "created_at",
            "finished_at",
        ]


class _MayChange(permissions.DjangoModelPermissions):
    perms_map = {**permissions.DjangoModelPermissions.perms_map, "POST": ["modeling.change_job"]}


class Jobs(viewsets.ReadOnlyModelViewSet):
    """The background work for your studies and model runs, newest first."""

    queryset = Job.objects.none()  # for the description
    serializer_class = JobSerializer
    permission_classes = [permissions.IsAdminUser, _MayChange]

    def get_queryset(self) -> QuerySet[Job]:
        return with_counts(jobs_for(self.request.user)).order_by("-pk")

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Start no more of its chunks."""
        cancel_job(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: str) -> Response:
        """Do what a failed or cancelled job has left."""
        retry_job(self.get_object())
        return self.retrieve(request)
